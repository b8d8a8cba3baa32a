package x86

import (
	"math/big"
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

func arithmetic() table {
	return mergeTables(sized{
		"ADD": addOrSubtract(sum, false), "ADC": addOrSubtract(sum, true), "SUB": addOrSubtract(difference, false),
		"SBB": addOrSubtract(difference, true),
		"CMP": func(in *instr, width int) { // small values keep loops short
			a, b := in.pair(machine.Length, width, 1, true)
			_, f := difference(a.Lanes[0], b.Lanes[0], zeroLane, width)
			in.setFlags(f)
		},
		"INC": incrementOrDecrement(sum), "DEC": incrementOrDecrement(difference),
		"NEG": func(in *instr, width int) {
			result, f := difference(zeroLane, in.scalar(last, machine.Integer, width), zeroLane, width)
			in.finish(result, f, width)
		},
		"NOT": func(in *instr, width int) { in.put(machine.Not(in.scalar(last, machine.Integer, width), width), width) },
		"AND": logical(machine.And, false), "OR": logical(machine.Or, false), "XOR": logical(machine.Xor, true),
		"TEST": func(in *instr, width int) {
			a, b := in.pair(machine.Integer, width, 1, false)
			in.setFlags(resultFlags(machine.And(a.Lanes[0], b.Lanes[0], width), width))
		},
		"MUL": func(in *instr, width int) { in.multiplyWide(width, false) }, "IMUL": multiplySigned, "MULX": multiplyFlagless,
		"DIV": divideOp(false), "IDIV": divideOp(true),
	}.table(), table{"MULX32H": multiplyHigh(32), "MULX64H": multiplyHigh(64)})
}

func (in *instr) finish(result machine.Lane, f flags, width int) {
	in.put(result, width)
	in.setFlags(f)
}

// adder adds or subtracts, with a carry in.
type adder func(a, b, carryIn machine.Lane, width int) (machine.Lane, flags)

func sum(a, b, carryIn machine.Lane, width int) (machine.Lane, flags) {
	result := machine.Add(machine.Add(a, b, width), carryIn, width)
	return result, carries(integer.Wide.Add, a, b, carryIn, result, width)
}

func difference(a, b, borrow machine.Lane, width int) (machine.Lane, flags) {
	result := machine.Sub(machine.Sub(a, b, width), borrow, width)
	f := carries(integer.Wide.Sub, a, b, borrow, result, width)
	if borrow == zeroLane {
		f[zero] = machine.Equal(a, b, width)
	}
	return result, f
}

func carries(op func(x, y integer.Wide) integer.Wide, a, b, carryIn, result machine.Lane, width int) flags {
	exceeds := func(signed bool) machine.Lane {
		exact := op(op(integer.Extend(a.Bits, width, signed), integer.Extend(b.Bits, width, signed)), integer.U(carryIn.Bits))
		_, saturated := exact.Clamp(width, signed)
		return machine.Derive(integer.Bit(saturated), a, b, carryIn)
	}
	halfCarry := machine.Xor(machine.Xor(a, b, width), result, width).Field(4, 1)
	return resultFlags(result, width).with(carry, exceeds(false)).with(overflow, exceeds(true)).with(adjust, halfCarry)
}

func addOrSubtract(op adder, withCarry bool) func(*instr, int) {
	return func(in *instr, width int) {
		a, b := in.pair(machine.Integer, width, 1, in.Instr.Opcode[0] == 'S')
		carryIn := zeroLane
		if withCarry {
			carryIn = in.flag(carry)
		}
		result, f := op(a.Lanes[0], b.Lanes[0], carryIn, width)
		if strings.HasSuffix(in.Instr.Opcode, "_DB") { // the bits are disjoint, and LLVM may still make it an OR
			result = machine.Or(a.Lanes[0], b.Lanes[0], width)
			f = allFlags(undefined)
		}
		in.finish(result, f, width)
	}
}

func incrementOrDecrement(op adder) func(*instr, int) {
	return func(in *instr, width int) {
		result, f := op(in.scalar(last, machine.Integer, width), machine.Of(1), zeroLane, width)
		delete(f, carry)
		in.finish(result, f, width)
	}
}

func logical(op machine.Op, isZeroIdiom bool) func(*instr, int) {
	return func(in *instr, width int) {
		a, b := in.pair(machine.Integer, width, 1, isZeroIdiom)
		result := op(a.Lanes[0], b.Lanes[0], width)
		in.finish(result, resultFlags(result, width), width)
	}
}

// product returns both halves, and the flags that say whether the upper one is needed.
func product(a, b machine.Lane, width int, signed bool) (low, high machine.Lane, f flags) {
	low = machine.Mul(a, b, width)
	high = machine.Apply(integer.MulHighU, a, b, width)
	idle := zeroLane
	if signed {
		high = machine.Apply(integer.MulHighS, a, b, width)
		idle = topBit(low, width).SignExtend(1, width)
	}
	needed := machine.Unequal(high, idle, width)
	return low, high, allFlags(undefined).with(carry, needed).with(overflow, needed)
}

func multiplySigned(in *instr, width int) {
	if in.Instr.Desc.Results == 0 {
		in.multiplyWide(width, true)
		return
	}
	a, b := in.pair(machine.Integer, width, 1, false)
	low, _, f := product(a.Lanes[0], b.Lanes[0], width, true)
	in.finish(low, f, width)
}

func (in *instr) multiplyWide(width int, signed bool) {
	low, high, f := product(in.get(register("a", width), machine.Integer, width), in.scalar(last, machine.Integer, width), width, signed)
	in.setHalves(low, high, width)
	in.setFlags(f)
}

func multiplyFlagless(in *instr, width int) {
	low, high := in.flaglessProduct(width)
	in.putResult(1, low, width)
	in.putResult(0, high, width)
}

// flaglessProduct is that of mulx, whose first factor is always in the d register.
func (in *instr) flaglessProduct(width int) (low, high machine.Lane) {
	low, high, _ = product(in.get(register("d", width), machine.Integer, width), in.scalar(last, machine.Integer, width), width, false)
	return low, high
}

// multiplyHigh is LLVM's pseudo for a mulx whose low half is not needed.
func multiplyHigh(width int) func(*instr) {
	return func(in *instr) {
		_, high := in.flaglessProduct(width)
		in.putResult(0, high, width)
	}
}

// upperHalf is the register that holds the upper half of a double-width number.
func upperHalf(width int) string {
	if width == 8 {
		return "$ah"
	}
	return register("d", width)
}

func (in *instr) setHalves(low, high machine.Lane, width int) {
	in.set("a", low, width)
	if width == 8 {
		in.Set(upperHalf(8), machine.Integer, machine.Scalar(8, high))
	} else {
		in.set("d", high, width)
	}
}

func divideOp(signed bool) func(*instr, int) {
	return func(in *instr, width int) {
		low := in.get(register("a", width), machine.Integer, width)
		high := in.get(upperHalf(width), machine.Integer, width)
		divisor := in.scalar(last, machine.Integer, width)
		quotient, remainder, fits := divide(high.Bits, low.Bits, divisor.Bits, width, signed)
		if !fits && machine.Derive(0, low, high, divisor).Known() {
			in.Stop(machine.Haltf(machine.UndefinedBehaviour, "the divisor is zero or the quotient too large"))
		}
		in.setHalves(machine.Derive(quotient, low, high, divisor), machine.Derive(remainder, low, high, divisor), width)
		in.setFlags(allFlags(undefined))
	}
}

func divide(high, low, divisor uint64, width int, signed bool) (quotient, remainder uint64, fits bool) {
	if divisor == 0 {
		return 0, 0, false
	}
	exact := func(bits uint64) *big.Int {
		if signed {
			return big.NewInt(integer.Signed(bits, width))
		}
		return new(big.Int).SetUint64(bits)
	}
	cut := func(x *big.Int) uint64 {
		return new(big.Int).And(x, new(big.Int).SetUint64(integer.Ones(width))).Uint64()
	}
	dividend := exact(high)
	dividend.Lsh(dividend, uint(width)).Add(dividend, new(big.Int).SetUint64(low))
	q, r := new(big.Int).QuoRem(dividend, exact(divisor), new(big.Int))
	return cut(q), cut(r), exact(cut(q)).Cmp(q) == 0
}
