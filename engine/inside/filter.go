package inside

import (
	"path"
	"slices"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/trace"
)

// Filter tells whether a decision is about the code at a Place.
type Filter struct {
	line    trace.Origin
	subject string
	// names are the registers and blocks of that code. They stand in for it where a decision has no instruction.
	names map[string]bool
}

// NewFilter makes the filter of a place. code is what the pass starts from, and may be nil.
func NewFilter(place Place, code *trace.Listing) Filter {
	f := Filter{line: place.Line, subject: place.Subject, names: map[string]bool{place.Subject: true}}
	if code == nil || f.IsEmpty() {
		return f
	}
	// LLVM gives a constant or an address no place. It counts as part of the code that uses it.
	placeless := map[string]*trace.Line{}
	for _, line := range code.Lines {
		if line.Origin.Line == 0 && line.Opcode != "PHI" && line.Opcode != "phi" && len(line.Defines) > 0 {
			placeless[line.Defines[0]] = line
		}
	}
	block := ""
	for _, line := range code.Lines {
		if label, isLabel := blockName(line, code.Form); isLabel {
			block = label
		} else if f.isAt(line.Origin) || slices.Contains(line.Defines, place.Subject) {
			f.names[block] = true
			f.include(line, placeless)
		}
	}
	return f
}

var valueName = lazy.Regexp(`%[\w.]+`)

// include adds what a line defines, and the placeless values that feed it.
func (f Filter) include(line *trace.Line, placeless map[string]*trace.Line) {
	for _, name := range line.Defines {
		f.names[name] = true
	}
	for _, name := range valueName().FindAllString(line.Text, -1) {
		if feeder := placeless[name]; feeder != nil && !f.names[name] {
			f.include(feeder, placeless)
		}
	}
}

// blockName reads a label, "for.body:" or "bb.2.for.body:", and gives the block as an operand names it.
func blockName(line *trace.Line, form trace.Form) (name string, isLabel bool) {
	words := strings.Fields(line.Text)
	if line.Opcode != "" || len(words) == 0 {
		return "", false
	}
	if number, isBlock := strings.CutPrefix(words[0], "bb."); isBlock && form == trace.MIR {
		return "%bb." + number[:strings.IndexAny(number+":", ".:")], true
	}
	name, isLabel = strings.CutSuffix(words[0], ":")
	return "%" + name, isLabel && form == trace.IR
}

// IsEmpty reports whether the filter lets every decision pass.
func (f Filter) IsEmpty() bool { return f.line.Line == 0 && f.subject == "" }

func (f Filter) isAt(origin trace.Origin) bool {
	return f.line.Line > 0 && origin.Line == f.line.Line && path.Base(origin.File) == path.Base(f.line.File)
}

// Admits reports whether a decision about the subject is wanted. One with no known subject may be.
func (f Filter) Admits(subject Value) bool {
	switch {
	case f.IsEmpty() || subject.Kind == "" || f.isAt(subject.Origin):
		return true
	case len(subject.Parts) > 0:
		return slices.ContainsFunc(subject.Parts, f.Admits)
	case subject.Kind == Node || subject.Origin.Line > 0:
		return subject.Text == f.subject
	}
	return f.names[subject.Text]
}
