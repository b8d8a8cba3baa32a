package inside

import (
	"cmp"
	"slices"
)

// Refusal is an attempt that came to nothing, with what it last asked.
type Refusal struct {
	Attempt, Question *Call
	// Switch was read right after the question, and so is likely what its answer was held against. It may be nil.
	Switch *Call
	// Last is set if no other test can be seen between the question and the attempt's end.
	Last bool
	// Passed is set if the question was the last, and its answer was the one that the attempt needs. A test that cannot be seen then stopped it.
	Passed bool

	// Progress says how far the attempt got. It means something only beside another's.
	Progress int
}

// blocks reports whether a call's answer is the one that stands in a fold's way.
func (c *Call) blocks() bool {
	if questions()[c.Name()].blocksOnYes {
		return c.Answer.IsYes()
	}
	return c.Answer.IsNo()
}

// isProbe reports whether a call only looks at what kind of thing it has.
func (c *Call) isProbe() bool {
	q, known := questions()[c.Name()]
	return q.probe || !known && RoleOf(c.Function) == Opaque && !Matches(c.Function, "Target*") || Matches(c.Name(), "simplify*Inst")
}

// isTargetHook reports whether a call is generic code's question to the target, whose name mostly speaks for itself.
func (c *Call) isTargetHook() bool {
	return c.Answer.Kind == Truth && c.asks() && Matches(c.Function, "*TargetLowering*::*", "*InstrInfo::*", "*FrameLowering::*")
}

// asks reports whether a call is a question, and no attempt to fold.
func (c *Call) asks() bool {
	return c.Switch == nil && c.Answer.Kind != "" && (c.Words() != "" || IsQuestion(c.Function) || RoleOf(c.Function) == Opaque)
}

// Refusals lists the attempts within a call that gave up, the one that got furthest first. Nothing shows which
// fold the user had in mind, but the more tests an attempt has passed, the likelier the code was of its kind.
func Refusals(call *Call) []Refusal {
	refusals := refusalsIn(call, 0)
	slices.SortStableFunc(refusals, func(a, b Refusal) int { return cmp.Compare(b.Progress, a.Progress) })
	return refusals
}

// What counts towards the progress of an attempt.
const (
	forDepth      = 1
	forPassedTest = 1
	mostForTests  = 4
	forBeingLast  = 3
	forKnownWords = 3
	forTargetHook = 2 // generic code asks the target only once the code has the right shape
	forUseCount   = 4 // and a machine pass counts uses only once it has all the rest
)

func refusalsIn(attempt *Call, progress int) (refusals []Refusal) {
	failed := !attempt.Answer.IsYes() || attempt.blocks()
	last := lastTest(attempt.Calls)
	passed := 0
	for i, call := range attempt.Calls {
		here := progress + forPassedTest*min(passed, mostForTests)
		var within []Refusal
		if !call.isProbe() && (!call.asks() || call.blocks()) && !call.Answer.IsYes() {
			within = refusalsIn(call, here+forDepth)
		}
		refusals = append(refusals, within...)
		if call.asks() && !call.blocks() && call.Answer.Kind == Truth {
			passed++
		}
		r := Refusal{Attempt: attempt, Question: call, Last: i == last && (attempt.Answer.IsNo() || RoleOf(attempt.Function) == Transparent), Progress: here}
		if i+1 < len(attempt.Calls) && attempt.Calls[i+1].Switch != nil && call.Answer.Kind == Cost {
			r.Switch = attempt.Calls[i+1]
		}
		explained := slices.ContainsFunc(within, func(inner Refusal) bool { return inner.Last })
		if r.Last && attempt.Answer.IsNo() && call.isTargetHook() && call.Words() != "" && !call.blocks() {
			r.Passed = true
			r.Progress += forPassedTest + forKnownWords + forTargetHook
			refusals = append(refusals, r)
			continue
		}
		if !failed || explained || !call.asks() || call.isProbe() || !call.blocks() && r.Switch == nil {
			continue
		}
		if call.Words() == "" && (!r.Last || !call.isTargetHook() || !IsQuestion(call.Function)) {
			continue // without words it would explain nothing
		}
		if r.Last || r.Switch != nil {
			r.Progress += forBeingLast
		}
		if call.Words() != "" {
			r.Progress += forKnownWords
		}
		if call.isTargetHook() {
			r.Progress += forTargetHook
		}
		if r.Last && Matches(call.Name(), "hasOneNonDBGUse*") {
			r.Progress += forUseCount
		}
		refusals = append(refusals, r)
	}
	return refusals
}

// lastTest gives the index of the last call that has an answer and is no probe, or -1.
func lastTest(calls []*Call) int {
	for i, call := range slices.Backward(calls) {
		if call.Answer.Kind != "" && !call.isProbe() {
			return i
		}
	}
	return -1
}

// lastAnswered gives the index of the last call that has an answer, or -1.
func lastAnswered(calls []*Call) int {
	for i, call := range slices.Backward(calls) {
		if call.Answer.Kind != "" {
			return i
		}
	}
	return -1
}
