package mir

import (
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// validate rejects what only shows once the whole function is read.
func (p *parser) validate() error {
	if p.looksTruncated() {
		return p.problem(len(strings.TrimRight(p.doc.Text, " \n")), "the file ends in the middle of %s", p.fn.Name).Suggest(truncatedHint)
	}
	for in := range p.fn.Instrs() {
		for _, op := range in.Operands {
			// llc takes a value from nowhere if it has a class and liveness is not tracked.
			if r := op.Reg; r.Virtual() && r.Defs() == 0 && !op.Is(mir.Undef) && !in.IsDebug() && (r.Class == "" || p.fn.TracksLiveness) {
				return p.undefined(r, in)
			}
		}
	}
	return nil
}

func (p *parser) looksTruncated() bool {
	if p.entry.closed || p.fn.Target == nil {
		return false
	}
	if p.block == nil || p.block.Last == nil {
		return true
	}
	// A test may stop anywhere, but what llc printed ends in a terminator.
	last := p.block.Last
	printed := strings.Contains(p.headerText(p.entry), "exposesReturnsTwice:")
	return last.OperandMismatch() != "" || printed && !last.Is(target.Terminator|target.Call)
}

func (p *parser) undefined(r *mir.Register, reader *mir.Instr) error {
	var defined []string
	for _, other := range p.fn.Registers() {
		if other.Defs() > 0 && digits(other.Name[1:]) == 0 {
			defined = append(defined, other.Name)
		}
	}
	for p.line = range p.entry.body.lines(p.doc.Text) {
		if p.line.number == reader.Source.Number {
			break
		}
	}
	return p.problem(p.line.offset+indexOfName(p.line.text, r.Name), "%s is read, but nothing in %s defines it", r, p.fn.Name).
		Suggest("%s", p.withTruncatedHint("Define it above, for instance with IMPLICIT_DEF.")).DidYouMean(r.Name, defined)
}

// indexOfName finds a name where it is not the start of a longer one.
func indexOfName(text, name string) int {
	for at := range text {
		if strings.HasPrefix(text[at:], name) && nameLength(text[at+len(name):]) == 0 {
			return at
		}
	}
	return 0
}
