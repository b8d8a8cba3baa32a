package gates

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/trace"
)

// FinalCode titles the panel that lists the loops which a source loop ends as.
const FinalCode = "In the final code"

// parts is that panel, if any loop is left.
func (c *course) parts() []trace.Node {
	panel := trace.Node{Text: FinalCode}
	for _, l := range append([]*loop{c.main}, c.companions...) {
		if l == nil {
			continue
		}
		name, final := l.header.Name, c.selected(l)
		if final != nil {
			name = final.header.Name
		}
		panel.Children = append(panel.Children, trace.Node{Text: fmt.Sprintf("%s %s: %s", c.role(l), name, c.formOf(final))})
	}
	if panel.Children == nil {
		return nil
	}
	return []trace.Node{panel}
}

func (c *course) role(l *loop) string {
	switch {
	case l == c.main && c.isOuter():
		return "outer loop"
	case l == c.main && l.hasVectors():
		return "vector loop"
	case l == c.main:
		return "scalar loop"
	case isUnrollRemainder(l):
		return "remainder of unrolling"
	case c.widened.laneMask() != nil:
		return "scalar fallback"
	}
	return "scalar remainder"
}

// besides finishes an outcome with the scalar loop that the vectoriser leaves beside its own.
func (c *course) besides() string {
	for _, l := range c.companions {
		if c.widened != nil && !isUnrollRemainder(l) {
			return fmt.Sprintf("; its %s is a %s", c.role(l), c.formOf(c.selected(l)))
		}
	}
	return ""
}

// removal says what became of a loop that is gone.
func (f *function) removal(l *loop) string {
	said := func(words string, where func(trace.Origin) bool) *Remark {
		if i := slices.IndexFunc(f.Removals, func(r Remark) bool { return strings.Contains(r.Text, words) && where(r.Origin) }); i >= 0 {
			return &f.Removals[i]
		}
		return nil
	}
	atStatement := func(o trace.Origin) bool { return o == l.statement() }
	inBody := func(o trace.Origin) bool { return l.find(func(in *ir.Instr) bool { return in.Origin == o }) != nil }
	for _, routine := range []string{"memset", "memcpy", "memmove"} {
		if said("llvm."+routine, inBody) != nil && l.forest == f.input {
			return "It becomes a call of " + routine + "."
		}
	}
	subject := "It is"
	if slices.ContainsFunc(l.remarks(), isVectorised) {
		subject = "It is vectorised, and so few iterations are left that it is"
	}
	switch {
	case said("completely unrolled", atStatement) != nil:
		return subject + " unrolled completely."
	case subject != "It is":
		return "It is vectorised, and the vector code needs no more than one iteration."
	case said("never executes", atStatement) != nil:
		return "It is deleted, since it never runs."
	case said("Loop deleted", atStatement) != nil:
		return "It is deleted, since nothing needs it to run."
	}
	return "The optimiser removes it or merges it with another loop, and no remark says which."
}

// An excerpt is the code that a loop's findings point into. It is a rule.Program.
type excerpt []section

type section struct {
	loop  *loop
	title string
}

func (c *course) excerpt() (e excerpt) {
	if c.scalar != nil {
		e = excerpt{{c.scalar, "as " + Vectoriser + " gets it"}}
	}
	if c.main != nil {
		e = append(e, section{c.main, "as " + HardwareLoops + " gets it"})
	}
	return e
}

func (e excerpt) Listing() *trace.Listing {
	listing := &trace.Listing{Form: trace.IR}
	for _, part := range e {
		l := part.loop
		add := func(place ir.Place) {
			line := *l.view.Lines[place.Number-1]
			line.Key = l.keyBase + place.Key
			listing.Lines = append(listing.Lines, &line)
		}
		listing.Lines = append(listing.Lines, &trace.Line{Key: l.keyBase + l.view.Code.Key, Text: "; the loop " + part.title})
		for _, block := range l.own() {
			add(block.Place)
			for in := range block.Instrs() {
				add(in.Place)
			}
		}
	}
	return listing
}

func (excerpt) Edits() []trace.Edit { return nil }
