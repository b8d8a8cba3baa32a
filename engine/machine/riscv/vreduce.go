package riscv

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
)

func reductions() vectorTable {
	t := vectorTable{
		"VREDSUM": integerReduction(add, signed, 1), "VWREDSUM": integerReduction(add, signed, 2),
		"VWREDSUMU": integerReduction(add, unsigned, 2),
		"VFREDMIN":  floatReduction(sharedFloatOps()["FMIN"], 1), "VFREDMAX": floatReduction(sharedFloatOps()["FMAX"], 1),
	}
	for _, name := range []string{"AND", "OR", "XOR", "MIN", "MINU", "MAX", "MAXU"} {
		t["VRED"+name] = integerReduction(sharedOps()[name], signed, 1)
	}
	// An unordered sum may add in any order, so also in this one.
	for _, name := range []string{"REDOSUM", "REDUSUM"} {
		t["VF"+name] = floatReduction((*float.Env).Add, 1)
		t["VFW"+name] = floatReduction((*float.Env).Add, 2)
	}
	return t
}

func integerReduction(op machine.Op, by extension, factor int) func(*vector) {
	return func(v *vector) {
		a, width := v.source(0, machine.Integer, v.sew), factor*v.sew
		v.reduce(machine.Integer, width, func(total machine.Lane,
			i int) machine.Lane {
			return op(total, by(a.Lanes[i], v.sew, width), width)
		})
	}
}

func floatReduction(op floatOp, factor int) func(*vector) {
	return func(v *vector) {
		width := factor * v.sew
		a, f := v.floats(0, v.sew), v.format(width)
		v.reduce(machine.Float, width, func(total machine.Lane, i int) machine.Lane {
			return v.fpu.binary(op, f, total, v.widened(a, i, width))
		})
	}
}

// reduce folds the active elements into element 0 of the second source.
func (v *vector) reduce(use machine.Use, width int, fold func(total machine.Lane, i int) machine.Lane) {
	total := v.Scalar(v.sources[1], use, v.legal(width))
	v.writeFirst(use, width, func() machine.Lane {
		for i := range v.vl {
			v.enabled = v.active(i)
			if v.enabled != machine.Of(0) {
				total = machine.Select(v.enabled, fold(total, i), total, width)
			}
		}
		return total
	})
}

// writeFirst writes element 0, and takes all others for the tail.
func (v *vector) writeFirst(use machine.Use, width int, element func() machine.Lane) {
	v.write(result{use: use, width: width, end: 1, unmasked: true, element: func(_, _ int) machine.Lane { return element() }})
}
