package x86

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/integer"
)

// horizontalOps are the instructions that combine neighbouring elements, or that treat odd and even ones differently.
func horizontalOps() table {
	t := byType{
		"PHADD":  horizontalInteger(machine.Add),
		"PHSUB":  horizontalInteger(machine.Sub),
		"PHADDS": horizontalInteger(machine.Lift(saturating(integer.Wide.Add, true))),
		"PHSUBS": horizontalInteger(machine.Lift(saturating(integer.Wide.Sub, true))),
		"PSIGN":  elementwise(machine.Lift(applySign), false),
	}.table()
	for letters, e := range map[string]elementType{"PS": singles, "PD": doubles} {
		t["HADD"+letters] = horizontalFloat(e, (*float.Env).Add)
		t["HSUB"+letters] = horizontalFloat(e, (*float.Env).Sub)
		t["ADDSUB"+letters] = alternating(e, twoSources((*float.Env).Sub), twoSources((*float.Env).Add))
		for _, order := range []string{"132", "213", "231"} {
			t["FMADDSUB"+order+letters] = alternating(e, fused(order, false, true), fused(order, false, false))
			t["FMSUBADD"+order+letters] = alternating(e, fused(order, false, false), fused(order, false, true))
		}
	}
	return t
}

// neighbours gives the pair that element i of a horizontal operation is made from. In each block, the
// lower half of the result comes from the first source and the upper half from the second.
func neighbours(a, b machine.Vector, i int) (even, odd machine.Lane) {
	perBlock := blockBits / a.Width
	block, within := i-i%perBlock, i%perBlock
	source := a
	if within >= perBlock/2 {
		source = b
	}
	first := block + 2*within%perBlock
	return source.Lanes[first], source.Lanes[first+1]
}

func horizontalInteger(op machine.Op) func(*instr, elementType) {
	return func(in *instr, e elementType) {
		a, b := in.pair(e.use, e.width, in.lanes(e.width), false)
		in.fill(e.use, e.width, func(i int) machine.Lane {
			even, odd := neighbours(a, b, i)
			return op(even, odd, e.width)
		})
	}
}

func horizontalFloat(e elementType, op func(*float.Env, float.Format, uint64, uint64) uint64) func(*instr) {
	return withMXCSR(func(in *instr, u *fpu) {
		a, b := in.pair(e.use, e.width, in.lanes(e.width), false)
		in.fill(e.use, e.width, func(i int) machine.Lane {
			even, odd := neighbours(a, b, i)
			return u.apply(i, func(env *float.Env) uint64 { return op(env, e.format(), even.Bits, odd.Bits) }, even, odd)
		})
	})
}

// alternating applies one operation to the even elements, and another to the odd ones.
func alternating(e elementType, even, odd floatOp) func(*instr) {
	return withMXCSR(func(in *instr, u *fpu) {
		lanes := in.lanes(e.width)
		byParity := [2]func(int) machine.Lane{even.bind(u, e, lanes), odd.bind(u, e, lanes)}
		in.fill(e.use, e.width, func(i int) machine.Lane { return byParity[i%2](i) })
	})
}

// applySign is a, -a or 0, as b is positive, negative or zero.
func applySign(a, b uint64, width int) uint64 {
	switch sign := integer.Signed(b, width); {
	case sign < 0:
		return -a & integer.Ones(width)
	case sign == 0:
		return 0
	}
	return a
}
