package rvv

import (
	"fmt"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
)

var (
	vlRecognised = &rule.Guard{ID: "vl-recognised", Kind: rule.Limitation,
		Needs:     "The VL is a constant, or VLENB shifted at most once.",
		Why:       "LLVM evaluates no other arithmetic here.",
		Otherwise: "The VL of {} is neither a constant nor a shifted VLENB, so LLVM cannot tell whether it is VLMAX."}
	vlenExact = &rule.Guard{ID: "vlen-exact", Kind: rule.Correctness,
		Needs: "For a constant VL, the length of a vector register is known exactly.",
		Why:   "A machine with longer registers would compute lanes that were tail."}
	vlEqualsVLMax = &rule.Guard{ID: "vl-is-vlmax", Kind: rule.Correctness,
		Needs: "The VL equals the number of lanes in the register group.",
		Why:   "The instruction would work on another number of lanes."}
)

var vlToVLMax = peephole{
	Rule: &rule.Rule{
		ID:        "rvv.vl-to-vlmax",
		Models:    "RISCVVectorPeephole::convertToVLMAX",
		Summary:   "Spells a VL that covers the whole register group as VLMAX.",
		Candidate: "every vector instruction whose VL is not VLMAX already",
		Effect:    "The VL operand becomes -1.",
		Guards:    []*rule.Guard{vlRecognised, vlenExact, vlEqualsVLMax},
	},
	looksAt: instr.hasVL,
	attempts: func(in instr, try try) {
		if !in.vl().IsImm(mir.VLMax) {
			once(raiseVL)(in, try)
		}
	},
}

func raiseVL(try *rule.Attempt, in instr) {
	n, isConstant := vector.Constant(in.vl())
	eighths, fromVLENB := multipleOfVLENB(in.vl().Reg)
	if !try.Relevant(vlRecognised, isConstant || fromVLENB) {
		return
	}
	if isConstant {
		try.Require(vlenExact, exactVLEN(in))
		try.Require(vlEqualsVLMax, constantIsVLMax(in, n))
	} else if fromVLENB { // neither, if a waiver let it through
		try.Require(vlEqualsVLMax, multipleIsVLMax(in, eighths))
	}
	if !try.Unopposed() && isConstant {
		try.Routine() // fixed-length code has one of these on every line
	}
	try.Apply(fmt.Sprintf("The VL of %s (%s) is every lane, and becomes VLMAX.", in, vector.LengthName(in.vl())), func() {
		in.Set(in.vector().VL, mir.Imm(mir.VLMax))
	})
}

// multipleOfVLENB is r in eighths of VLENB.
func multipleOfVLENB(r *mir.Register) (eighths uint64, ok bool) {
	eighths = 8
	def := r.Def()
	if def != nil && len(def.Operands) > 2 && (def.Opcode == "SLLI" || def.Opcode == "SRLI") {
		if shift := uint64(def.Operands[2].Imm); def.Opcode == "SLLI" {
			eighths <<= shift
		} else {
			eighths >>= shift
		}
		def = def.Operands[1].Reg.Def()
	}
	return eighths, def != nil && def.Opcode == "PseudoReadVLENB"
}

// eighthsOfLanes is eight times the lanes of the instruction's register group, if a register has that many bits.
func (in instr) eighthsOfLanes(bits int) int64 {
	const narrowest = 3 // a mask operation counts as 8-bit
	sew := in.sew()
	if sew <= 0 {
		sew = narrowest
	}
	return int64(bits) << (in.vector().LMUL + 3) >> sew
}

func (in instr) shape() string {
	return mir.ElementName(in.sew()) + " " + mir.GroupName(in.vector().LMUL)
}

func exactVLEN(in instr) rule.Finding {
	s := in.Block.Function.Subtarget
	if s.MinVLEN == s.MaxVLEN {
		return rule.Holds("VLEN is exactly %d.", s.MinVLEN)
	}
	return rule.Fails("VLEN may be anything from %d to %d, so no constant such as %s is VLMAX everywhere.",
		s.MinVLEN, s.MaxVLEN, vector.LengthName(in.vl())).
		Try("if the code only runs at VLEN %d, say so with clang's -mrvv-vector-bits=zvl, or llc's -riscv-v-vector-bits-max=%[1]d.",
			s.MinVLEN)
}

func constantIsVLMax(in instr, n int64) rule.Finding {
	vlen := in.Block.Function.Subtarget.MinVLEN
	lanes := in.eighthsOfLanes(vlen)
	if lanes == 8*n {
		return rule.Holds("At VLEN %d, %s has %d lanes.", vlen, in.shape(), n)
	}
	return rule.Fails("At VLEN %d, %s has %g lanes, and the VL is %d.", vlen, in.shape(), float64(lanes)/8, n)
}

func multipleIsVLMax(in instr, eighths uint64) rule.Finding {
	lanes, def := uint64(in.eighthsOfLanes(8)), in.vl().Reg.Def()
	if lanes == eighths {
		return rule.Holds("%s is %g × VLENB, the lanes of %s.", in.vl(), float64(lanes)/8, in.shape()).At(def.Key)
	}
	return rule.Fails("%s is %g × VLENB, but %s has %g × VLENB lanes.", in.vl(), float64(eighths)/8, in.shape(), float64(lanes)/8).
		At(def.Key)
}
