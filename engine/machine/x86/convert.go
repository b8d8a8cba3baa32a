package x86

import (
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
)

// number is a type that a conversion reads or writes.
type number struct {
	elementType
	signed, scalar bool
}

// numbers are the types as a conversion's mnemonic spells them.
func numbers() map[string]number {
	return map[string]number{
		"PS": {elementType: singles}, "PD": {elementType: doubles}, "SS": {singles, false, true}, "SD": {doubles, false, true},
		"DQ": {ints(32), true, false}, "UDQ": {elementType: ints(32)}, "QQ": {ints(64), true, false}, "UQQ": {elementType: ints(64)},
		"SI": {ints(32), true, true}, "USI": {ints(32), false, true}, "SI64": {ints(64), true, true}, "USI64": {ints(64), false, true},
	}
}

func conversions() table {
	t := table{}
	for source, from := range numbers() {
		for result, to := range numbers() {
			t["CVT"+source+"2"+result] = conversion(to, from, false)
			t["CVTT"+source+"2"+result] = conversion(to, from, true)
		}
	}
	return t
}

func conversion(to, from number, truncates bool) func(*instr) {
	op := floatOp{1, func(_ *instr, e *float.Env, f float.Format, x []uint64) uint64 {
		if truncates {
			e.Mode = float.TowardZero
		}
		switch {
		case to.use != machine.Float:
			e.DenormalWhenUsed = false
			return e.ToInteger(float.Integer{Bits: to.width, Signed: to.signed}, f, x[0])
		case from.use != machine.Float:
			return e.FromInteger(to.format(), float.Integer{Bits: from.width, Signed: from.signed}, x[0])
		}
		return e.Convert(to.format(), f, x[0])
	}}
	return withMXCSR(func(in *instr, u *fpu) {
		if to.scalar {
			element := op.bind(u, from.elementType, 1)
			in.writeLowest(to.use, to.width, secondLast, func() machine.Lane { return element(0) })
			return
		}
		lanes := in.lanes(max(to.width, from.width))
		in.write(to.use, to.width, lanes, op.bind(u, from.elementType, lanes))
	})
}
