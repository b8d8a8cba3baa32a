package riscv

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

func maskOps() vectorTable {
	t := vectorTable{
		"VMSET":   func(v *vector) { v.fill(machine.Mask, 1, func(int) machine.Lane { return machine.Of(1) }) },
		"VMCLR":   func(v *vector) { v.fill(machine.Mask, 1, func(int) machine.Lane { return machine.Of(0) }) },
		"VCPOP_M": countSet, "VFIRST": findFirst, "VIOTA": countBefore,
		"VID": func(v *vector) {
			v.fill(machine.Integer, v.sew, func(i int) machine.Lane { return machine.Of(uint64(i) & integer.Ones(v.sew)) })
		},
		"VMSBF": aroundFirst(machine.Inverted(machine.Or)),
		"VMSIF": aroundFirst(func(_, seen machine.Lane, _ int) machine.Lane { return machine.Not(seen, 1) }),
		"VMSOF": aroundFirst(withSecondInverted(machine.And)),
	}
	for name, op := range map[string]machine.Op{
		"VMAND": machine.And, "VMNAND": machine.Inverted(machine.And), "VMANDN": withSecondInverted(machine.And),
		"VMOR": machine.Or, "VMNOR": machine.Inverted(machine.Or), "VMORN": withSecondInverted(machine.Or),
		"VMXOR": machine.Xor, "VMXNOR": machine.Inverted(machine.Xor),
	} {
		t[name] = maskLogic(op)
	}
	return t
}

func maskLogic(op machine.Op) func(*vector) {
	return func(v *vector) {
		a, b := v.source(0, machine.Mask, 1), v.source(1, machine.Mask, 1)
		// LLVM sets and clears a mask by combining an undefined register with itself.
		if first, second := v.Operand(v.sources[0]), v.Operand(v.sources[1]); first.Same(second) {
			if zero, one := machine.Of(0), machine.Of(1); op(zero, zero, 1) == op(one, one, 1) {
				a = machine.Splat(1, v.vlmax, zero)
				b = a
			}
		}
		v.fill(machine.Mask, 1, func(i int) machine.Lane { return op(a.Lanes[i], b.Lanes[i], 1) })
	}
}

// activeBits is the body of the source mask, with the elements that are switched off cleared.
func (v *vector) activeBits() []machine.Lane {
	source := v.source(0, machine.Mask, 1)
	return machine.Build(1, v.vl, func(i int) machine.Lane { return machine.And(source.Lanes[i], v.active(i), 1) }).Lanes
}

func countSet(v *vector) {
	var count machine.Lane
	for _, bit := range v.activeBits() {
		count = add(count, bit, v.XLEN)
	}
	v.setX(machine.Integer, count, v.XLEN)
}

func findFirst(v *vector) {
	bits, first := v.activeBits(), machine.Of(integer.Ones(v.XLEN))
	for i := len(bits) - 1; i >= 0; i-- {
		first = machine.Select(bits[i], machine.Of(uint64(i)), first, v.XLEN)
	}
	v.setX(machine.Integer, first, v.XLEN)
}

func countBefore(v *vector) {
	bits := v.activeBits()
	var count machine.Lane
	v.fill(machine.Integer, v.sew, func(i int) machine.Lane {
		before := count
		count = add(count, bits[i], v.sew)
		return before
	})
}

// aroundFirst makes each element from the source's bit, and whether an earlier one was set.
func aroundFirst(op machine.Op) func(*vector) {
	return func(v *vector) {
		bits := v.activeBits()
		var seen machine.Lane
		v.fill(machine.Mask, 1, func(i int) machine.Lane {
			element := op(bits[i], seen, 1)
			seen = machine.Or(seen, bits[i], 1)
			return element
		})
	}
}
