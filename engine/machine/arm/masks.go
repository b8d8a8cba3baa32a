package arm

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

func predicateRows() rows {
	return rows{
		"VPST":      (*step).openBlock,
		"VCMP{,.f}": func(x *step) { x.Write(0, machine.Mask, x.compareLanes(0)) },
		"VPT{,.f}":  compareAndOpen,
		"VCTP":      countLanes,
		"VPNOT":     func(x *step) { x.Write(0, machine.Mask, x.confine(inverse(x.Read(x.source(0), predicateShape)))) },
		"VPSEL":     selectBytes,
	}
}

// confine spreads a bit for each element over its bytes, and clears those that the instruction does not work on.
func (x *step) confine(bits machine.Vector) machine.Vector {
	return machine.Build(1, vectorBytes, func(i int) machine.Lane {
		return machine.And(bits.Lane(i*len(bits.Lanes)/vectorBytes), x.enabled(i), 1).WithRole(x.role(i, 8))
	})
}

// compareLanes takes two operands and a condition from the nth source on.
func (x *step) compareLanes(n int) machine.Vector {
	a := x.lanes(n, x.width)
	b := x.lanes(n+1, x.width)
	code := x.Imm(x.source(n + 2))
	return x.confine(machine.Build(1, len(a.Lanes), func(i int) machine.Lane {
		if x.kind == "f" {
			return holds(code, x.compareFloats(x.active(i, x.width), a.Lane(i), b.Lane(i), true))
		}
		_, flags := addWithCarry(a.Lane(i), machine.Not(b.Lane(i), x.width), one, x.width)
		return holds(code, flags)
	}))
}

func compareAndOpen(x *step) {
	x.readTail()
	x.Set("$vpr", machine.Mask, x.compareLanes(1))
	x.openBlock()
}

func countLanes(x *step) {
	count := x.counter(0)
	x.Write(0, machine.Mask, x.confine(machine.Build(1, vectorBits/x.width, func(i int) machine.Lane {
		return machine.Apply(integer.LtU, machine.Of(uint64(i)), count, wordBits)
	})))
}

func selectBytes(x *step) {
	a := x.lanes(0, x.width)
	b := x.lanes(1, x.width)
	chooser := x.Read(x.source(3), predicateShape)
	x.merge(0, machine.Build(x.width, len(a.Lanes), func(i int) machine.Lane {
		return mixBytes(a.Lane(i), b.Lane(i), x.width, func(n int) machine.Lane { return chooser.Lane(i*x.width/8 + n) })
	}))
}
