package riscv

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// fixedPoint is an operation that is worked out exactly, shifted right with rounding, and then saturated or cut.
type fixedPoint struct {
	combine   func(a, b integer.Wide) integer.Wide // nil for a shift, whose second operand is the amount
	drop      func(sew int) int                    // how far combine's result is shifted; nil for not at all
	saturates bool
}

func fixedPointOps() vectorTable {
	halve := func(int) int { return 1 }
	fraction := fixedPoint{combine: integer.Wide.Mul, drop: func(sew int) int { return sew - 1 }, saturates: true}
	t := vectorTable{"VSMUL": fraction.on(true), "VSSRA": fixedPoint{}.on(true), "VSSRL": fixedPoint{}.on(false)}
	for name, op := range map[string]fixedPoint{
		"VSADD":  {combine: integer.Wide.Add, saturates: true},
		"VSSUB":  {combine: integer.Wide.Sub, saturates: true},
		"VAADD":  {combine: integer.Wide.Add, drop: halve},
		"VASUB":  {combine: integer.Wide.Sub, drop: halve},
		"VNCLIP": {saturates: true},
	} {
		t[name] = op.on(true)
		t[name+"U"] = op.on(false)
	}
	return t
}

func (op fixedPoint) on(signed bool) func(*vector) {
	second := machine.Integer
	if op.combine == nil {
		second = machine.Index
	}
	return func(v *vector) {
		a := v.source(0, machine.Integer, v.firstWidth())
		b := v.source(1, second, v.sew)
		mode := v.fixedRounding()
		v.fill(machine.Integer, v.sew, func(i int) machine.Lane {
			x, y := a.Lanes[i], b.Lanes[i]
			exact, drop := integer.Extend(x.Bits, a.Width, signed), 0
			if op.combine == nil {
				y = shiftAmount(y, a.Width)
				drop = int(y.Bits)
			} else {
				exact = op.combine(exact, integer.Extend(y.Bits, v.sew, signed))
			}
			if op.drop != nil {
				drop = op.drop(v.sew)
			}
			rounded := exact.Round(drop, integer.Rounding(mode.Bits))
			if !op.saturates {
				return machine.Derive(rounded.Wrap(v.sew), x, y, mode)
			}
			bits, saturated := rounded.Clamp(v.sew, signed)
			v.saturated = machine.AccumulateFlags(v.saturated, machine.Derive(integer.Bit(saturated), x, y, mode), v.enabled, 1)
			return machine.Derive(bits, x, y, mode)
		})
	}
}

func (v *vector) fixedRounding() machine.Lane {
	switch {
	case v.facts.Rounding < 0:
		return machine.Of(0)
	case v.follows(vxrm):
		return v.readCSR(fixedCSR)
	}
	return machine.Of(uint64(v.Imm(v.facts.Rounding)) & 3)
}
