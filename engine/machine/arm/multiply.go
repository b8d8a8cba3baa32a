package arm

import (
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

func multiplyRows() rows {
	return rows{
		"t2MUL t2MLA t2UMULL t2UMLAL": multiply(func(_ *step, a, b, c uint64) uint64 { return c + a*b }),
		"t2MLS":                       multiply(func(_ *step, a, b, c uint64) uint64 { return c - a*b }),
		"t2SMULL t2SMLAL":             multiply(func(_ *step, a, b, c uint64) uint64 { return c + signedProduct(a, b, wordBits) }),
		"t2UMAAL": multiply(func(_ *step, a, b,
			c uint64) uint64 {
			return a*b + c>>wordBits + c&integer.Ones(wordBits)
		}),
		"t2{SMUL,SMLA,SMLAL}{B,T}{B,T}": multiply(halfProduct),
		"t2{SMUL,SMLA}W{B,T}":           multiply(wordByHalf),
		"t2SM{UA,LA,LAL}D{,X}":          multiply(dualProduct(integer.Add)),
		"t2SM{US,LS,LSL}D{,X}":          multiply(dualProduct(integer.Sub)),
		"t2SMM{UL,LA}{,R}":              multiply(highProduct(integer.Add)),
		"t2SMMLS{,R}":                   multiply(highProduct(integer.Sub)),
		"t2SDIV":                        multiply(divide(integer.DivS)),
		"t2UDIV":                        multiply(divide(integer.DivU)),
		"tMUL":                          multiplySettingFlags,
		"t2QADD":                        packed(wordBits, integer.Wide.Add),
		"t2QADD16":                      packed(16, integer.Wide.Add),
		"t2QADD8":                       packed(8, integer.Wide.Add),
		"t2QSUB":                        packed(wordBits, integer.Wide.Sub),
		"t2QSUB16":                      packed(16, integer.Wide.Sub),
		"t2QSUB8":                       packed(8, integer.Wide.Sub),
	}
}

// multiply gives op two words and the accumulator, which is as wide as the result, or zero if there is none.
func multiply(op laneOp) semantics {
	return func(x *step) {
		a, b, c := x.word(0), x.word(1), zero
		switch x.sources() {
		case 3:
			c = x.word(2)
		case 4:
			c = x.pair(2)
		}
		x.setResult(machine.Derive(op(x, a.Bits, b.Bits, c.Bits), a, b, c), x.Instr.Desc.Results*wordBits)
	}
}

func multiplySettingFlags(x *step) {
	x.finishLogical(shifted{value: machine.Apply(integer.Mul, x.word(0), x.word(1), wordBits)})
}

func signedProduct(a, b uint64, width int) uint64 {
	return uint64(integer.Signed(a, width) * integer.Signed(b, width))
}

// half picks the half of a word that a letter of the opcode names, counting from its end.
func (x *step) half(a uint64, letter int) uint64 {
	if name := x.Instr.Opcode; name[len(name)-letter] == 'T' {
		return a >> 16
	}
	return a
}

func halfProduct(x *step, a, b, c uint64) uint64 {
	return c + signedProduct(x.half(a, 2), x.half(b, 1), 16)
}

func wordByHalf(x *step, a, b, c uint64) uint64 {
	return c + uint64(integer.Signed(a, wordBits)*integer.Signed(x.half(b, 1), 16)>>16)
}

func dualProduct(combine integer.Op) laneOp {
	return func(x *step, a, b, c uint64) uint64 {
		if strings.HasSuffix(x.Instr.Opcode, "X") {
			b = integer.RotateRight(b, 16, wordBits)
		}
		return c + combine(signedProduct(a, b, 16), signedProduct(a>>16, b>>16, 16), 64)
	}
}

func highProduct(combine integer.Op) laneOp {
	return func(x *step, a, b, c uint64) uint64 {
		rounding := integer.Bit(strings.HasSuffix(x.Instr.Opcode, "R")) << (wordBits - 1)
		return combine(c<<wordBits+rounding, signedProduct(a, b, wordBits), 64) >> wordBits
	}
}

// divide gives zero for a divisor of zero, as the core does unless it is set to trap.
func divide(op integer.Op) laneOp {
	return func(_ *step, a, b, _ uint64) uint64 { return op(a, b, wordBits) * integer.Bit(b != 0) }
}

// packed works on each part of two words, and saturates.
func packed(width int, op func(a, b integer.Wide) integer.Wide) semantics {
	return multiply(func(_ *step, a, b, _ uint64) (result uint64) {
		for low := 0; low < wordBits; low += width {
			part, _ := op(integer.S(a>>low, width), integer.S(b>>low, width)).ClampS(width)
			result |= part << low
		}
		return result
	})
}
