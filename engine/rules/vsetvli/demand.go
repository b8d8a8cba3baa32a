package vsetvli

import (
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/mir"
	"foldstep/engine/rules/vector"
)

// A field is a part of the state that an instruction can demand.
type field int

const (
	avlField field = iota
	sewField
	lmulField
	ratioField
	tailField
	maskField
	fieldCount
)

// of is the field's value in a vtype.
func (f field) of(t mir.VType) int {
	return [fieldCount]int{0, t.SEW, t.LMUL, t.Ratio(), int(t.Policy & mir.TailAgnostic), int(t.Policy & mir.MaskAgnostic)}[f]
}

// A strictness is which values of a field will do for an instruction.
type strictness uint8

const (
	anything strictness = iota
	exactly
	notZero      // of the AVL
	atLeast      // of SEW
	atLeastBut64 // of SEW, for floats where there are no doubles
	oneRegister  // of LMUL
)

// A demand is what one instruction needs of the state.
type demand struct {
	in     *mir.Instr
	own    mir.VType // what it would choose for itself
	fields [fieldCount]strictness
}

// accepts reports whether a vtype's field will do.
func (d demand) accepts(f field, t mir.VType) bool {
	switch d.fields[f] {
	case exactly:
		return f.of(t) == f.of(d.own)
	case atLeast:
		return t.SEW >= d.own.SEW
	case atLeastBut64:
		return t.SEW >= d.own.SEW && t.SEW < 6
	case oneRegister:
		return t.LMUL <= 0 || t.LMUL == d.own.LMUL
	}
	return true
}

// ownWidth matches the loads and stores whose opcode has the element width, and which LLVM knows to need only the ratio.
var ownWidth = lazy.Regexp(`^V[LS]S?E\d+_V$`)

// demandOf is false for an instruction that does not look at the state.
func demandOf(in *mir.Instr) (demand, bool) {
	d, v := demand{in: in}, vector.Desc(in)
	if v == nil || v.SEW < 0 || in.OperandMismatch() != "" {
		d.own = mir.VType{SEW: 3, Policy: mir.TailAgnostic | mir.MaskAgnostic}
		if in.Reads(in.Block.Function.Register("$vl")) {
			d.fields[avlField] = exactly
		}
		// A copy of whole registers needs any valid vtype.
		return d, (d.fields[avlField] == exactly || in.Reads(in.Block.Function.Register("$vtype"))) && !forgets(in)
	}
	fresh, sew := v.Passthru < 0 || in.Operands[v.Passthru].Reg == nil || in.Operands[v.Passthru].Is(mir.Undef), int(in.Operands[v.SEW].Imm)
	d.own = mir.VType{SEW: max(sew, 3), LMUL: v.LMUL, Policy: policyOf(in, fresh)}
	d.fields = [fieldCount]strictness{exactly, exactly, exactly, exactly, exactly, exactly}
	free := func(fields ...field) {
		for _, f := range fields {
			d.fields[f] = anything
		}
	}
	if !v.UsesMaskPolicy {
		free(maskField)
	}
	if in.Desc.Results == 0 {
		free(tailField)
	}
	if sew == 0 || ownWidth().MatchString(v.Base) {
		free(sewField, lmulField)
	}
	if v.VL < 0 || in.Operands[v.VL].Is(mir.Undef) {
		free(avlField)
	}
	sub := in.Block.Function.Subtarget
	wider := atLeast // writing lane 0 of a wider element also writes that of a narrower one
	if strings.HasPrefix(v.Base, "VF") && !sub.Has("zve64d") {
		wider = atLeastBut64
	}
	// If only lane 0 matters, and more lanes take no longer, any VL above 0 will do.
	laneZero := v.VL >= 0 && in.Operands[v.VL].IsImm(1) && fresh && !sub.Has("vl-dependent-latency")
	switch v.Base {
	case "VMV_X_S", "VFMV_F_S":
		free(lmulField, ratioField, tailField)
	case "RI_VEXTRACT":
		free(tailField)
	case "VMV_S_X", "VFMV_S_F":
		free(lmulField, ratioField)
		d.fields[avlField] = notZero
		if fresh {
			d.fields[sewField], d.fields[tailField] = wider, anything
		}
	case "VSLIDEUP_VX", "VSLIDEUP_VI", "VSLIDEDOWN_VX", "VSLIDEDOWN_VI":
		if laneZero {
			d.fields[avlField], d.fields[lmulField], d.fields[tailField] = notZero, oneRegister, anything
		}
	case "VMV_V_I", "VMV_V_X", "VFMV_V_F":
		if laneZero {
			d.fields = [fieldCount]strictness{avlField: notZero, sewField: wider, lmulField: oneRegister}
		}
	}
	return d, true
}

// policyOf is the policy that an instruction runs under. With no passthru there is nothing to leave undisturbed.
func policyOf(in *mir.Instr, fresh bool) (policy int64) {
	switch v := in.Desc.Vector; {
	case fresh:
		return mir.TailAgnostic | mir.MaskAgnostic
	case v.Policy >= 0:
		policy = in.Operands[v.Policy].Imm
	}
	if !in.Desc.Vector.UsesMaskPolicy {
		policy |= mir.MaskAgnostic
	}
	return policy
}

// demandsAfter lists the demands of the instructions that run under a setting, nearest first.
// Beyond a "vsetvli zero, zero" only its VL is still in force.
func demandsAfter(s setting) (demands []demand) {
	walkOn(s.Instr, false, func(in *mir.Instr, onlyVL *bool) bool {
		if later, ok := asSetting(in); ok {
			*onlyVL = true
			return later.keepsVL()
		}
		if d, ok := demandOf(in); ok {
			if *onlyVL {
				d.fields = [fieldCount]strictness{avlField: d.fields[avlField], ratioField: d.fields[ratioField]}
			}
			if !*onlyVL || d.fields != [fieldCount]strictness{} {
				demands = append(demands, d)
			}
		}
		return !forgets(in)
	})
	return demands
}
