package arm

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/mir"
)

// shifted is what comes out of the barrel shifter. Unless carries is set, the C flag stays as it is.
type shifted struct {
	value, carries, carry machine.Lane
}

// shiftKind is numbered as in the low three bits of LLVM's shift operand.
type shiftKind int

const (
	shiftSigned shiftKind = iota + 1
	shiftLeft
	shiftRight
	rotate
	rotateThroughCarry
)

func (kind shiftKind) apply(a, amount machine.Lane) shifted {
	op := [...]integer.Op{shiftSigned: integer.Sar, shiftLeft: integer.Shl, shiftRight: integer.Shr, rotate: integer.RotateRight}[kind]
	if !amount.Known() {
		doubt := machine.Derive(0, a, amount)
		return shifted{doubt, one, doubt}
	}
	edge := 0
	if kind == shiftLeft {
		edge = wordBits - 1
	}
	return shifted{a.Shift(op, amount.Bits, wordBits), machine.Bool(amount.Bits != 0), a.Shift(op, amount.Bits-1, wordBits).Field(edge, 1)}
}

// byConstant shifts by an encoded amount, in which 0 stands for 32 unless the shift is to the left.
func (kind shiftKind) byConstant(a machine.Lane, amount int) shifted {
	if amount == 0 && kind != shiftLeft {
		amount = wordBits
	}
	return kind.apply(a, machine.Of(uint64(amount)))
}

func (x *step) throughCarry(a machine.Lane) shifted {
	top := x.flags().Field(flagC, 1).ZeroExtend(1, wordBits).Shift(integer.Shl, wordBits-1, wordBits)
	return shifted{machine.Or(top, a.Shift(integer.Shr, 1, wordBits), wordBits), one, a.Field(0, 1)}
}

// flexibleOperand reads the sources from the nth on: a constant, a register, or a register and its shift.
func (x *step) flexibleOperand(n int) shifted {
	a := x.word(n)
	if x.Operand(x.source(n)).Kind == mir.Immediate {
		return shifted{a, machine.Bool(rotatedConstant(a.Bits)), a.Field(wordBits-1, 1)}
	}
	if n+1 == x.sources() {
		return shifted{value: a}
	}
	code := x.immediate(n + 1)
	switch kind := shiftKind(code & 7); kind {
	case shiftSigned, shiftLeft, shiftRight, rotate:
		return kind.byConstant(a, code>>3)
	case rotateThroughCarry:
		return x.throughCarry(a)
	}
	x.Decline()
	return shifted{}
}

// rotatedConstant reports whether a constant is encoded as a rotated byte, and not as a repeated one.
func rotatedConstant(value uint64) bool {
	low, second := value&0xff, value&0xff00
	return value != low && value != low*0x00010001 && value != second*0x00010001 && value != low*0x01010101
}
