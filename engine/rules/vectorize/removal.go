package vectorize

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/loops"
	"foldstep/engine/rule"
	"foldstep/engine/snapshot"
	"foldstep/engine/trace"
)

// earlyRemovers are the passes that do away with loops before the vectoriser, and remark on it. The last of the removers runs after it.
var (
	earlyRemovers = []string{"loop-idiom", "loop-deletion", "loop-unroll-full"}
	removers      = append(slices.Clip(earlyRemovers), "loop-unroll")
)

// removals lists the remarks that report a loop gone.
func removals(set *snapshot.Set) []trace.Remark { return removalsBy(set, removers) }

func removalsBy(set *snapshot.Set, passes []string) (found []trace.Remark) {
	for _, pass := range passes {
		for _, r := range set.Remarks[pass] {
			if loops.RemovalOf(&r) != "" {
				found = append(found, r)
			}
		}
	}
	return found
}

var removalTexts = map[loops.Removal]string{
	loops.Unrolled:  "It is unrolled completely.",
	loops.NeverRuns: "It is deleted, since it never runs.",
	loops.Deleted:   "It is deleted, since its work is not needed or can be done without a loop.",
}

// goneEntries lists the loops that never reach the vectoriser: the function's own, and those that go after being inlined.
func (f *Function) goneEntries() (entries []Entry) {
	survivingLines, survivors, ownLines := map[trace.Origin]bool{}, map[*Loop]bool{}, map[trace.Origin]bool{}
	for _, h := range f.Histories {
		survivingLines[h.Statement()] = true
		if !h.First().knowsStatement() {
			survivors[f.input.ancestorOf(h.First(), nil)] = true
		}
	}
	for _, l := range f.input.Loops {
		ownLines[l.Statement()] = true
		if !survivingLines[l.Statement()] && !survivors[l] {
			entry := goneEntry(l.Statement(), f.removal(l))
			entry.code = excerpt{{l, "as clang makes it"}}
			entries = append(entries, entry)
		}
	}
	for _, r := range removalsBy(f.Set, earlyRemovers) {
		if !ownLines[r.Origin] && r.Origin.Line > 0 {
			entry := goneEntry(r.Origin, removalTexts[loops.RemovalOf(&r)])
			entry.copy = "inlined"
			entries = append(entries, entry)
		}
	}
	return entries
}

func goneEntry(statement trace.Origin, reason string) Entry {
	return Entry{Statement: statement, gone: true, Explain: func(_ *rule.Recorder, summary *rule.Summary) {
		summary.Verdict, summary.Reason = trace.Rejected, reason
		summary.Outcome = trace.Outcome{Result: NoLoop, Why: rule.Clause(reason)}
	}}
}

// removal says what became of a loop that is gone.
func (f *Function) removal(l *Loop) string {
	for _, r := range f.Set.Remarks["loop-idiom"] {
		routine, _, _ := strings.Cut(strings.TrimPrefix(r.Arg("NewFunction"), "llvm."), ".")
		if l.View == f.input && routine != "" && l.Find(func(in *ir.Instr) bool { return in.Origin == r.Origin }) != nil {
			return "It becomes a call of " + routine + "."
		}
	}
	for _, r := range removals(f.Set) {
		if r.Origin == l.Statement() {
			return removalTexts[loops.RemovalOf(&r)]
		}
	}
	return "The optimiser removes it or merges it with another loop, and no remark says which."
}

// Removal says what became of a loop that is lost between the vectoriser and the back end.
func (h *History) Removal() string {
	if h.IsVectorised() {
		return "It is vectorised, and so few iterations are left that they become straight code."
	}
	return h.removal(h.Scalar)
}
