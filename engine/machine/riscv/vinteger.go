package riscv

import (
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

func integerOps() vectorTable {
	t := vectorTable{
		"VRSUB": elementwise(func(a, b machine.Lane, width int) machine.Lane { return sub(b, a, width) }, machine.Integer),
		"VBREV": eachElement(integer.ReverseBits), "VREV8": eachElement(integer.ReverseBytes),

		"VWADD": widening(add, signed, signed), "VWADDU": widening(add, unsigned, unsigned),
		"VWSUB": widening(sub, signed, signed), "VWSUBU": widening(sub, unsigned, unsigned),
		"VWMUL": widening(mul, signed, signed), "VWMULU": widening(mul, unsigned, unsigned),
		"VWMULSU": widening(mul, signed, unsigned), "VWSLL": widening(sll, unsigned, unsigned),
		"VNSRL": narrowing(srl), "VNSRA": narrowing(sra),

		"VMACC": multiplyAdd(add, accumulates), "VNMSAC": multiplyAdd(sub, accumulates),
		"VMADD": multiplyAdd(add, multiplies), "VNMSUB": multiplyAdd(sub, multiplies),
		"VWMACC": wideMultiplyAdd(signed, signed), "VWMACCU": wideMultiplyAdd(unsigned, unsigned),
		"VWMACCSU": wideMultiplyAdd(signed, unsigned), "VWMACCUS": wideMultiplyAdd(unsigned, signed),

		"VADC": withCarry(integer.Wide.Add, false), "VMADC": withCarry(integer.Wide.Add, true),
		"VSBC": withCarry(integer.Wide.Sub, false), "VMSBC": withCarry(integer.Wide.Sub, true),

		"VMSEQ": comparison(machine.Equal), "VMSNE": comparison(machine.Unequal),
		"VMSLT": comparison(machine.Lift(integer.LtS)), "VMSLTU": comparison(machine.Lift(integer.LtU)),
		"VMSLE": comparison(machine.Lift(integer.LeS)), "VMSLEU": comparison(machine.Lift(integer.LeU)),
		"VMSGT": comparison(machine.Lift(integer.Swapped(integer.LtS))), "VMSGTU": comparison(machine.Lift(integer.Swapped(integer.LtU))),
	}
	for name, op := range sharedOps() {
		t["V"+name] = elementwise(op, machine.Integer)
	}
	for _, name := range []string{"SLL", "SRL", "SRA"} {
		t["V"+name] = elementwise(sharedOps()[name], machine.Index)
	}
	for name, op := range sharedUnaryOps() {
		t["V"+name] = eachElement(op)
	}
	for form, factor := range map[string]int{"VF2": 2, "VF4": 4, "VF8": 8} {
		t["VSEXT_"+form] = extending(signed, factor)
		t["VZEXT_"+form] = extending(unsigned, factor)
	}
	return t
}

func elementwise(op machine.Op, second machine.Use) func(*vector) {
	return func(v *vector) {
		a, b := v.source(0, machine.Integer, v.sew), v.source(1, second, v.sew)
		v.fill(machine.Integer, v.sew, func(i int) machine.Lane { return op(a.Lanes[i], b.Lanes[i], v.sew) })
	}
}

func eachElement(op func(uint64, int) uint64) func(*vector) {
	return func(v *vector) {
		a := v.source(0, machine.Integer, v.sew)
		v.fill(machine.Integer, v.sew, func(i int) machine.Lane { return machine.Derive(op(a.Lanes[i].Bits, v.sew), a.Lanes[i]) })
	}
}

func comparison(holds machine.Op) func(*vector) {
	return func(v *vector) {
		a, b := v.source(0, machine.Integer, v.sew), v.source(1, machine.Integer, v.sew)
		v.fill(machine.Mask, 1, func(i int) machine.Lane { return holds(a.Lanes[i], b.Lanes[i], v.sew) })
	}
}

// firstWidth is the width of the first source, which in a W form is twice SEW.
func (v *vector) firstWidth() int {
	if strings.HasPrefix(v.form, "W") {
		return 2 * v.sew
	}
	return v.sew
}

func widening(op machine.Op, first, second extension) func(*vector) {
	return func(v *vector) {
		a := v.source(0, machine.Integer, v.firstWidth())
		b := v.source(1, machine.Integer, v.sew)
		wide := 2 * v.sew
		v.fill(machine.Integer, wide, func(i int) machine.Lane {
			return op(first(a.Lanes[i], a.Width, wide), second(b.Lanes[i], v.sew, wide), wide)
		})
	}
}

func narrowing(op machine.Op) func(*vector) {
	return func(v *vector) {
		a, b := v.source(0, machine.Integer, 2*v.sew), v.source(1, machine.Index, v.sew)
		v.fill(machine.Integer, v.sew, func(i int) machine.Lane { return op(a.Lanes[i], b.Lanes[i], a.Width).Field(0, v.sew) })
	}
}

func extending(by extension, factor int) func(*vector) {
	return func(v *vector) {
		a := v.source(0, machine.Integer, v.sew/factor)
		v.fill(machine.Integer, v.sew, func(i int) machine.Lane { return by(a.Lanes[i], a.Width, v.sew) })
	}
}

// destinationRole is what a multiply-add does with the old contents of its destination.
type destinationRole bool

const (
	accumulates destinationRole = true
	multiplies  destinationRole = false
)

// terms returns the factors and the addend of a multiply-add whose destination has the given width.
func (v *vector) terms(role destinationRole, use machine.Use, width int) (a, b, addend machine.Vector) {
	old := v.passthru(use, v.legal(width), v.vlmax)
	a, b = v.source(0, use, v.sew), v.source(1, use, v.sew)
	if role == accumulates {
		return a, b, old
	}
	return a, old, b
}

func multiplyAdd(op machine.Op, role destinationRole) func(*vector) {
	return func(v *vector) {
		a, b, addend := v.terms(role, machine.Integer, v.sew)
		v.fill(machine.Integer, v.sew, func(i int) machine.Lane { return op(addend.Lanes[i], mul(a.Lanes[i], b.Lanes[i], v.sew), v.sew) })
	}
}

func wideMultiplyAdd(first, second extension) func(*vector) {
	return func(v *vector) {
		wide := 2 * v.sew
		a, b, addend := v.terms(accumulates, machine.Integer, wide)
		v.fill(machine.Integer, wide, func(i int) machine.Lane {
			return add(addend.Lanes[i], mul(first(a.Lanes[i], v.sew, wide), second(b.Lanes[i], v.sew, wide), wide), wide)
		})
	}
}

// withCarry adds or subtracts with the mask as the carry, and writes either the sum or the carry out of it.
func withCarry(op func(x, y integer.Wide) integer.Wide, carryOut bool) func(*vector) {
	return func(v *vector) {
		a, b := v.source(0, machine.Integer, v.sew), v.source(1, machine.Integer, v.sew)
		use, low, width := machine.Integer, 0, v.sew
		if carryOut {
			use, low, width = machine.Mask, v.sew, 1
		}
		v.fill(use, width, func(i int) machine.Lane {
			var carry machine.Lane
			if v.facts.Mask >= 0 {
				carry = v.mask.Lanes[i]
			}
			exact := op(op(integer.U(a.Lanes[i].Bits), integer.U(b.Lanes[i].Bits)), integer.U(carry.Bits))
			return machine.Derive(exact.Shr(low).Wrap(width), a.Lanes[i], b.Lanes[i], carry)
		})
	}
}
