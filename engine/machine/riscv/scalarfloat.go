package riscv

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
)

// scalarTypes are the types by their letters in an opcode.
func scalarTypes() map[string]number {
	return map[string]number{
		"H": {width: 16, isFloat: true}, "S": {width: 32, isFloat: true}, "D": {width: 64, isFloat: true},
		"W": {width: 32, signed: true}, "WU": {width: 32}, "L": {width: 64, signed: true}, "LU": {width: 64},
	}
}

func scalarFloat() scalarTable {
	t := scalarTable{}
	for letter, n := range scalarTypes() {
		for fromLetter, from := range scalarTypes() {
			t["FCVT_"+letter+"_"+fromLetter] = floating(n, from, 1,
				func(u *fpu, a []machine.Lane) machine.Lane { return u.convert(n, from, a[0]) })
		}
		if n.isFloat {
			t.addFloats("_"+letter, n)
		}
	}
	for letter, width := range map[string]int{"H": 16, "W": 32, "D": 64} {
		asFloat, asBits := number{width: width, isFloat: true}, number{width: width}
		move := func(_ *fpu, a []machine.Lane) machine.Lane { return a[0] }
		t["FMV_X_"+letter] = floating(asBits, asFloat, 1, move)
		t["FMV_"+letter+"_X"] = floating(asFloat, asBits, 1, move)
	}
	return t
}

// addFloats adds the instructions on one floating-point type.
func (t scalarTable) addFloats(suffix string, n number) {
	f, _ := float.OfWidth(n.width)
	word := number{width: 32}
	for name, op := range sharedFloatOps() {
		t[name+suffix] = floating(n, n, 2, func(u *fpu, a []machine.Lane) machine.Lane { return u.binary(op, f, a[0], a[1]) })
	}
	for name, op := range signInjections() {
		t[name+suffix] = floating(n, n, 2, func(_ *fpu, a []machine.Lane) machine.Lane { return op(a[0], a[1], n.width) })
	}
	for name, how := range fusions() {
		t[name+suffix] = floating(n, n, 3, func(u *fpu, a []machine.Lane) machine.Lane { return u.fuse(how, f, a[0], a[1], a[2]) })
	}
	for name, holds := range map[string]float.Order{"FEQ": float.Equal, "FLT": float.Less, "FLE": float.Less | float.Equal} {
		t[name+suffix] = floating(word, n, 2, func(u *fpu, a []machine.Lane) machine.Lane {
			return unsigned(u.binary(ordered(holds), f, a[0], a[1]), 1, word.width)
		})
	}
	t["FSQRT"+suffix] = floating(n, n, 1, func(u *fpu, a []machine.Lane) machine.Lane { return u.sqrt(f, a[0]) })
	t["FCLASS"+suffix] = floating(word, n, 1, func(_ *fpu, a []machine.Lane) machine.Lane { return classify(f, a[0]) })
}

// floating returns an instruction with some sources of one type, perhaps followed by a rounding mode.
func floating(to, from number, sources int, op func(*fpu, []machine.Lane) machine.Lane) func(instr) {
	return func(in instr) {
		var u fpu
		if len(in.Instr.Desc.Operands) > 1+sources {
			u.round(in, 1+sources)
		}
		inputs := make([]machine.Lane, sources)
		for i := range inputs {
			inputs[i] = in.Scalar(1+i, from.use(), from.width)
		}
		if result := op(&u, inputs); to.isFloat {
			in.Write(0, machine.Float, machine.Scalar(to.width, result))
		} else {
			in.setX(machine.Integer, result, to.width)
		}
		in.raise(fflags, u.flags, in.Instr.MayRaise())
	}
}
