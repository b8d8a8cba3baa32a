package arm

import (
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
)

func vectorFloatRows() rows {
	return rows{
		"VADD.f":    lanewise(floatAdd),
		"VSUB.f":    lanewise(floatSub),
		"VMUL.f":    lanewise(floatMul),
		"VABS.f":    lanewise(floatAbs),
		"VNEG.f":    lanewise(floatNeg),
		"VABD.f":    lanewise(func(x *step, a, b, _ uint64) uint64 { return x.format().Abs(floatSub(x, a, b, 0)) }),
		"VMINNM.f":  lanewise(floatMin),
		"VMAXNM.f":  lanewise(floatMax),
		"VMINNMA.f": lanewise(ofMagnitudes(floatMin)),
		"VMAXNMA.f": lanewise(ofMagnitudes(floatMax)),
		"VFMA.f":    lanewise(multiplyAdd),
		"VFMS.f":    lanewise(fused(+1, -1)),
		"VRINT.f":   lanewise(func(x *step, a, _, _ uint64) uint64 { return rounding(x.form[0]).toIntegral(x, a, 0, 0) }),
		"VCADD.f":   complexAdd(floatAdd, floatSub),
		"VCMUL.f":   complexProduct(floatMul),
		"VCMLA.f":   complexProduct(fused(+1, +1)),
		"VCVT":      lanesToIntegers,
		"VCVT.f":    lanesToFloats,
	}
}

func ofMagnitudes(op laneOp) laneOp {
	return func(x *step, a, b, _ uint64) uint64 { return op(x, x.format().Abs(a), x.format().Abs(b), 0) }
}

// multiplyAdd is also VFMAS, whose addend is the scalar.
func multiplyAdd(x *step, a, b, c uint64) uint64 {
	if x.has("_S") {
		a, c = c, a
	}
	return fused(+1, +1)(x, a, b, c)
}

// complexProduct multiplies one part of each complex number in a source by the next source, turned by quarters.
func complexProduct(op laneOp) semantics {
	return func(x *step) {
		last := x.sources() - 1
		var in arguments
		for n := range last {
			in = append(in, x.lanes(n, x.width))
		}
		quarters := x.within(last, 0, 3)
		x.merge(0, x.eachLane(x.width, func(i int) machine.Lane {
			lanes, odd := in.lane(i), quarters%2
			lanes[last-2], lanes[last-1] = in[last-2].Lane(i&^1|odd), in[last-1].Lane(i^odd)
			if (quarters+1-i%2)&2 != 0 {
				lanes[last-1] = machine.Xor(lanes[last-1], machine.Of(x.format().SignBit()), x.width)
			}
			return x.apply(op, x.active(i, x.width), x.width, lanes)
		}))
	}
}

// fixedPoint is the integer side of a conversion, whose second source counts the bits below the point.
func (x *step) fixedPoint(signed bool) float.Integer {
	t := float.Integer{Bits: x.width, Signed: signed}
	if x.has("_fix") {
		t.Scale = x.within(1, 1, x.width)
	}
	return t
}

func lanesToIntegers(x *step) {
	to, mode := x.fixedPoint(x.signed()), rounding('Z')
	if !x.has("_fix") {
		mode = rounding(strings.ToUpper(x.form)[len(x.form)-1])
	}
	convert := func(x *step, a, _, _ uint64) uint64 { return mode.environment(x, x.width).ToInteger(to, x.format(), a) }
	x.merge(0, x.mapLanes(convert, arguments{x.lanesAs(0, machine.Float, x.width)}))
}

func lanesToFloats(x *step) {
	switch {
	case x.has("f16"):
		x.widen(changeFormat(32, 16), 16, x.top())
	case x.has("f32"):
		x.narrow(changeFormat(16, 32), 32)
	default:
		from := x.fixedPoint(x.has("s"))
		convert := func(x *step, a, _, _ uint64) uint64 { return x.environment(x.width).FromInteger(x.format(), from, a) }
		x.merge(0, x.mapLanes(convert, arguments{x.lanesAs(0, machine.Integer, x.width)}))
	}
}
