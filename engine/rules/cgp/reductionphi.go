package cgp

import (
	"fmt"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/ir/facts"
	"foldstep/engine/rule"
)

var reductionPhi = irRule{
	Rule: &rule.Rule{
		ID:        "cgp.reduction-phi",
		Models:    "RISCVCodeGenPrepare::visitIntrinsicInst",
		Summary:   "Carries a reduction's running result in lane 0 of a vector, where the hardware keeps it, and saves two moves a turn.",
		Candidate: "every call of llvm.vector.reduce.fadd or of an llvm.vp.reduce intrinsic",
		Effect:    "A vector phi replaces the scalar one. Each input is inserted into lane 0, and the start value is extracted from it.",
		Guards:    []*rule.Guard{startIsPhi, reductionPhiOneUse, reductionLoopsBack},
	},
	looksAt: func(in *ir.Instr) bool {
		name := in.Intrinsic()
		return in.Op == ir.Call && (name == "vector.reduce.fadd" || strings.HasPrefix(name, "vp.reduce."))
	},
	decide: decideReductionPhi,
}

var (
	startIsPhi = &rule.Guard{ID: "start-is-phi", Kind: rule.Profitability,
		Needs:     "The start value is a phi.",
		Why:       "Otherwise no result is carried from one turn of a loop to the next.",
		Otherwise: "The start value of {} is no phi, so no result is carried round a loop."}
	reductionPhiOneUse = &rule.Guard{ID: "phi-one-use", Kind: rule.Correctness,
		Needs: "The reduction has the only use of the phi.",
		Why:   "The scalar phi is erased, and another reader would be left with nothing."}
	reductionLoopsBack = &rule.Guard{ID: "phi-loops-back", Kind: rule.Profitability,
		Needs: "The reduction's result is an entry of the phi.",
		Why:   "A result that is worked on before it comes back has to visit a scalar register anyway."}
)

func decideReductionPhi(try *rule.Attempt, c *candidate) {
	phi := ir.As(c.Operand(0), ir.Phi)
	check := prefilter{try, c.Name, phi != nil}
	isPhi := func() rule.Finding { return rule.Holds("The start value %s is a phi.", phi).At(phi.Key) }
	if !check.need(startIsPhi, phi != nil, isPhi) {
		return
	}
	try.Require(reductionPhiOneUse, withHint(soleUse(phi, c.Instr), "let the other reader use %s, the result of the reduction.", c))
	try.Require(reductionLoopsBack, returnsTo(phi, c.Instr))
	if fault := whyInvalid(phi); fault != "" && try.Unopposed() {
		try.Note("This is a defect in " + rule.Release + ", which stops with a broken module: " + fault)
	}
	try.Apply(fmt.Sprintf("%s now goes round the loop in lane 0 of a vector, so %s need not move to a scalar register and back.", phi, c),
		func() { carryInVector(c.Instr, phi) })
}

func returnsTo(phi, call *ir.Instr) rule.Finding {
	finding := rule.Fails("No entry of %s is %s, so the result does not go round the loop.", phi, call).At(phi.Key)
	for i, entry := range phi.Operands {
		if entry.Value == call {
			return rule.Holds("%s comes back to %s from %s.", call, phi, phi.Target(i)).At(phi.Key)
		}
		if between, ok := entry.Value.(*ir.Instr); ok && reads(between, call) {
			finding = rule.Fails("%s does not come back to %s as it is: it goes through %s, %s.",
				call, phi, mention(between), describe(between)).
				At(between.Key, phi.Key).Try("if the arithmetic allows it, apply %s to the vector or after the loop.", describe(between))
		}
	}
	return finding
}

func reads(user *ir.Instr, v ir.Value) bool {
	for _, operand := range user.Operands {
		if operand.Value == v {
			return true
		}
	}
	return false
}

// whyInvalid says why the rewrite of a phi gives IR that is not valid, if it does.
func whyInvalid(phi *ir.Instr) string {
	listed := map[*ir.Block]bool{}
	for i, from := range phi.Targets() {
		switch value := phi.Operand(i); {
		case value == from.Terminator():
			return fmt.Sprintf("%s is inserted into its lane above the %s that defines it.", value, from.Terminator().Op)
		case listed[from] && !ir.IsConstant(value):
			return fmt.Sprintf("%s %s lists %s twice, and the two entries get different values.", phi, facts.Where(phi), from)
		}
		listed[from] = true
	}
	return ""
}

func carryInVector(call, phi *ir.Instr) {
	t := call.Operand(1).Type()
	carried := ir.InsertBefore(phi).Phi(t, phi.Targets())
	for i, entry := range carried.Operands {
		entry.Set(ir.InsertBefore(phi.Target(i).Terminator()).IntoFirstLane(t, phi.Operand(i)))
	}
	call.Operands[0].Set(ir.InsertBefore(call).FirstLane(carried))
	phi.Erase()
}
