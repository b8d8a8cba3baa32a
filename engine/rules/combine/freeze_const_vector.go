package combine

import (
	"fmt"
	"math/big"
	"slices"

	"foldstep/engine/dag"
	"foldstep/engine/known"
	"foldstep/engine/rule"
)

var freezeConstVector = &rule.Rule{
	ID:        "dag.freeze-const-vector",
	Models:    "DAGCombiner::visitFREEZE",
	Summary:   "Turns a frozen vector of integer constants and holes into a constant.",
	Candidate: "every freeze",
	Effect:    "The holes become all ones if every other lane is, and otherwise 0.",
	Guards:    []*rule.Guard{operandBuildVector, lanesConstant},

	SubjectIsFree: true,
}

var (
	operandBuildVector = &rule.Guard{ID: "operand-build-vector", Kind: rule.Limitation,
		Needs:     "The operand is a BUILD_VECTOR.",
		Why:       "No other node has its lanes as separate operands.",
		Otherwise: "What {} freezes is no BUILD_VECTOR."}
	lanesConstant = &rule.Guard{ID: "lanes-constant", Kind: rule.Limitation,
		Needs: "Each lane is an integer constant, undef or poison.",
		Why:   "The result would be no integer constant; such a vector is left to dag.freeze-push."}
)

func (c *combiner) fillConstantVector(try *rule.Attempt, freeze *dag.Node) {
	x := freeze.Operands[0]
	if !try.Relevant(operandBuildVector, x.Op() == dag.BuildVector) {
		return
	}
	if !try.Need(lanesConstant, integerLanes(x)) {
		try.Routine()
		return
	}
	filler, word := new(big.Int), "0"
	if allOnes(x) {
		filler, word = big.NewInt(-1), "all ones, like the other lanes"
	}
	effect := fmt.Sprintf("The undefined lanes of %s become %s, and that constant replaces the freeze.", x, word)
	c.applyIfCertain(try, c.whyFreezeUnknown(freeze), effect, func() {
		lanes := slices.Clone(x.Node.Operands)
		for i, lane := range lanes {
			if lane.IsUndef() {
				lanes[i] = c.graph.Constant(lane.Type(), filler)
			}
		}
		c.replace(freeze, c.graph.Make(dag.BuildVector, x.Type(), lanes...))
	})
}

func integerLanes(x dag.Value) rule.Finding {
	if x.Op() != dag.BuildVector {
		return rule.Fails("%s does not show its lanes.", x).At(x.Node.At())
	}
	for i, lane := range x.Node.Operands {
		if !lane.Type().IsInteger() || lane.Int() == nil && !lane.IsUndef() {
			return rule.Fails("Lane %d of %s is %s, which is no integer constant.", i, x, lane).At(x.Node.At())
		}
	}
	return rule.Holds("Each lane of %s is an integer constant or undefined.", x).At(x.Node.At())
}

// allOnes looks only at the bits that fit a lane: after type legalisation the operands may be wider.
func allOnes(x dag.Value) bool {
	found := false
	for _, lane := range x.Node.Operands {
		if value := lane.Int(); value != nil {
			found = known.Constant(value, x.Type().Bits()).Zero.Sign() == 0
			if !found {
				return false
			}
		}
	}
	return found
}
