package combine

import (
	"fmt"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

const onlyCandidates = "Of the DAG combines, foldstep models those that start at a freeze, a get_fpenv_mem or a set_fpenv_mem"

func whyNotCandidate(program rule.Program, key trace.Key) []rule.Miss {
	switch program := program.(type) {
	case *ir.Function:
		if in := program.Find(key); in != nil {
			return whyInstrNotCandidate(in)
		}
	case *dag.Function:
		for i, g := range program.Graphs {
			for n := range g.Nodes() {
				if n.Key == key {
					return whyNodeNotCandidate(n, isCombined(program, i))
				}
			}
		}
	}
	return []rule.Miss{{Reason: onlyCandidates + "."}}
}

func whyNodeNotCandidate(n *dag.Node, combined bool) []rule.Miss {
	switch {
	case IsCandidate(n) && !combined:
		return []rule.Miss{{Reason: fmt.Sprintf("The combiner has finished with this graph. Its decisions on %s are shown with the dump before it.", n)}}
	case IsCandidate(n):
		return []rule.Miss{{Reason: fmt.Sprintf("%s is deleted before its turn comes, because nothing uses it any more.", n)}}
	}
	for use := range n.Uses() {
		if use.User.Op == dag.Freeze {
			return []rule.Miss{{Rule: freezePush,
				Reason: fmt.Sprintf("The rule starts at the freeze %s, of which %s is the operand.", use.User, n)}}
		}
	}
	return []rule.Miss{{Reason: fmt.Sprintf("%s, and %s is none of these.", onlyCandidates, described{n})}}
}

func whyInstrNotCandidate(in *ir.Instr) []rule.Miss {
	switch in.Intrinsic() {
	case "get.fpmode", "set.fpmode", "reset.fpmode", "reset.fpenv", "get.rounding", "set.rounding":
		return []rule.Miss{{Reason: fmt.Sprintf("Only llvm.get.fpenv and llvm.set.fpenv copy through a stack slot that a combine removes, not llvm.%s.", in.Intrinsic())}}
	}
	for use := range in.Uses() {
		switch {
		case use.User.Op == ir.Freeze:
			return []rule.Miss{{Rule: freezePush,
				Reason: fmt.Sprintf("The rule starts at the freeze %s, of which %s is the operand.", use.User.Title(), in.Title())}}
		case use.User.Intrinsic() == "set.fpenv":
			return []rule.Miss{{Rule: setFPEnv,
				Reason: fmt.Sprintf("The rule starts at the call on line %d, which takes %s.", use.User.Number, in.Title())}}
		}
	}
	if in.Op == ir.Store {
		if get := ir.AsIntrinsic(in.Operand(0), "get.fpenv"); get != nil {
			return []rule.Miss{{Rule: getFPEnv, Reason: fmt.Sprintf("The rule starts at %s, which this store copies.", get.Title())}}
		}
	}
	return []rule.Miss{{Reason: fmt.Sprintf("%s, and this %s makes none of these.", onlyCandidates, in.Op)}}
}
