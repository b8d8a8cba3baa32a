package ssa

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
)

// Floats round to nearest and raise nothing, which is the environment that LLVM
// assumes. Flags that license another value, such as reassoc, are not used.

// format is false for anything but a float of 16 to 64 bits.
func (t Type) format() (float.Format, bool) {
	format, ok := float.OfWidth(t.Bits)
	if t.BFloat {
		format = float.BFloat
	}
	return format, ok && t.Use == machine.Float
}

// arithmetic is an operation whose operands and result have one format.
type arithmetic func(e *float.Env, f float.Format, x []uint64) uint64

func floatOperations() map[string]laneOperation {
	all := map[string]laneOperation{
		"fcmp": {2, compareFloats}, "fpext": {1, convertFloat}, "fptrunc": {1, convertFloat},
		"fptoui": {1, toInteger(unsigned, false)}, "fptoui.sat": {1, toInteger(unsigned, true)},
		"fptosi": {1, toInteger(signed, false)}, "fptosi.sat": {1, toInteger(signed, true)},
		"uitofp": {1, fromInteger(unsigned)}, "sitofp": {1, fromInteger(signed)},
	}
	add := func(name string, operands int, op arithmetic) { all[name] = laneOperation{operands, op.apply} }
	for name, op := range map[string]func(*float.Env, float.Format, uint64, uint64) uint64{
		"fadd": (*float.Env).Add, "fsub": (*float.Env).Sub, "fmul": (*float.Env).Mul, "fdiv": (*float.Env).Div,
		"frem": remainder, "copysign": func(_ *float.Env, f float.Format, a, b uint64) uint64 { return f.Abs(a) | b&f.SignBit() },
	} {
		add(name, 2, func(e *float.Env, f float.Format, x []uint64) uint64 { return op(e, f, x[0], x[1]) })
	}
	for suffix, flavour := range map[string]float.Extremum{"num": float.Number, "imumnum": float.Number, "imum": float.Propagating} {
		add("min"+suffix, 2, func(e *float.Env, f float.Format, x []uint64) uint64 { return e.Min(f, flavour, x[0], x[1]) })
		add("max"+suffix, 2, func(e *float.Env, f float.Format, x []uint64) uint64 { return e.Max(f, flavour, x[0], x[1]) })
	}
	for name, mode := range map[string]float.Mode{
		"floor": float.Down, "ceil": float.Up, "ftrunc": float.TowardZero, "round": float.NearestAway,
		"rint": float.NearestEven, "nearbyint": float.NearestEven, "roundeven": float.NearestEven,
	} {
		add(name, 1, func(e *float.Env, f float.Format, x []uint64) uint64 {
			e.Mode = mode
			return e.RoundToIntegral(f, x[0])
		})
	}
	add("fneg", 1, func(_ *float.Env, f float.Format, x []uint64) uint64 { return f.Neg(x[0]) })
	add("fabs", 1, func(_ *float.Env, f float.Format, x []uint64) uint64 { return f.Abs(x[0]) })
	add("sqrt", 1, func(e *float.Env, f float.Format, x []uint64) uint64 { return e.Sqrt(f, x[0]) })
	add("fma", 3, func(e *float.Env, f float.Format, x []uint64) uint64 { return e.FMA(f, x[0], x[1], x[2]) })
	add("fmad", 3, func(e *float.Env, f float.Format, x []uint64) uint64 { return e.Add(f, e.Mul(f, x[0], x[1]), x[2]) })
	all["fmuladd"] = all["fma"] // either is allowed
	return all
}

// remainder is exact, so working it out in a wider format changes nothing.
func remainder(_ *float.Env, f float.Format, a, b uint64) uint64 {
	return f.FromFloat64(math.Mod(f.Float64(a), f.Float64(b)))
}

func breaksFloatPromise(flags ir.Flags, f float.Format, x uint64) bool {
	return flags.Has(ir.NNaN) && f.IsNaN(x) || flags.Has(ir.NInf) && f.Class(x) == float.Infinite
}

// floats gives the operands' encodings, if they have one format that is covered.
func (l *lane) floats() (format float.Format, x []uint64, ok bool) {
	for i, operand := range l.Operands {
		f, isFloat := operand.Type.format()
		if !isFloat || i > 0 && f != format {
			return format, nil, false
		}
		format, x = f, append(x, operand.Lane().Bits)
		l.poisonIf(breaksFloatPromise(l.Flags, f, x[i]))
	}
	return format, x, true
}

func (l *lane) giveFloat(f float.Format, x uint64) Value {
	l.poisonIf(breaksFloatPromise(l.Flags, f, x))
	return l.give(new(big.Int).SetUint64(x))
}

func (op arithmetic) apply(l *lane) Value {
	format, x, ok := l.floats()
	if !ok {
		return l.decline()
	}
	env := &float.Env{}
	result := op(env, format, x)
	return l.leaveOpen(l.giveFloat(format, result), format, x, env.Flags)
}

func compareFloats(l *lane) Value {
	format, x, ok := l.floats()
	outcomes := slices.Index(strings.Fields(ir.FloatPredicates), l.Predicate)
	if !ok || outcomes < 0 {
		return l.decline()
	}
	result := l.giveBool(new(float.Env).Compare(format, x[0], x[1])&float.Order(outcomes) != 0)
	if l.core.Mode == Defining && l.mayFlush(format, x...) {
		return result.limitedBy(machine.Lane{Kind: machine.Frozen})
	}
	return result
}

func convertFloat(l *lane) Value {
	from, x, ok := l.floats()
	to, covered := l.Result.format()
	if !ok || !covered {
		return l.decline()
	}
	env := &float.Env{}
	result := env.Convert(to, from, x[0])
	return l.leaveOpen(l.giveFloat(to, result), from, x, env.Flags)
}

func toInteger(r reading, saturates bool) func(*lane) Value {
	return func(l *lane) Value {
		format, x, ok := l.floats()
		if !ok {
			return l.decline()
		}
		number, whole := format.Float64(x[0]), new(big.Int)
		switch {
		case math.IsInf(number, 0):
			whole.Lsh(big.NewInt(int64(math.Copysign(1, number))), uint(l.Result.Bits))
		case !math.IsNaN(number):
			big.NewFloat(number).Int(whole)
		}
		l.poisonIf(!saturates && (math.IsNaN(number) || !r.fits(whole, l.Result.Bits)))
		return l.give(r.clamp(whole, l.Result.Bits))
	}
}

func fromInteger(r reading) func(*lane) Value {
	return func(l *lane) Value {
		to, ok := l.Result.format()
		if !ok || l.bits() > 64 {
			return l.decline()
		}
		l.promise(ir.NNeg, l.signed(0).Sign() >= 0)
		from := float.Integer{Bits: l.bits(), Signed: r == signed}
		return l.giveFloat(to, new(float.Env).FromInteger(to, from, l.Operands[0].Lane().Bits))
	}
}
