package lol

import (
	"fmt"
	"slices"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// The guards of lol.tail-predicate that look at what leaves the loop.
var (
	vprNotLiveOut = &rule.Guard{ID: "vpr-not-live-out", Kind: rule.Limitation,
		Needs: "The code after the loop does not need $vpr.",
		Why:   "The VCTP that may have made that mask will be deleted."}
	liveOutLanes = &rule.Guard{ID: "live-out-lanes", Kind: rule.Correctness,
		Needs: "No vector leaves the loop with tail lanes that an unmasked instruction computed.",
		Why:   "The last iteration would skip those lanes, and the code after the loop would find older values in them."}
)

func (t *tailLanes) checkLiveOuts(try *rule.Attempt) {
	assumeHeld(try, vprNotLiveOut, liveOutLanes)
	exits := t.natural.Exits()
	if len(exits) == 0 {
		giveUp(try, "The loop has no exit.")
		return
	}
	exit := exits[0]
	if exit.ListsLiveIn(t.vpr) {
		try.Require(vprNotLiveOut, rule.Fails("%s, after the loop, needs the last mask in $vpr.", exit).At(exit.Key(), t.vctp().Key).
			Try("work that mask out again after the loop, from the count."))
	}
	var copies []*mir.Instr
	for _, live := range exit.LiveIns {
		if !isQ(live.Reg) {
			continue
		}
		path, circular := t.traceBack(t.defs.ExitDef(t.header(), live.Reg))
		if circular {
			giveUp(try, "%s takes its tail lanes, through other instructions, from itself.", named(path[len(path)-1]))
		}
		for _, in := range path {
			if roleOf(in) == vectorCopyRole && !slices.Contains(copies, in) {
				copies = append(copies, in)
			}
		}
		switch {
		case len(path) == 0:
		case t.exposed[path[len(path)-1]] != nil:
			try.Require(liveOutLanes, t.liveOutFinding(live.Reg, exit, path))
		case t.assumesArgumentZero(path[0], live.Reg):
			try.Note(fmt.Sprintf("LLVM takes the tail lanes of %s for zeros, because no instruction sets %s before the loop. "+
				"If the caller passes other values, tail predication may change the result.", named(path[0]), live.Reg))
		}
	}
	if try.Unopposed() {
		t.exitCopies = copies // even if a later guard fails
	}
}

// assumesArgumentZero reports whether an unmasked accumulator counts as zero only for want of a first definition.
func (t *tailLanes) assumesArgumentZero(in *mir.Instr, q *mir.Register) bool {
	return t.zero[in] && !t.masked(in) && in.Reads(q) && slices.Equal(t.defs.AllDefs(in, q), []*mir.Instr{in}) &&
		t.preheader.ListsLiveIn(q)
}

// traceBack follows a value's tail lanes back through the instructions that only pass them on.
func (t *tailLanes) traceBack(from *mir.Instr) (path []*mir.Instr, circular bool) {
	seen := map[*mir.Instr]bool{}
	for in := from; in != nil; in = t.defs.UniqueDef(in, t.tailSource(in)) {
		if seen[in] {
			return path, true
		}
		seen[in] = true
		path = append(path, in)
	}
	return path, false
}

// tailSource is the register whose tail lanes end up unchanged in the instruction's result, or nil.
func (t *tailLanes) tailSource(in *mir.Instr) *mir.Register {
	switch desc := mve(in); {
	case roleOf(in) == vectorCopyRole:
		return in.Operands[1].Reg
	case t.masked(in) && desc.Merging:
		return in.Operands[desc.Predicate+3].Reg
	}
	return nil
}

// liveOutFinding tells how the last instruction of a path gets its tail lanes out of the loop.
func (t *tailLanes) liveOutFinding(q *mir.Register, exit *mir.Block, path []*mir.Instr) rule.Finding {
	offender := path[len(path)-1]
	links := []trace.Node{link(offender, "computes every lane of %s, those past the end too", offender.Name())}
	for _, in := range slices.Backward(path[:len(path)-1]) {
		links = append(links, link(in, "passes the tail lanes of %s on to %s", t.tailSource(in), in.Name()))
	}
	reader := t.exposed[offender]
	links = append(links, trace.Node{Text: fmt.Sprintf("%s is live into %s, after the loop", q, exit), At: exit.Key()})
	if reader.Block != t.header() {
		links = append(links, link(reader, "reads all of it"))
	}
	return rule.Fails("%s is unmasked, and its result leaves the loop in %s. In the last iteration it computes the lanes past the end; "+
		"tail-predicated, it would leave them as they were.", named(offender), q).
		At(offender.Key, reader.Key).Because(chain(links...)...).
		Try("mask it with the VCTP's predicate: use %s, with the old value as the inactive lanes.", mergingIntrinsic(offender))
}
