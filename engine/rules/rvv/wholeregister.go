package rvv

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

var transfersEveryLane = &rule.Guard{ID: "vl-is-vlmax", Kind: rule.Correctness,
	Needs:     "The VL is VLMAX.",
	Why:       "The tail would be transferred too, with the memory behind it.",
	Otherwise: "The VL of {} is not VLMAX, so it may not transfer the whole register."}

var wholeRegister = peephole{
	Rule: &rule.Rule{
		ID:        "rvv.whole-register",
		Models:    "RISCVVectorPeephole::convertToWholeRegister",
		Summary:   "Turns a load or store of every lane into a whole-register one, which needs no vsetvli.",
		Candidate: "every unmasked unit-stride load and store of one register or more",
		Effect:    "The opcode becomes vl<n>re<w>.v or vs<n>r.v, and loses its passthru, VL, SEW and policy.",
		Guards:    []*rule.Guard{transfersEveryLane},
	},
	looksAt:  func(in instr) bool { return wholeRegisterForm(in) != "" },
	attempts: once(transferWhole),
}

// wholeRegisterForm is empty if the opcode has none.
func wholeRegisterForm(in instr) string {
	v := in.vector()
	width := strings.TrimSuffix(v.Base[min(len("VLE"), len(v.Base)):], "_V")
	switch {
	case v.Mask >= 0 || v.LMUL < 0 || !slices.Contains([]string{"8", "16", "32", "64"}, width):
	case strings.HasPrefix(v.Base, "VLE"):
		return fmt.Sprintf("VL%dRE%s_V", 1<<v.LMUL, width)
	case strings.HasPrefix(v.Base, "VSE"):
		return fmt.Sprintf("VS%dR_V", 1<<v.LMUL)
	}
	return ""
}

func transferWhole(try *rule.Attempt, in instr) {
	if !try.Relevant(transfersEveryLane, in.vl().IsImm(mir.VLMax)) {
		return
	}
	opcode := wholeRegisterForm(in)
	try.Apply(fmt.Sprintf("%s covers every lane, so it becomes %s, which needs no VL or SEW.",
		vector.Capitalize(in.String()), opcode), func() {
		in.Edit(func() {
			in.Operands = slices.Delete(in.Operands, in.vector().VL, len(in.Desc.Operands))
			in.Opcode = opcode
			if at := passthruAt(in.Desc); at >= 0 {
				in.Operands = slices.Delete(in.Operands, at, at+1)
			}
		})
	})
}
