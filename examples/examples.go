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

var (
	//go:embed tour/tour.fstep
	tour []byte
	//go:embed tour/why-not.fstep
	whyNot []byte
)

// Default names the example that opens if none is asked for.
const Default = "rvv-merge"

// Example is one built-in input.
type Example struct {
	Name, File, Summary string
	Data                []byte
}

// Tour is the recorded session that teaches the keys.
func Tour() Example {
	return Example{Name: "tour", File: "tour.fstep", Summary: "The keys in two minutes, on RISC-V, ARM and a real x86 compilation.", Data: tour}
}

// WhyNot is a recorded session that asks a real compiler one question.
func WhyNot() Example {
	return Example{Name: "why-not", File: "why-not.fstep", Summary: "Why an instruction is missing: by experiment, and from inside LLVM.", Data: whyNot}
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
