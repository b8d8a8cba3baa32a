package llvm

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"foldstep/engine/lazy"
)

// Before LLVM 21, a dump of a function has only the numbers of its debug
// locations. To see them, LLVM has to print the whole module each time.

// mostModuleBytes bounds the size of the module times the number of watched
// functions. LLVM prints the module some hundred times for each of them.
const mostModuleBytes = 1 << 20

// affordsModuleScope reports whether the module is small enough to be printed after each pass on so many functions.
func (c *Command) affordsModuleScope(ctx context.Context, functions int) bool {
	module, err := c.Compile(ctx, Job{Emit: InputIR, Places: c.neutralPlaces()})
	return err == nil && len(module.Text)*functions <= mostModuleBytes
}

// A moduleFilter turns the modules in a log into their watched functions, as a later release would print them.
type moduleFilter struct {
	next    func([]byte)
	watched func(function string) bool

	inModule bool
	inBody   bool
	keeping  bool
	kept     []string          // the lines of the watched functions
	nodes    map[string]string // the metadata, by "!12"
}

func (f *moduleFilter) read(line []byte) {
	switch {
	case f.inBody:
		f.inBody = string(line) != "}"
		if f.keeping {
			f.kept = append(f.kept, string(line))
		}
	case bytes.HasPrefix(line, []byte("; ModuleID = ")):
		f.flush()
		f.inModule, f.nodes = true, map[string]string{}
	case !f.inModule || !isModuleLine(line) || bytes.HasPrefix(line, []byte("; *** IR ")):
		f.flush()
		f.next(line)
	case bytes.HasPrefix(line, []byte("define ")):
		f.inBody, f.keeping = true, f.watched(DefinedName(string(line)))
		f.read(line)
	case bytes.HasPrefix(line, []byte("!")):
		name, node, _ := strings.Cut(string(line), " = ")
		f.nodes[name] = node
	}
}

var (
	locationUse   = lazy.Regexp(`, !dbg (!\d+)`)
	metadataField = lazy.Regexp(`\b(line|column|scope|inlinedAt|file|filename): ("[^"]*"|!?\d+)`)
)

// flush passes on the functions of the module that has just ended.
func (f *moduleFilter) flush() {
	for _, line := range f.kept {
		if use := locationUse().FindStringSubmatch(line); use != nil && !strings.Contains(line, " ; ") {
			line += " ; " + f.spell(use[1])
		}
		f.next([]byte(line))
	}
	f.inModule, f.kept = false, nil
}

// spell gives a location as "x.h:3:7 @[ a.c:9:2 ]".
func (f *moduleFilter) spell(name string) string {
	location := f.fields(name)
	file := f.fields(f.fields(location["scope"])["file"])["filename"]
	text := fmt.Sprintf("%s:%d:%d", unquoted(file), atoi(location["line"]), atoi(location["column"]))
	if caller := location["inlinedAt"]; caller != "" {
		text += " @[ " + f.spell(caller) + " ]"
	}
	return text
}

func (f *moduleFilter) fields(name string) map[string]string {
	fields := map[string]string{}
	for _, field := range metadataField().FindAllStringSubmatch(f.nodes[name], -1) {
		fields[field[1]] = field[2]
	}
	return fields
}
