package llvm

import (
	"path/filepath"
	"slices"
	"strings"
	"unique"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// An assembled is one function of an assembly file.
type assembled struct {
	source.Function
	code    *trace.Listing
	inlined map[inlining]bool
	loops   loopMarker
}

// An inlining is a line of a header, by its base name, and the user's line that its code counts as.
type inlining struct{ line, caller trace.Origin }

// readAssembly lists the functions of LLVM's verbose assembly, in order.
func readAssembly(text string, p places) []*assembled {
	var functions []*assembled
	var open *assembled
	var comment string // what starts one on this target
	var origin trace.Origin
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if before, name, found := strings.Cut(line, " -- Begin function "); found && open == nil && strings.TrimSpace(before) != "" {
			words := strings.Fields(before)
			open = &assembled{Function: source.Function{Name: strings.Clone(name)}, code: &trace.Listing{Form: trace.Assembly}, inlined: map[inlining]bool{}}
			functions = append(functions, open)
			comment = words[len(words)-1]
			origin = trace.Origin{}
		}
		if open == nil {
			continue
		}
		code, remark := cutComment(line, comment)
		switch words := strings.Fields(code); {
		case remark == "-- End function":
			open = nil
		case len(words) == 0:
			if block, found := strings.CutPrefix(remark, "%bb."); found {
				number, _, _ := strings.Cut(block, ":")
				open.code.Lines = append(open.code.Lines, &trace.Line{Text: comment + " %bb." + number + ":"})
			}
		case words[0] == ".loc", words[0] == ".cv_loc":
			origin = p.origin(remark)
			open.extendRange(p, remark)
			open.noteInlining(p, remark, origin)
		default:
			open.add(words, remark, origin)
		}
		if open != nil && len(open.code.Lines) > 0 {
			open.loops.see(remark, open.code.Lines[len(open.code.Lines)-1])
		}
	}
	return functions
}

func cutComment(line, comment string) (code, remark string) {
	for from := 0; ; {
		at := strings.Index(line[from:], comment+" ")
		if at < 0 {
			return strings.TrimSuffix(line, " "+comment), ""
		}
		at += from
		if at == 0 || line[at-1] == ' ' || line[at-1] == '\t' {
			return line[:at], strings.TrimSpace(line[at+len(comment):])
		}
		from = at + 1
	}
}

// add keeps instructions, data and the labels that they may name.
func (f *assembled) add(words []string, remark string, origin trace.Origin) {
	line := &trace.Line{Text: strings.Join(words, " "), Margin: strings.Clone(remark)}
	switch first := words[0]; {
	case strings.HasSuffix(line.Text, ":"):
		if hasAnyPrefix(strings.TrimPrefix(first, "."), "Ltmp", "Lfunc_") {
			return
		}
		line.Text = strings.Clone(line.Text) // so that the whole file is not kept
		line.Margin = strings.TrimPrefix(line.Margin, "@"+f.Name)
	case hasAnyPrefix(first, ".byte", ".short", ".half", ".long", ".word", ".quad", ".xword", ".dword", ".zero", ".inst", ".insn"):
		line.Text = "  " + line.Text
	case first[0] == '.', first[0] == '#', first[0] == '@':
		return
	default:
		line.Text = "  " + line.Text
		line.Opcode, line.Origin = line.Text[2:2+len(first)], origin
		if first[0] == '{' && len(words) > 1 { // x86's {nf} and {vex} pick an encoding of the instruction that follows
			line.Opcode = strings.Clone(words[1])
		}
	}
	f.code.Lines = append(f.code.Lines, line)
}

// extendRange widens the function's range of lines to a location, or to the call that it was inlined at.
func (f *assembled) extendRange(p places, location string) {
	outermost := location[strings.LastIndexByte(location, '[')+1:]
	if origin := readPlace(strings.Trim(outermost, " ]")); origin.Line > 0 && p.own(origin.File) {
		if f.FirstLine == 0 || origin.Line < f.FirstLine {
			f.FirstLine = origin.Line
		}
		f.LastLine = max(f.LastLine, origin.Line)
	}
}

// noteInlining remembers the lines of headers that are inlined at a line of the user's.
func (f *assembled) noteInlining(p places, location string, caller trace.Origin) {
	for place := range frames(location) {
		if p.own(place.File) {
			return
		}
		if place != caller {
			f.inlined[inlining{trace.Origin{File: unique.Make(filepath.Base(place.File)).Value(), Line: place.Line}, caller}] = true
		}
	}
}

// sameText reports whether two listings read the same.
func sameText(a, b *trace.Listing) bool {
	return a.Form == b.Form && slices.EqualFunc(a.Lines, b.Lines, func(x, y *trace.Line) bool { return x.Text == y.Text })
}
