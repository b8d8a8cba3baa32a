package ir

import (
	"slices"
	"strings"
)

// The edits in this file are for a function that is printed and handed to LLVM
// straight afterwards. They change its text, and need not keep the parsed fields up.

// Respell replaces the first piece of the instruction's text that is no operand, and reports whether there is one.
func (in *Instr) Respell(old, replacement string) bool {
	for from := 0; ; {
		at := strings.Index(in.Text[from:], old)
		if at < 0 {
			return false
		}
		at += from
		if slices.ContainsFunc(in.refs, func(use *Use) bool { return at < use.end && use.start < at+len(old) }) {
			from = at + 1
			continue
		}
		in.Text = in.Text[:at] + replacement + in.Text[at+len(old):]
		for _, use := range in.refs {
			if use.start > at {
				use.start += len(replacement) - len(old)
				use.end += len(replacement) - len(old)
			}
		}
		return true
	}
}

// MoveAbove takes an instruction that is no terminator to the place above another.
func (in *Instr) MoveAbove(below *Instr) {
	in.next.prev = in.prev
	if in.prev == nil {
		in.Block.first = in.next
	} else {
		in.prev.next = in.next
	}
	in.insertAbove(below)
}

// Cast converts a value to another type.
func (b Builder) Cast(op Op, v Value, to *Type) *Instr {
	return b.emit(newInstr(op, to), typed{v}, " to ", to)
}

// Barrier is an empty asm statement, which LLVM neither deletes nor makes code for.
func (b Builder) Barrier() {
	b.emit(newInstr(Call, Void), `void asm sideeffect "", ""()`).Name = ""
}

// AddParameter gives a function that is not variadic a last parameter, with a name like the one wanted.
func (f *Function) AddParameter(t *Type, name string) *Arg {
	arg := &Arg{Local: Local{Name: f.freshName(name), Ty: t}, Index: len(f.Args)}
	text := Typed(arg)
	if len(f.Args) > 0 {
		text = ", " + text
	}
	ends := f.parameterEnds()
	end := ends[len(ends)-1]
	f.Header = f.Header[:end] + text + f.Header[end:]
	f.Args = append(f.Args, arg)
	return arg
}

// AddAttribute gives a parameter an attribute.
func (f *Function) AddAttribute(arg *Arg, attribute string) {
	end := f.parameterEnds()[arg.Index]
	before, named := strings.CutSuffix(strings.TrimRight(f.Header[:end], " \t\r\n"), " "+arg.Name)
	text := before + " " + attribute
	if named {
		text += " " + arg.Name
	}
	f.Header = text + f.Header[end:]
}

// parameterEnds gives the offset in the header of the comma or bracket that follows each parameter.
func (f *Function) parameterEnds() (ends []int) {
	start := strings.Index(f.Header, f.Spelling) + len(f.Spelling)
	depth, quoted := 0, false
	for i := start; i < len(f.Header); i++ {
		switch c := f.Header[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
		case strings.IndexByte("([{<", c) >= 0:
			depth++
		case c == ')' && depth == 1:
			return append(ends, i)
		case strings.IndexByte(")]}>", c) >= 0:
			depth--
		case c == ',' && depth == 1:
			ends = append(ends, i)
		}
	}
	return ends
}
