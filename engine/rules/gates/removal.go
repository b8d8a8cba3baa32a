package gates

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// Removers are the passes that remark on it when they do away with a loop. All but the last run before the vectoriser.
var Removers = []string{"loop-idiom", "loop-deletion", "loop-unroll-full", lateUnroller}

const lateUnroller = "loop-unroll"

// vanished lists the loops that reach no gate: the function's own, and those that go after being inlined.
func (f *function) vanished(courses []*course) (entries []entry) {
	add := func(statement trace.Origin, code excerpt, label, reason string) {
		entries = append(entries, entry{statement, code, func(_ *rule.Recorder, summary *rule.Summary) {
			summary.Verdict, summary.Reason, summary.Outcome = trace.Rejected, reason, trace.Outcome{Result: noLoop + label, Why: rule.Clause(reason)}
		}})
	}
	left, heirs, own := map[trace.Origin]bool{}, map[*loop]bool{}, map[trace.Origin]bool{}
	for _, c := range courses {
		left[c.source.statement()] = true
		if !c.source.marked() {
			heirs[f.input.ancestorOf(c.source, nil)] = true
		}
	}
	for _, l := range f.input.loops {
		if own[l.statement()] = true; !left[l.statement()] && !heirs[l] {
			add(l.statement(), excerpt{{l, "as clang makes it"}}, "", f.removal(l))
		}
	}
	for _, remark := range f.Removals {
		if own[remark.Origin] || remark.Origin.Line == 0 || remark.Pass == lateUnroller {
			continue
		}
		switch {
		case strings.Contains(remark.Text, unrolled):
			add(remark.Origin, nil, " (inlined)", "It is unrolled completely.")
		case strings.Contains(remark.Text, deleted):
			add(remark.Origin, nil, " (inlined)", "Its work is not needed or is done another way, such as by memset.")
		}
	}
	return entries
}

// These are the words by which the remarks are known.
const (
	unrolled = "completely unrolled"
	deleted  = "Loop deleted"
)

// removal says what became of a loop that is gone.
func (f *function) removal(l *loop) string {
	said := func(words string, where func(trace.Origin) bool) bool {
		return slices.ContainsFunc(f.Removals, func(r Remark) bool { return strings.Contains(r.Text, words) && where(r.Origin) })
	}
	atStatement := func(o trace.Origin) bool { return o == l.statement() }
	inBody := func(o trace.Origin) bool { return l.find(func(in *ir.Instr) bool { return in.Origin == o }) != nil }
	for _, routine := range []string{"memset", "memcpy", "memmove"} {
		if l.forest == f.input && said("llvm."+routine, inBody) {
			return "It becomes a call of " + routine + "."
		}
	}
	switch {
	case said(unrolled, atStatement):
		return "It is unrolled completely."
	case said("never executes", atStatement):
		return "It is deleted, since it never runs."
	case said(deleted, atStatement):
		return "It is deleted, since its work is not needed or can be done without a loop."
	}
	return "The optimiser removes it or merges it with another loop, and no remark says which."
}

// removal is for a loop that is lost between the vectoriser and the back end.
func (c *course) removal() string {
	if c.isVector() {
		return "It is vectorised, and so few iterations are left that they become straight code."
	}
	return c.function.removal(c.source)
}
