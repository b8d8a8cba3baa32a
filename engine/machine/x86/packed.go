package x86

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

func packedIntegers() table {
	lifted := func(op integer.Op) func(*instr, elementType) { return elementwise(machine.Lift(op), false) }
	logic := byType{
		"AND": elementwise(machine.And, false), "OR": elementwise(machine.Or, false),
		"XOR": elementwise(machine.Xor, true), "ANDN": elementwise(andNot, true),
	}
	ops := byType{
		"PADD": elementwise(machine.Add, false), "PSUB": elementwise(machine.Sub, true), "PMULL": elementwise(machine.Mul, false),
		"PADDS": lifted(saturating(integer.Wide.Add, true)), "PADDUS": lifted(saturating(integer.Wide.Add, false)),
		"PSUBS": lifted(saturating(integer.Wide.Sub, true)), "PSUBUS": lifted(saturating(integer.Wide.Sub, false)),
		"PMULH": lifted(integer.MulHighS), "PMULHU": lifted(integer.MulHighU), "PMULHRS": lifted(roundedProduct), "PAVG": lifted(average),
		"PMINS": lifted(integer.MinS), "PMINU": lifted(integer.MinU), "PMAXS": lifted(integer.MaxS), "PMAXU": lifted(integer.MaxU),
		"PABS": eachElement(integer.Abs), "PLZCNT": eachElement(integer.LeadingZeros), "POPCNT": eachElement(integer.CountOnes),
		"PCMPEQ": compareOp(machine.Equal, true), "PCMPGT": compareOp(machine.Lift(integer.Swapped(integer.LtS)), true),
		"PCMP": compareByImmediate(integer.LtS, integer.LeS), "PCMPU": compareByImmediate(integer.LtU, integer.LeU),
		"PTESTNM":  compareOp(disjoint, false),
		"PTESTM":   compareOp(func(a, b machine.Lane, width int) machine.Lane { return machine.Not(disjoint(a, b, width), 1) }, false),
		"PTERNLOG": ternaryLogic,
	}
	for name, op := range map[string]integer.Op{
		"PSLL": integer.Shl, "PSRL": integer.Shr, "PSRA": integer.Sar, "PROL": integer.RotateLeft, "PROR": integer.RotateRight,
	} {
		ops[name] = shiftAll(op)
		ops[name+"V"] = func(in *instr, e elementType) {
			a := in.vectorSource(secondLast, e.use, e.width)
			amounts := in.vectorSource(last, machine.Index, e.width)
			in.fill(e.use, e.width, func(i int) machine.Lane { return shiftBy(op, a.Lanes[i], amounts.Lanes[i], e.width) })
		}
	}
	t := table{
		"PMULDQ": multiplyEven(machine.Lane.SignExtend), "PMULUDQ": multiplyEven(machine.Lane.ZeroExtend),
		"PMADDWD":   sumOfGroups(16, 32, func(a, b uint64) integer.Wide { return integer.S(a, 16).Mul(integer.S(b, 16)) }, false),
		"PMADDUBSW": sumOfGroups(8, 16, func(a, b uint64) integer.Wide { return integer.U(a).Mul(integer.S(b, 8)) }, true),
		"PSADBW":    sumOfGroups(8, 64, func(a, b uint64) integer.Wide { return integer.U(max(a, b) - min(a, b)) }, false),
		"PTEST":     testBits,
	}
	for name, op := range logic {
		ops["P"+name] = op
		t["P"+name] = ints(32).run(op)
		t[name+"PS"] = singles.run(op)
		t[name+"PD"] = doubles.run(op)
	}
	return mergeTables(ops.table(), t)
}

func elementwise(op machine.Op, isZeroIdiom bool) func(*instr, elementType) {
	return func(in *instr, e elementType) {
		a, b := in.pair(e.use, e.width, in.lanes(e.width), isZeroIdiom)
		in.fill(e.use, e.width, func(i int) machine.Lane { return op(a.Lanes[i], b.Lanes[i], e.width) })
	}
}

func eachElement(op func(uint64, int) uint64) func(*instr, elementType) {
	return func(in *instr, e elementType) {
		a := in.vectorSource(last, e.use, e.width)
		in.fill(e.use, e.width, func(i int) machine.Lane { return machine.Derive(op(a.Lanes[i].Bits, e.width), a.Lanes[i]) })
	}
}

func saturating(op func(x, y integer.Wide) integer.Wide, signed bool) integer.Op {
	return func(a, b uint64, width int) uint64 {
		result, _ := op(integer.Extend(a, width, signed), integer.Extend(b, width, signed)).Clamp(width, signed)
		return result
	}
}

func average(a, b uint64, width int) uint64 {
	return integer.U(a).Add(integer.U(b)).Round(1, integer.NearestUp).Wrap(width)
}

func roundedProduct(a, b uint64, width int) uint64 {
	return integer.S(a, width).Mul(integer.S(b, width)).Round(width-1, integer.NearestUp).Wrap(width)
}

func disjoint(a, b machine.Lane, width int) machine.Lane { return isZero(machine.And(a, b, width)) }

func compareOp(holds machine.Op, isZeroIdiom bool) func(*instr, elementType) {
	return func(in *instr, e elementType) {
		a, b := in.pair(e.use, e.width, in.lanes(e.width), isZeroIdiom)
		in.writeTests(e.width, len(a.Lanes), func(i int) machine.Lane { return holds(a.Lanes[i], b.Lanes[i], e.width) })
	}
}

// compareByImmediate takes the test from the immediate: equal, less, less or equal, never, and then their opposites.
func compareByImmediate(less, lessOrEqual integer.Op) func(*instr, elementType) {
	tests := []machine.Op{machine.Equal, machine.Lift(less), machine.Lift(lessOrEqual),
		func(_, _ machine.Lane, _ int) machine.Lane { return zeroLane }}
	return func(in *instr, e elementType) {
		test := tests[in.immediate()&3]
		opposite := machine.Of(uint64(in.immediate() >> 2 & 1))
		compareOp(func(a, b machine.Lane, width int) machine.Lane { return machine.Xor(test(a, b, width), opposite, 1) }, true)(in, e)
	}
}

func testBits(in *instr) {
	a, b := in.pair(machine.Integer, 64, in.lanes(64), false)
	var both, secondOnly machine.Lane
	for i := range a.Lanes {
		both = machine.Or(both, machine.And(a.Lanes[i], b.Lanes[i], 64), 64)
		secondOnly = machine.Or(secondOnly, andNot(a.Lanes[i], b.Lanes[i], 64), 64)
	}
	in.setLayout(64, len(a.Lanes))
	in.setTestFlags(isZero(both), isZero(secondOnly))
}

// shiftAll shifts by the immediate, or by the low 64 bits of the last source.
func shiftAll(op integer.Op) func(*instr, elementType) {
	return func(in *instr, e elementType) {
		var a machine.Vector
		var amount machine.Lane
		if in.imm >= 0 {
			a = in.vectorSource(last, e.use, e.width)
			amount = machine.Of(uint64(in.immediate()))
		} else {
			a = in.vectorSource(secondLast, e.use, e.width)
			amount = in.scalar(last, machine.Index, 64)
		}
		in.fill(e.use, e.width, func(i int) machine.Lane { return shiftBy(op, a.Lanes[i], amount, e.width) })
	}
}

func multiplyEven(extend func(machine.Lane, int, int) machine.Lane) func(*instr) {
	return ints(64).run(elementwise(func(a, b machine.Lane, _ int) machine.Lane {
		return machine.Mul(extend(a, 32, 64), extend(b, 32, 64), 64)
	}, false))
}

// sumOfGroups adds up the terms of the narrow elements that share a wide one.
func sumOfGroups(narrow, wide int, term func(a, b uint64) integer.Wide, saturates bool) func(*instr) {
	return func(in *instr) {
		a, b := in.pair(machine.Integer, narrow, in.lanes(narrow), false)
		in.fill(machine.Integer, wide, func(i int) machine.Lane {
			var total integer.Wide
			for n := i * wide / narrow; n < (i+1)*wide/narrow; n++ {
				total = total.Add(term(a.Lanes[n].Bits, b.Lanes[n].Bits))
			}
			result := total.Wrap(wide)
			if saturates {
				result, _ = total.ClampS(wide)
			}
			return machine.Derive(result, a.Field(i*wide, wide), b.Field(i*wide, wide))
		})
	}
}

func ternaryLogic(in *instr, e elementType) {
	a := in.vectorSource(thirdLast, e.use, e.width)
	b := in.vectorSource(secondLast, e.use, e.width)
	c := in.vectorSource(last, e.use, e.width)
	in.fill(e.use, e.width, func(i int) machine.Lane {
		return lookUpBits(uint(in.immediate()), []machine.Lane{a.Lanes[i], b.Lanes[i], c.Lanes[i]}, e.width)
	})
}

// lookUpBits gives each bit from a truth table. An input that the table ignores may be undefined.
func lookUpBits(truth uint, inputs []machine.Lane, width int) machine.Lane {
	if len(inputs) == 0 {
		return machine.Of(uint64(truth&1)).SignExtend(1, width)
	}
	ifClear := lookUpBits(truth, inputs[1:], width)
	ifSet := lookUpBits(truth>>(1<<(len(inputs)-1)), inputs[1:], width)
	chosen := machine.Or(machine.And(inputs[0], ifSet, width), andNot(inputs[0], ifClear, width), width)
	return machine.Or(chosen, machine.And(ifSet, ifClear, width), width)
}
