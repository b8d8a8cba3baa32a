package arm

import (
	"math/bits"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// extension widens the low bits of each part of a rotated word, and with three sources adds them to the first.
func extension(from, to int, signed bool) semantics {
	return func(x *step) {
		addend, n := zero, 0
		if x.sources() == 3 {
			addend, n = x.word(0), 1
		}
		a := x.word(n)
		if x.sources() > 1 {
			a = a.Shift(integer.RotateRight, uint64(8*x.immediate(n+1)), wordBits)
		}
		parts := machine.Build(to, wordBits/to, func(i int) machine.Lane {
			wide := extend(a.Field(i*to, from), from, to, signed)
			if n == 0 {
				return wide
			}
			return machine.Apply(integer.Add, addend.Field(i*to, to), wide, to)
		})
		x.setResult(parts.Field(0, wordBits), wordBits)
	}
}

func extractField(signed bool) semantics {
	return func(x *step) {
		low, width := x.within(1, 0, wordBits-1), x.within(2, 0, wordBits-1)+1
		x.setResult(extend(x.word(0).Field(low, width), width, wordBits, signed), wordBits)
	}
}

// blend takes the bits of a that are in the mask, and the others from b.
func blend(mask uint64, a, b machine.Lane, width int) machine.Lane {
	return machine.Or(machine.And(a, machine.Of(mask), width), andNot(b, machine.Of(mask), width), width)
}

// insertField has as its last source the mask of the bits to keep.
func insertField(x *step) {
	old := x.word(0)
	field := zero
	kept := uint64(x.immediate(x.sources() - 1))
	if x.sources() == 3 {
		field = x.word(1).Shift(integer.Shl, uint64(bits.TrailingZeros64(^kept)), wordBits)
	}
	x.setResult(blend(kept, old, field, wordBits), wordBits)
}

func pack(kind shiftKind, fromFirst uint64) semantics {
	return func(x *step) {
		x.setResult(blend(fromFirst, x.word(0), kind.byConstant(x.word(1), x.immediate(2)).value, wordBits), wordBits)
	}
}

func saturate(signed bool) semantics {
	return func(x *step) {
		const rightShift = 32
		width := x.within(0, 0, wordBits-1) + int(integer.Bit(signed))
		code := x.immediate(2)
		kind := shiftLeft
		if code&rightShift != 0 {
			kind = shiftSigned
		}
		a := kind.byConstant(x.word(1), code&^rightShift).value
		clamped, _ := integer.S(a.Bits, wordBits).Clamp(width, signed)
		x.setResult(extend(machine.Derive(clamped, a), width, wordBits, signed), wordBits)
	}
}
