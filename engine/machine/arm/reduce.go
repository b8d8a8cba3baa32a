package arm

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/integer"
)

func reductionRows() rows {
	return rows{
		"VADD{,L}V":     sum(func(x *step, _ int, a, _ uint64) integer.Wide { return x.exact(a) }),
		"VABAV":         sum(func(x *step, _ int, a, b uint64) integer.Wide { return integer.U(distance(x, a, b, 0)) }),
		"VMLA{,L}DAV":   sum(products),
		"VMLS{,L}DAV":   sum(alternatingProducts),
		"VRMLALDAVH":    sum(withoutLowByte(products)),
		"VRMLSLDAVH":    sum(withoutLowByte(alternatingProducts)),
		"VMINV":         extreme(bySign(integer.MinS, integer.MinU), true),
		"VMAXV":         extreme(bySign(integer.MaxS, integer.MaxU), true),
		"VMINAV":        extreme(withMagnitude(integer.MinU), false),
		"VMAXAV":        extreme(withMagnitude(integer.MaxU), false),
		"VMINNM{,A}V.f": extreme(quietened(floatMin), false),
		"VMAXNM{,A}V.f": extreme(quietened(floatMax), false),
	}
}

// A term is what lane i adds to a sum.
type term func(x *step, i int, a, b uint64) integer.Wide

func products(x *step, _ int, a, b uint64) integer.Wide { return x.product(a, b) }

func alternatingProducts(x *step, i int, a, b uint64) integer.Wide {
	if i%2 == 1 {
		return integer.U(0).Sub(x.product(a, b))
	}
	return x.product(a, b)
}

func withoutLowByte(whole term) term {
	return func(x *step, i int, a, b uint64) integer.Wide { return whole(x, i, a, b).Round(8, integer.NearestUp) }
}

// sum adds up the active lanes into one register or two, on top of their old value if they are sources too.
func sum(of term) semantics {
	return func(x *step) {
		words, total, first := x.Instr.Desc.Results, zero, 0
		switch accumulates := x.tiedTo(0) >= 0; {
		case accumulates && words == 2:
			total, first = x.pair(0), 2
		case accumulates:
			total, first = x.word(0), 1
		}
		in, exchange := x.readFrom(first, x.width), int(integer.Bit(x.has("x")))
		for i := range in[0].Lanes {
			a, b := in[0].Lane(i^exchange), in.lane(i)[1]
			total = machine.Select(x.active(i, x.width), machine.Derive(total.Bits+of(x, i, a.Bits, b.Bits).Lo, total, a, b), total, 64)
		}
		x.setResult(total, words*wordBits)
	}
}

// extreme folds the active lanes into the low bits of a register.
func extreme(op laneOp, keepsSign bool) semantics {
	return func(x *step) {
		best := x.scalar(0, x.use(), x.width)
		for i, lane := range x.lanes(1, x.width).Lanes {
			active := x.active(i, x.width)
			best = machine.Select(active, x.apply(op, active, x.width, [3]machine.Lane{best, lane}), best, x.width)
		}
		x.setWord(0, x.use(), extend(best, x.width, wordBits, keepsSign && x.signed()))
	}
}

// quietened makes signaling NaNs quiet first, so that they too lose against a number.
func quietened(op laneOp) laneOp {
	return func(x *step, best, a, _ uint64) uint64 {
		f := x.format()
		quiet := func(a uint64) uint64 {
			if f.Class(a) != float.SignalingNaN {
				return a
			}
			return x.environment(x.width).Convert(f, f, a)
		}
		if x.Instr.Opcode[len("MVE_VMINNM")] == 'A' {
			a = f.Abs(a)
		}
		return op(x, quiet(best), quiet(a), 0)
	}
}
