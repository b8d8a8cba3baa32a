package arm

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

func integerRows() rows {
	return rows{
		"VADD":   lanewise(plain(integer.Add)),
		"VSUB":   lanewise(plain(integer.Sub)),
		"VMUL":   lanewise(plain(integer.Mul)),
		"VMIN":   lanewise(bySign(integer.MinS, integer.MinU)),
		"VMAX":   lanewise(bySign(integer.MaxS, integer.MaxU)),
		"VMINA":  lanewise(withMagnitude(integer.MinU)),
		"VMAXA":  lanewise(withMagnitude(integer.MaxU)),
		"VABD":   lanewise(distance),
		"VABS":   lanewise(func(x *step, a, _, _ uint64) uint64 { return integer.Abs(a, x.width) }),
		"VNEG":   lanewise(func(_ *step, a, _, _ uint64) uint64 { return -a }),
		"VCLZ":   lanewise(func(x *step, a, _, _ uint64) uint64 { return integer.LeadingZeros(a, x.width) }),
		"VCLS":   lanewise(leadingSignBits),
		"VMLA":   lanewise(func(_ *step, a, b, c uint64) uint64 { return a + b*c }),
		"VMLAS":  lanewise(func(_ *step, a, b, c uint64) uint64 { return a*b + c }),
		"VBRSR":  lanewise(reverseLowBits),
		"VHADD":  lanewise(halvingAdd),
		"VHSUB":  lanewise(halvingSub),
		"VRHADD": lanewise(func(x *step, a, b, _ uint64) uint64 { return x.exact(a).Add(x.exact(b)).Round(1, integer.NearestUp).Lo }),
		"VMULH":  lanewise(func(x *step, a, b, _ uint64) uint64 { return x.product(a, b).Shr(x.width).Lo }),
		"VRMULH": lanewise(func(x *step, a, b, _ uint64) uint64 { return x.product(a, b).Round(x.width, integer.NearestUp).Lo }),

		"VQADD":         lanewise(func(x *step, a, b, _ uint64) uint64 { return x.saturate(x.exact(a).Add(x.exact(b))) }),
		"VQSUB":         lanewise(func(x *step, a, b, _ uint64) uint64 { return x.saturate(x.exact(a).Sub(x.exact(b))) }),
		"VQABS":         lanewise(func(x *step, a, _, _ uint64) uint64 { return x.saturate(integer.U(integer.Abs(a, x.width))) }),
		"VQNEG":         lanewise(func(x *step, a, _, _ uint64) uint64 { return x.saturate(integer.U(0).Sub(x.exact(a))) }),
		"VQ{,R}DMULH":   lanewise(func(x *step, a, b, _ uint64) uint64 { return x.doubledHigh(0, x.fraction(a, b)) }),
		"VQ{,R}DMLAH":   lanewise(func(x *step, a, b, c uint64) uint64 { return x.doubledHigh(a, x.fraction(b, c)) }),
		"VQ{,R}DMLASH":  lanewise(func(x *step, a, b, c uint64) uint64 { return x.doubledHigh(c, x.fraction(a, b)) }),
		"VQ{,R}DMLADH":  dualHigh(integer.Wide.Add, 0),
		"VQ{,R}DMLADHX": dualHigh(integer.Wide.Add, 1),
		"VQ{,R}DMLSDH":  dualHigh(integer.Wide.Sub, 0),
		"VQ{,R}DMLSDHX": dualHigh(integer.Wide.Sub, 1),
		"VCADD":         complexAdd(plain(integer.Add), plain(integer.Sub)),
		"VHCADD":        complexAdd(halvingAdd, halvingSub),

		"VAND": bitwise(machine.And),
		"VORR": bitwise(machine.Or),
		"VEOR": bitwise(machine.Xor),
		"VBIC": bitwise(andNot),
		"VORN": bitwise(orNot),
		"VMVN": bitwise(func(_, b machine.Lane, width int) machine.Lane { return machine.Not(b, width) }),

		"VMULLB":  func(x *step) { x.widen(longProduct, x.width, 0) },
		"VMULLT":  func(x *step) { x.widen(longProduct, x.width, 1) },
		"VQDMULL": widening(func(x *step, a, b, _ uint64) uint64 { return x.clamp(x.product(a, b).Shl(1), 2*x.width, true) }),
	}
}

func plain(op integer.Op) laneOp {
	return func(x *step, a, b, _ uint64) uint64 { return op(a, b, x.width) }
}

func bySign(signed, unsigned integer.Op) laneOp {
	return func(x *step, a, b, _ uint64) uint64 {
		if x.signed() {
			return signed(a, b, x.width)
		}
		return unsigned(a, b, x.width)
	}
}

func withMagnitude(op integer.Op) laneOp {
	return func(x *step, a, b, _ uint64) uint64 { return op(a, integer.Abs(b, x.width), x.width) }
}

func (x *step) exact(a uint64) integer.Wide { return integer.Extend(a, x.width, x.signed()) }

func (x *step) product(a, b uint64) integer.Wide { return x.exact(a).Mul(x.exact(b)) }

func (x *step) saturate(exact integer.Wide) uint64 { return x.clamp(exact, x.width, x.signed()) }

// rounds reports whether the mnemonic starts with VR or VQR.
func (x *step) rounds() bool {
	name := x.Instr.Opcode[len("MVE_V"):]
	return name[0] == 'R' || name[:2] == "QR"
}

func distance(x *step, a, b, _ uint64) uint64 {
	difference := x.exact(a).Sub(x.exact(b))
	if difference.Negative() {
		return -difference.Lo
	}
	return difference.Lo
}

func halvingAdd(x *step, a, b, _ uint64) uint64 { return x.exact(a).Add(x.exact(b)).Shr(1).Lo }

func halvingSub(x *step, a, b, _ uint64) uint64 { return x.exact(a).Sub(x.exact(b)).Shr(1).Lo }

func leadingSignBits(x *step, a, _, _ uint64) uint64 {
	return integer.LeadingZeros(a^integer.Sar(a, 63, x.width), x.width) - 1
}

func longProduct(x *step, a, b, _ uint64) uint64 { return x.product(a, b).Lo }

func reverseLowBits(x *step, a, count, _ uint64) uint64 {
	return integer.ReverseBits(a, min(int(count&0xff), x.width))
}

// fraction is the product of two signed fractions, still to be doubled.
func (x *step) fraction(a, b uint64) integer.Wide {
	return integer.S(a, x.width).Mul(integer.S(b, x.width))
}

// doubledHigh is the addend plus the upper half of twice a product, saturated.
func (x *step) doubledHigh(addend uint64, product integer.Wide) uint64 {
	return x.clamp(integer.S(addend, x.width).Add(shiftExactly(product, 1-x.width, x.rounds())), x.width, true)
}

// dualHigh combines the two products of each pair of lanes into its even lane, or crosswise into its odd one.
func dualHigh(combine func(a, b integer.Wide) integer.Wide, crossed int) semantics {
	return func(x *step) {
		old := x.lanes(0, x.width)
		n := x.lanes(1, x.width)
		m := x.lanes(2, x.width)
		x.merge(0, x.eachLane(x.width, func(i int) machine.Lane {
			if i%2 != crossed {
				return old.Lane(i)
			}
			a := n.Lane(i)
			b := m.Lane(i ^ crossed)
			c := n.Lane(i ^ 1)
			d := m.Lane(i ^ 1 ^ crossed)
			return x.compute(x.active(i, x.width), func() uint64 {
				return x.doubledHigh(0, combine(x.fraction(a.Bits, b.Bits), x.fraction(c.Bits, d.Bits)))
			}, a, b, c, d)
		}))
	}
}

// complexAdd adds the second source turned by 90 degrees, or by 270 if the third is 1.
func complexAdd(add, subtract laneOp) semantics {
	return func(x *step) {
		a := x.lanes(0, x.width)
		b := x.lanes(1, x.width)
		turn := x.immediate(2)
		x.merge(0, x.eachLane(x.width, func(i int) machine.Lane {
			op := add
			if i%2 == turn {
				op = subtract
			}
			return x.apply(op, x.active(i, x.width), x.width, [3]machine.Lane{a.Lane(i), b.Lane(i ^ 1)})
		}))
	}
}

// bitwise takes the first and the last source, which for VMVN are the same.
func bitwise(op bitwiseOp) semantics {
	return func(x *step) {
		var a, b machine.Vector
		last := x.sources() - 1
		if last > 0 {
			a = x.lanes(0, x.width)
		}
		if x.has("imm") {
			b = x.vectorConstant(last)
		} else {
			b = x.lanes(last, x.width)
		}
		x.merge(0, x.eachLane(x.width, func(i int) machine.Lane { return op(a.Lane(i), b.Lane(i), x.width) }))
	}
}
