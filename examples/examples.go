// Package examples holds the inputs behind foldstep demo. A file is a demo by
// being here; its first comment that is no RUN line says what it shows.
package examples

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

//go:embed inputs
var files embed.FS

//go:generate go run ./tour/record
//go:embed tour/tour.fstep
var tour []byte

// Default names the example that opens if none is asked for.
const Default = "rvv-merge"

// Example is one built-in input.
type Example struct {
	Name, File, Summary string
	Data                []byte
}

// Tour is the recorded session that teaches the keys.
func Tour() Example {
	return Example{Name: "tour", File: "tour.fstep", Summary: "The keys in a minute, on RISC-V, ARM and a real x86 compilation.", Data: tour}
}

// All lists the inputs by name.
func All() []Example {
	entries, _ := fs.ReadDir(files, "inputs")
	var all []Example
	for _, entry := range entries {
		data, _ := files.ReadFile(path.Join("inputs", entry.Name()))
		name := strings.TrimSuffix(entry.Name(), path.Ext(entry.Name()))
		all = append(all, Example{Name: name, File: entry.Name(), Summary: summary(string(data)), Data: data})
	}
	return all
}

func summary(text string) string {
	for line := range strings.Lines(text) {
		if comment := strings.TrimLeft(line, "#; "); comment != line && !strings.HasPrefix(comment, "RUN:") {
			return strings.TrimSpace(comment)
		}
	}
	return ""
}
