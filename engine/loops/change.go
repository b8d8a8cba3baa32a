package loops

import (
	"fmt"

	"foldstep/engine/words"
)

// tolerance is the share by which a cost has to rise to count. Scheduling and allocation move it by less, for no reason that the source shows.
const tolerance = 0.15

// CostChange words the cost of a loop before and after a change, as a sentence, and reports whether an element now costs more.
// It goes by llvm-mca's estimates if both have one, and otherwise by instructions.
func CostChange(before, after *Loop) (text string, costsMore bool) {
	if before.Verdict == Removed || after.Verdict == Removed {
		return "", false
	}
	was, is := before.Cost, after.Cost
	text = fmt.Sprintf("An iteration goes from %s in %s to %s in %d", words.Count(was.Elements, "element"), words.Count(was.Instructions, "instruction"),
		words.Count(is.Elements, "element"), is.Instructions)
	if was.Cycles > 0 && is.Cycles > 0 {
		text += fmt.Sprintf(", and llvm-mca's estimate from %s to %s cycles an element", Figure(was.CyclesPerElement()), Figure(is.CyclesPerElement()))
	}
	return text + ".", costRatio(was, is) > 1+tolerance
}

// costRatio is what an element costs after, over what it cost before.
func costRatio(before, after Cost) float64 {
	if before.Cycles > 0 && after.Cycles > 0 {
		return after.CyclesPerElement() / before.CyclesPerElement()
	}
	return after.InstructionsPerElement() / before.perElement(max(1, before.Instructions))
}

// Regressions lists the ways in which a loop got worse, as clauses. It is empty if it did not.
func Regressions(before, after *Loop) (ways []string) {
	switch {
	case after.Verdict == Removed:
		return nil
	case before.Removal == UnrolledAsVector && after.Verdict == Scalar, before.IsVector() && after.Verdict == Scalar:
		return []string{"it is no longer vectorised: " + after.Obstacles[0].String()}
	case before.Verdict == Removed:
		return nil
	}
	was, is := before.Cost, after.Cost
	if !before.IsVector() && after.IsVector() && costRatio(was, is) <= 1 {
		return nil // whatever vectorising brought along, it paid
	}
	if before.Tail == TailPredicated && after.Tail != TailPredicated {
		ways = append(ways, "it is no longer tail-predicated")
	}
	if before.IsVector() && !before.needsUnitStride() && after.needsUnitStride() {
		ways = append(ways, "its vector code now runs only if a stride is 1")
	}
	rose := func(from, to int) bool { return to > from && is.perElement(to) > was.perElement(from)*(1+tolerance) }
	if rose(total(was.LaneByLane), total(is.LaneByLane)) {
		ways = append(ways, "it now does "+is.LaneByLaneText())
	}
	if from, to := was.Spills+was.Reloads, is.Spills+is.Reloads; rose(from, to) {
		ways = append(ways, fmt.Sprintf("its spills and reloads go from %d to %d", from, to))
	}
	if from, to := total(was.Calls), total(is.Calls); rose(from, to) {
		ways = append(ways, fmt.Sprintf("its calls go from %d to %d", from, to))
	}
	if before.Verdict != Outer && after.Verdict != Outer {
		ways = append(ways, dearer(was, is)...)
	}
	return ways
}

// dearer words a rise in the cost of an element, if there is one.
func dearer(was, is Cost) []string {
	switch {
	case costRatio(was, is) <= 1+tolerance:
		return nil
	case was.Cycles > 0 && is.Cycles > 0:
		return []string{fmt.Sprintf("llvm-mca's estimate goes from %s to %s cycles an element", Figure(was.CyclesPerElement()), Figure(is.CyclesPerElement()))}
	case is.Elements == was.Elements && is.Instructions == was.Instructions+1:
		return nil // in a short loop one copy more or less is beyond the tolerance
	}
	return []string{fmt.Sprintf("it goes from %s to %s instructions an element", Figure(was.InstructionsPerElement()), Figure(is.InstructionsPerElement()))}
}
