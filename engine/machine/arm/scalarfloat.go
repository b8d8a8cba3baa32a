package arm

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
)

// scalarFloatRows has # for the letter of the format: H, S or D.
func scalarFloatRows() rows {
	table := rows{
		"VADD#":       scalarwise(floatAdd),
		"VSUB#":       scalarwise(floatSub),
		"VMUL#":       scalarwise(floatMul),
		"VDIV#":       scalarwise(rounded((*float.Env).Div)),
		"VNMUL#":      scalarwise(func(x *step, a, b, _ uint64) uint64 { return x.format().Neg(floatMul(x, a, b, 0)) }),
		"VSQRT#":      scalarwise(func(x *step, a, _, _ uint64) uint64 { return x.environment(x.width).Sqrt(x.format(), a) }),
		"VABS#":       scalarwise(floatAbs),
		"VNEG#":       scalarwise(floatNeg),
		"VFP_VMINNM#": scalarwise(floatMin),
		"VFP_VMAXNM#": scalarwise(floatMax),
		"VFMA#":       scalarwise(fused(+1, +1)),
		"VFMS#":       scalarwise(fused(+1, -1)),
		"VFNMA#":      scalarwise(fused(-1, -1)),
		"VFNMS#":      scalarwise(fused(-1, +1)),
		"VMLA#":       scalarwise(chained(+1, +1)),
		"VMLS#":       scalarwise(chained(+1, -1)),
		"VNMLA#":      scalarwise(chained(-1, -1)),
		"VNMLS#":      scalarwise(chained(-1, +1)),
		"VCMP{,Z}#":   compareScalars(false),
		"VCMPE{,Z}#":  compareScalars(true),
		"VSELEQ#":     selectScalar(equal),
		"VSELVS#":     selectScalar(overflowed),
		"VSELGE#":     selectScalar(greaterOrEqual),
		"VSELGT#":     selectScalar(greater),
		"FCONST#":     func(x *step) { x.setFloat(floatConstant(x.format(), x.immediate(0)), x.width) },
	}
	for _, letter := range "ANPMZRX" {
		table["VRINT"+string(letter)+"#"] = scalarwise(rounding(letter).toIntegral)
	}
	for letter, signed := range map[string]bool{"S": true, "U": false} {
		word := float.Integer{Bits: wordBits, Signed: signed}
		table["V"+letter+"ITO#"] = fromInteger(word)
		for _, mode := range "ANPM" {
			table["VCVT"+string(mode)+letter+"#"] = toInteger(word, rounding(mode))
		}
		for _, mode := range "ZR" {
			table["VTO"+letter+"I"+string(mode)+"#"] = toInteger(word, rounding(mode))
		}
		for size, bits := range map[string]int{"H": 16, "L": wordBits} {
			fixed := float.Integer{Bits: bits, Signed: signed}
			table["V"+letter+size+"TO#"] = fromInteger(fixed)
			table["VTO"+letter+size+"#"] = toInteger(fixed, 'Z')
		}
	}
	return table
}

func floatMoveRows() rows {
	return rows{
		"VMOV{S,D,Scc,Dcc,Hcc,RS,SR} MQPRCopy": copyOperand,

		"VMOV{HR,RH}":   func(x *step) { x.setWord(0, machine.Raw, x.scalar(0, machine.Float, 16).ZeroExtend(16, wordBits)) },
		"VMOVH":         func(x *step) { x.setFloat(x.scalar(0, machine.Raw, wordBits).Field(16, 16), 16) },
		"VINSH":         func(x *step) { x.setHalf(1, x.scalar(1, machine.Float, 16)) },
		"VMOVDRR":       func(x *step) { x.Write(0, machine.Raw, machine.Scalar(64, x.pair(0))) },
		"VMOVRRD":       func(x *step) { x.setResult(x.scalar(0, machine.Raw, 64), 64) },
		"VMOV{RRS,SRR}": func(x *step) { x.setResult(x.pair(0), 64) },
		"VGETLNi32": func(x *step) {
			x.setResult(x.scalar(0, machine.Raw, 64).Field(wordBits*x.within(1, 0, 1), wordBits), wordBits)
		},
		"VSETLNi32": func(x *step) {
			x.Write(0, machine.Raw, x.ReadRaw(x.source(0)).Insert(wordBits*x.within(2, 0, 1), machine.Scalar(wordBits, x.word(1))))
		},

		"VCVTDS":  func(x *step) { x.setFloat(x.converted(x.scalar(0, machine.Float, 32), 64, 32), 64) },
		"VCVTSD":  func(x *step) { x.setFloat(x.converted(x.scalar(0, machine.Float, 64), 32, 64), 32) },
		"VCVTBHS": fromHalf(0, 32), "VCVTTHS": fromHalf(1, 32), "VCVTBHD": fromHalf(0, 64), "VCVTTHD": fromHalf(1, 64),
		"VCVTBSH": toHalf(0, 32), "VCVTTSH": toHalf(1, 32), "VCVTBDH": toHalf(0, 64), "VCVTTDH": toHalf(1, 64),
	}
}

// setFloat writes the result. Half precision clears the upper half of its register.
func (x *step) setFloat(value machine.Lane, width int) {
	result := machine.Scalar(width, value)
	if width < x.Size(0) {
		result.Lanes = append(result.Lanes, zero)
	}
	x.Write(0, machine.Float, result)
}

// halves reads the nth source as two half-precision numbers.
func (x *step) halves(n int) machine.Vector {
	return x.Read(x.source(n), machine.Shape{Use: machine.Float, Width: 16, Lanes: 2})
}

// setHalf writes the first source with one of its halves replaced.
func (x *step) setHalf(top int, value machine.Lane) {
	x.Write(0, machine.Float, x.halves(0).Insert(16*top, machine.Scalar(16, value)))
}

func scalarwise(op laneOp) semantics {
	return func(x *step) {
		var in [3]machine.Lane
		for n := range x.sources() {
			in[n] = x.scalar(n, machine.Float, x.width)
		}
		x.setFloat(x.apply(op, one, x.width, in), x.width)
	}
}

// chained is ±addend ± a × b, with the product rounded first.
func chained(addendSign, productSign sign) laneOp {
	return func(x *step, addend, a, b uint64) uint64 {
		return floatAdd(x, addendSign.of(x, addend), productSign.of(x, floatMul(x, a, b, 0)), 0)
	}
}

func compareScalars(signaling bool) semantics {
	return func(x *step) {
		a, b := x.scalar(0, machine.Float, x.width), zero
		if x.sources() > 1 {
			b = x.scalar(1, machine.Float, x.width)
		}
		x.Set("$fpscr_nzcv", machine.Control, machine.Scalar(4, x.compareFloats(one, a, b, signaling)))
	}
}

func selectScalar(code int64) semantics {
	return func(x *step) {
		a, b := x.scalar(0, machine.Float, x.width), x.scalar(1, machine.Float, x.width)
		x.setFloat(machine.Select(holds(code, x.flags()), a, b, x.width), x.width)
	}
}

// scaledBy adds the scale of a fixed-point conversion, whose second source counts the bits above the point.
func (x *step) scaledBy(t float.Integer) float.Integer {
	if x.sources() > 1 {
		t.Scale = t.Bits - x.within(1, 0, t.Bits)
	}
	return t
}

func toInteger(to float.Integer, mode rounding) semantics {
	return func(x *step) {
		a, size := x.scalar(0, machine.Float, x.width), max(x.Size(0), wordBits)
		n := x.compute(one, func() uint64 { return mode.environment(x, x.width).ToInteger(x.scaledBy(to), x.format(), a.Bits) }, a)
		x.Write(0, machine.Integer, machine.Scalar(size, extend(n, to.Bits, size, to.Signed)))
	}
}

func fromInteger(from float.Integer) semantics {
	return func(x *step) {
		n, mode := x.scalar(0, machine.Integer, from.Bits), rounding('R')
		if x.sources() > 1 {
			mode = 'N'
		}
		x.setFloat(x.compute(one, func() uint64 { return mode.environment(x, x.width).FromInteger(x.format(), x.scaledBy(from), n.Bits) }, n), x.width)
	}
}

func (x *step) converted(a machine.Lane, to, from int) machine.Lane {
	return x.apply(changeFormat(to, from), one, to, [3]machine.Lane{a})
}

func fromHalf(top, width int) semantics {
	return func(x *step) { x.setFloat(x.converted(x.halves(0).Lane(top), width, 16), width) }
}

func toHalf(top, width int) semantics {
	return func(x *step) { x.setHalf(top, x.converted(x.scalar(1, machine.Float, width), 16, width)) }
}
