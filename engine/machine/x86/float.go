package x86

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/integer"
)

// floatOp is an operation on the same element of the last few sources.
type floatOp struct {
	sources int
	apply   func(in *instr, e *float.Env, f float.Format, x []uint64) uint64
}

func twoSources(op func(e *float.Env, f float.Format, a, b uint64) uint64) floatOp {
	return floatOp{2, func(_ *instr, e *float.Env, f float.Format, x []uint64) uint64 { return op(e, f, x[0], x[1]) }}
}

func floatOps() table {
	minimum := twoSources(func(e *float.Env, f float.Format, a, b uint64) uint64 { return e.Min(f, float.OrSecond, a, b) })
	maximum := twoSources(func(e *float.Env, f float.Format, a, b uint64) uint64 { return e.Max(f, float.OrSecond, a, b) })
	ops := map[string]floatOp{
		"ADD": twoSources((*float.Env).Add), "SUB": twoSources((*float.Env).Sub), "MUL": twoSources((*float.Env).Mul),
		"DIV": twoSources((*float.Env).Div),
		"MIN": minimum, "MINC": minimum, "MAX": maximum, "MAXC": maximum, "ROUND": {1, round}, "RNDSCALE": {1, round},
		"SQRT": {1, func(_ *instr, e *float.Env, f float.Format, x []uint64) uint64 { return e.Sqrt(f, x[0]) }},
	}
	for _, order := range []string{"132", "213", "231"} {
		ops["FMADD"+order] = fused(order, false, false)
		ops["FMSUB"+order] = fused(order, false, true)
		ops["FNMADD"+order] = fused(order, true, false)
		ops["FNMSUB"+order] = fused(order, true, true)
	}
	t := table{"LDMXCSR": loadMXCSR, "VLDMXCSR": loadMXCSR, "STMXCSR": storeMXCSR, "VSTMXCSR": storeMXCSR}
	for letter, e := range map[string]elementType{"S": singles, "D": doubles} {
		for name, op := range ops {
			t[name+"P"+letter] = op.packed(e)
			t[name+"S"+letter] = op.scalar(e)
		}
		t["CMPP"+letter] = comparePacked(e)
		t["CMPS"+letter] = compareScalar(e)
		t["COMIS"+letter] = compareToFlags(e, (*float.Env).CompareSignaling)
		t["UCOMIS"+letter] = compareToFlags(e, (*float.Env).Compare)
	}
	return t
}

// bind reads the sources, and returns how to compute an element.
func (op floatOp) bind(u *fpu, e elementType, lanes int) func(i int) machine.Lane {
	sources := make([]machine.Vector, op.sources)
	for n := range sources {
		sources[n] = u.in.source(op.sources-n, e.use, e.width, lanes)
	}
	return func(i int) machine.Lane {
		inputs, bits := make([]machine.Lane, op.sources), make([]uint64, op.sources)
		for n, source := range sources {
			inputs[n] = source.Lanes[i]
			bits[n] = source.Lanes[i].Bits
		}
		return u.apply(i, func(env *float.Env) uint64 { return op.apply(u.in, env, e.format(), bits) }, inputs...)
	}
}

func (op floatOp) packed(e elementType) func(*instr) {
	return withMXCSR(func(in *instr, u *fpu) { in.fill(e.use, e.width, op.bind(u, e, in.lanes(e.width))) })
}

func (op floatOp) scalar(e elementType) func(*instr) {
	return withMXCSR(func(in *instr, u *fpu) {
		element := op.bind(u, e, 1)
		in.writeLowest(e.use, e.width, max(op.sources, secondLast), func() machine.Lane { return element(0) })
	})
}

// fused takes the factors and the addend from the digits of its name. Negating leaves a NaN as it is.
func fused(order string, negateProduct, negateAddend bool) floatOp {
	return floatOp{3, func(_ *instr, e *float.Env, f float.Format, x []uint64) uint64 {
		term := func(n int, negate bool) uint64 {
			bits := x[order[n]-'1']
			return bits ^ integer.Bit(negate && !f.IsNaN(bits))*f.SignBit()
		}
		return e.FMA(f, term(0, negateProduct), term(1, false), term(2, negateAddend))
	}}
}

func round(in *instr, e *float.Env, f float.Format, x []uint64) uint64 {
	const byMXCSR, quietly, fractionBits = 4, 8, 0xf0
	control := in.immediate()
	if control&fractionBits != 0 {
		in.Decline()
	}
	if control&byMXCSR == 0 {
		e.Mode = roundingModes[control&3]
	}
	e.DenormalWhenUsed = false
	if control&quietly != 0 {
		return e.RoundToIntegral(f, x[0])
	}
	return e.RoundToIntegralExact(f, x[0])
}

// comparison tests the predicate in the immediate: bits 0 and 1 pick a relation, bit 2 gives its opposite,
// bit 3 flips the answer for a NaN, and bit 4 flips whether a quiet NaN is invalid. Without VEX there are three bits.
var comparison = floatOp{2, func(in *instr, e *float.Env, f float.Format, x []uint64) uint64 {
	predicate := in.immediate()
	if !in.vex {
		predicate &= 7
	}
	holds := [...]float.Order{float.Equal, float.Less, float.Less | float.Equal, float.Unordered}[predicate&3]
	compare := e.Compare
	if (holds&float.Less != 0) != (predicate&16 != 0) {
		compare = e.CompareSignaling
	}
	if predicate&4 != 0 {
		holds = ^holds
	}
	if predicate&8 != 0 {
		holds ^= float.Unordered
	}
	return integer.Bit(compare(f, x[0], x[1])&holds != 0)
}}

func comparePacked(e elementType) func(*instr) {
	return withMXCSR(func(in *instr, u *fpu) {
		in.writeTests(e.width, in.lanes(e.width), comparison.bind(u, e, in.lanes(e.width)))
	})
}

func compareScalar(e elementType) func(*instr) {
	return withMXCSR(func(in *instr, u *fpu) {
		if holds := comparison.bind(u, e, 1); isMask(in.resultClass()) {
			in.writeTests(e.width, 1, holds)
		} else {
			in.writeLowest(machine.Integer, e.width, secondLast, func() machine.Lane { return holds(0).SignExtend(1, e.width) })
		}
	})
}

func compareToFlags(e elementType, compare func(*float.Env, float.Format, uint64, uint64) float.Order) func(*instr) {
	ordering := twoSources(func(env *float.Env, f float.Format, a, b uint64) uint64 { return uint64(compare(env, f, a, b)) })
	return withMXCSR(func(in *instr, u *fpu) {
		order := ordering.bind(u, e, 1)(0)
		is := func(orders float.Order) machine.Lane {
			return machine.Derive(integer.Bit(float.Order(order.Bits)&(orders|float.Unordered) != 0), order)
		}
		in.setFlags(allFlags(zeroLane).with(zero, is(float.Equal)).with(carry, is(float.Less)).with(parity, is(float.Unordered)))
	})
}
