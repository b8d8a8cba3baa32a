package arm

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// longShiftRows has MVE's shifts of one general register or a pair.
func longShiftRows() rows {
	return rows{
		"MVE_LSLL{i,r}":     longShift{}.run,
		"MVE_LSRL":          longShift{right: true}.run,
		"MVE_ASRL{i,r}":     longShift{right: true, signed: true}.run,
		"MVE_URSHR{,L}":     longShift{right: true, rounds: true}.run,
		"MVE_SRSHR{,L}":     longShift{right: true, signed: true, rounds: true}.run,
		"MVE_UQ{,R}SHL{,L}": longShift{rounds: true, saturates: true}.run,
		"MVE_SQSHL{,L}":     longShift{signed: true, saturates: true}.run,
		"MVE_SQRSHR{,L}":    longShift{right: true, signed: true, rounds: true, saturates: true}.run,
	}
}

type longShift struct{ right, signed, rounds, saturates bool }

func (kind longShift) run(x *step) {
	words := x.Instr.Desc.Results
	width, a := words*wordBits, x.word(0)
	if words == 2 {
		a = join(wordBits, a, x.word(1))
	}
	amount := x.scalar(words, machine.Index, wordBits).Field(0, 8)
	left := int(integer.Signed(amount.Bits, 8))
	if kind.right {
		left = -left
	}
	exact := shiftExactly(integer.Extend(a.Bits, width, kind.signed), left, kind.rounds)
	result, limit := exact.Lo, width
	if x.sources() > words+1 && x.immediate(words+1) != 0 {
		limit = 48
	}
	if limit == 48 && left <= -limit && result != 0 {
		x.Decline() // QEMU gives zero here and plain arithmetic does not
	}
	if kind.saturates {
		result, _ = exact.Clamp(limit, kind.signed)
	}
	x.setResult(extend(machine.Derive(result, a, amount), limit, width, kind.signed), width)
}

// shiftExactly shifts a number of up to 64 bits left, or right by a negative amount. A result
// that is too large to hold still has its sign, is out of every range, and has zeros as its low bits.
func shiftExactly(a integer.Wide, left int, rounds bool) integer.Wide {
	const pastEverything = 100
	switch {
	case left < 0 && rounds:
		return a.Round(min(-left, pastEverything), integer.NearestUp)
	case left < 0:
		return a.Shr(min(-left, pastEverything))
	case left >= 64 && a != integer.U(0):
		return integer.Wide{Hi: a.Hi | 1}
	}
	return a.Shl(left)
}
