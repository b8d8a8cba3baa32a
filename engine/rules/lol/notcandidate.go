package lol

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// whyNotCandidate says what part a line plays for rules that decide on whole loops.
func whyNotCandidate(p rule.Program, key trace.Key) []rule.Miss {
	fn := p.(*mir.Function)
	in := fn.Find(key)
	miss := func(r *rule.Rule, format string, args ...any) []rule.Miss {
		return []rule.Miss{{Rule: r, Reason: fmt.Sprintf(format, args...)}}
	}
	switch {
	case in == nil:
		return nil
	case !fn.Subtarget.Has("lob"):
		return miss(nil, noLOB)
	case in.IsDebug():
		return miss(nil, "%s only informs a debugger, and the pass steps over it.", named(in))
	}
	natural := mir.FindLoops(fn).LoopOf(in.Block)
	switch role := roleOf(in); {
	case role == startRole:
		return miss(hardwareLoop, "%s is judged with the loop that it leads to, and is reverted if there is none.", named(in))
	case natural == nil && role != noRole:
		return miss(nil, "%s is in no loop, so the final sweep turns it into ordinary code.", named(in))
	case natural == nil:
		return miss(removeIterationCount, "%s is in no loop. Out here the pass only deletes code that did nothing but prepare a tail-predicated loop's counts.", named(in))
	case isMVE(in) || in.Mentions(fn.Register("$vpr")):
		return miss(tailPredicate, "%s is judged with the whole of loop %s, not by itself.", named(in), natural.Header)
	case role != noRole:
		return miss(hardwareLoop, "%s is judged with the whole of loop %s, not by itself.", named(in), natural.Header)
	}
	return append(
		miss(hardwareLoop, "%s is part of loop %s, which is judged as a whole. An instruction counts there by its size, as a call, or as a reader of the counter.", named(in), natural.Header),
		miss(tailPredicate, "It is scalar, so tail predication leaves it alone unless it computes the element count.")...)
}
