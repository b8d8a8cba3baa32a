package ir

import (
	"strconv"
	"strings"

	"foldstep/engine/trace"
)

// Listing gives the function as it stands, and starts to note changes to it.
func (f *Function) Listing() *trace.Listing {
	f.journal = &trace.Journal{}
	header := &trace.Line{Key: f.Key, Number: f.Number, Text: oneLine(f.Header)}
	for _, arg := range f.Args {
		header.Defines = append(header.Defines, arg.Name)
	}
	lines := []*trace.Line{header}
	for _, b := range f.Blocks {
		if b.Labelled {
			lines = append(lines, &trace.Line{Key: b.Key, Number: b.Number, Text: b.Name[1:] + ":"})
		}
		for in := b.first; in != nil; in = in.next {
			lines = append(lines, in.Line())
		}
	}
	lines = append(lines, &trace.Line{Key: f.Footer.Key, Number: f.Footer.Number, Text: "}"})
	return &trace.Listing{Form: trace.IR, Lines: lines}
}

// Edits gives the changes since the last call, or since Listing.
func (f *Function) Edits() []trace.Edit { return f.journal.Take() }

// Line shows the instruction on one line.
func (in *Instr) Line() *trace.Line {
	line := &trace.Line{Key: in.Key, Number: in.Number, Text: "  " + in.Statement(), Origin: in.Origin}
	if in.Op == DebugRecord {
		line.Text = "  " + line.Text
	} else {
		line.Opcode = string(in.Op)
	}
	if in.Name != "" {
		line.Defines = []string{in.Name}
	}
	return line
}

// Statement is the instruction as it reads now, on one line.
func (in *Instr) Statement() string {
	var text strings.Builder
	in.write(&text, nil)
	return oneLine(text.String())
}

func (in *Instr) write(out *strings.Builder, renamed Renaming) {
	if in.Name != "" {
		out.WriteString(renamed.Of(in.Name))
		out.WriteString(" = ")
	}
	done := 0
	for _, use := range in.refs {
		out.WriteString(in.Text[done:use.start])
		out.WriteString(renamed.Of(use.Value.String()))
		done = use.end
	}
	out.WriteString(in.Text[done:])
}

// oneLine joins the lines of a switch, an invoke or a long call, without their comments.
func oneLine(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if code, _, _ := strings.Cut(line, ";"); strings.Count(code, `"`)%2 == 0 {
			line = code
		}
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, " ")
}

// Renaming maps the names of numbered values to those that they are printed with.
type Renaming map[string]string

// Of is the name that a value is printed with.
func (r Renaming) Of(name string) string {
	if renamed, ok := r[name]; ok {
		return renamed
	}
	return name
}

// Renumbering counts the numbered values in the order of the text, as LLVM's reader demands.
func (f *Function) Renumbering() Renaming {
	renamed, next, seen := Renaming{}, 0, 0
	for l := range f.locals() {
		seen++
		n, numbered := numberOf(l.Name)
		switch {
		case !numbered:
			continue
		case seen <= len(f.Args):
			next = n // the header is printed as it was written
		case n != next:
			renamed[l.Name] = "%" + strconv.Itoa(next)
		}
		next++
	}
	return renamed
}

// Print gives the text of the function from "define" to "}", with its comments.
func (f *Function) Print() string {
	var out strings.Builder
	renamed := f.Renumbering()
	out.WriteString(f.Header + f.Trail)
	for _, b := range f.Blocks {
		if b.Labelled {
			out.WriteString(b.Lead + renamed.Of(b.Name)[1:] + ":" + renamed.inPredecessors(b.Trail))
		}
		for in := b.first; in != nil; in = in.next {
			out.WriteString(in.Lead)
			in.write(&out, renamed)
			out.WriteString(in.Trail)
		}
	}
	out.WriteString(f.Footer.Lead + "}")
	return out.String()
}

// inPredecessors keeps the comment that LLVM puts behind a label true.
func (r Renaming) inPredecessors(comment string) string {
	const marker = "; preds = "
	space, list, ok := strings.Cut(comment, marker)
	if !ok {
		return comment
	}
	return space + marker + joinWith(strings.Split(list, ", "), r.Of)
}
