package inside

import (
	"slices"
	"strings"
)

// helperWords start the names of functions that make or find a part of a fold's result, and are no fold.
var helperWords = strings.Fields(`get Get create Create emit extract insert Insert widenSubVector concatSubVectors split Split peek strip
	find convertTo convertFrom CombineTo Commit replace Replace erase push Splat LookThrough`)

// MayFold reports whether a function may be the one that a change is named after.
func MayFold(function string) bool {
	name := Unqualified(function)
	switch {
	case Matches(name, "SimplifyDemanded*", "SimplifyMultipleUse*", "FoldConstant*", "FoldSetCC", "simplify*", "findBetterNeighborChains",
		"replaceStore*", "getNegatedExpression", "UnrollVectorOp", "SplitVector*", "splitVector*"):
		return true
	case strings.Contains(function, "IRBuilder"):
		return false
	}
	return RoleOf(function) == Followed && !IsQuestion(name) && !hasPrefixIn(name, helperWords)
}

// changeWords start the names of functions whose yes means that they have changed the code, or found what replaces it.
var changeWords = strings.Fields(`Simplify simplify Combine combine Fold fold try merge Merge reduce Reduce narrow shrink Shrink
	Promote expand Expand findBetter Backwards visit Perform perform SliceUp optimize`)

// Author gives the calls that lead from a successful one down to the function that made the change.
// That is the innermost fold whose answer was handed all the way up. A function that changes its
// subject in place answers with the subject, or with true; then it is the last fold to succeed in it.
func Author(call *Call, subject Value) []*Call {
	chain := []*Call{call}
	for {
		next := authorWithin(call, subject, len(chain) == 1)
		if next == nil {
			return chain
		}
		call, chain = next, append(chain, next)
	}
}

func authorWithin(call *Call, subject Value, outermost bool) *Call {
	answer := call.Answer
	isTruth := answer.Kind == Truth
	if isTruth && !outermost || Matches(call.Name(), "SimplifyDemanded*", "SimplifyMultipleUse*", "simplify*Inst") {
		return nil // these recurse through the operands, and are known by their own name
	}
	inPlace := isTruth || answer.Text == subject.Text
	for _, nested := range slices.Backward(call.Calls) {
		if !nested.Answer.IsYes() || !MayFold(nested.Function) {
			continue
		}
		handedUp := !isTruth && nested.Answer.Kind != Truth && nested.Answer.Text == answer.Text
		if handedUp || inPlace && hasPrefixIn(nested.Name(), changeWords) {
			return nested
		}
	}
	return nil
}
