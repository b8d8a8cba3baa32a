package float

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// sample favours the values at which arithmetic goes wrong.
func sample(r *rand.Rand, f Format) uint64 {
	top := uint64(2*f.Bias() + 1)
	exponents := []uint64{0, 1, top - 1, top, r.Uint64N(top), uint64(f.Bias()-3) + r.Uint64N(16), uint64(f.Bias()) + r.Uint64N(2)}
	all := uint64(1)<<f.fractionBits - 1
	fractions := []uint64{0, 1, all, r.Uint64(), r.Uint64(), r.Uint64() << r.IntN(f.fractionBits)}
	return f.signed(r.IntN(2) == 0, exponents[r.IntN(len(exponents))]<<f.fractionBits|fractions[r.IntN(len(fractions))]&all)
}

func TestAgreesWithTheHost(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		a := sample(r, Double)
		b := sample(r, Double)
		c := sample(r, Double)
		x := math.Float64frombits(a)
		y := math.Float64frombits(b)
		z := math.Float64frombits(c)
		p, q := sample(r, Single), sample(r, Single)
		u, v := math.Float32frombits(uint32(p)), math.Float32frombits(uint32(q))
		n := r.Uint64() >> r.IntN(64)
		in := func(mode Mode) *Env { return &Env{Mode: mode} }
		e := in(NearestEven)
		double := math.Float64frombits
		single := func(a uint64) float64 { return float64(math.Float32frombits(uint32(a))) }
		for name, pair := range map[string][2]float64{
			"add":      {double(e.Add(Double, a, b)), x + y},
			"sub":      {double(e.Sub(Double, a, b)), x - y},
			"mul":      {double(e.Mul(Double, a, b)), x * y},
			"div":      {double(e.Div(Double, a, b)), x / y},
			"sqrt":     {double(e.Sqrt(Double, a)), math.Sqrt(x)},
			"fma":      {double(e.FMA(Double, a, b, c)), math.FMA(x, y, z)},
			"min":      {double(e.Min(Double, Propagating, a, b)), min(x, y)},
			"max":      {double(e.Max(Double, Propagating, a, b)), max(x, y)},
			"even":     {double(e.RoundToIntegral(Double, a)), math.RoundToEven(x)},
			"round":    {double(in(NearestAway).RoundToIntegral(Double, a)), math.Round(x)},
			"floor":    {double(in(Down).RoundToIntegral(Double, a)), math.Floor(x)},
			"ceil":     {double(in(Up).RoundToIntegral(Double, a)), math.Ceil(x)},
			"add32":    {single(e.Add(Single, p, q)), float64(u + v)},
			"mul32":    {single(e.Mul(Single, p, q)), float64(u * v)},
			"div32":    {single(e.Div(Single, p, q)), float64(u / v)},
			"narrow":   {single(Single.FromFloat64(x)), float64(float32(x))},
			"widen":    {Single.Float64(p), float64(u)},
			"signed":   {double(e.FromInteger(Double, Integer{Bits: 64, Signed: true}, -n)), float64(int64(-n))},
			"unsigned": {single(e.FromInteger(Single, Integer{Bits: 32}, n)), float64(float32(uint32(n)))},
		} {
			got, want := pair[0], pair[1]
			if math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Fatalf("%s of %x %x %x, %x %x, %d = %x, want %x", name, x, y, z, u, v, n, got, want)
			}
		}
		if order := e.Compare(Double, a, b); (order == Less) != (x < y) || (order == Equal) != (x == y) || (order == Greater) != (x > y) {
			t.Fatalf("%x against %x = %d", x, y, order)
		}
		if got := in(TowardZero).ToInteger(Integer{Bits: 64, Signed: true}, Double, a); math.Abs(x) < 1<<63 && int64(got) != int64(x) {
			t.Fatalf("%x truncates to %d", x, int64(got))
		}
	}
}

func TestRoundsAsBigFloatDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	modes := []big.RoundingMode{big.ToNearestEven, big.ToZero, big.ToNegativeInf, big.ToPositiveInf, big.ToNearestAway}
	for range 60000 {
		f := []Format{Half, BFloat, Single, Double}[r.IntN(4)]
		a := sample(r, f)
		b := sample(r, f)
		e := Env{Mode: Mode(r.IntN(len(modes)))}
		ours, theirs := (*Env).Add, (*big.Float).Add
		if r.IntN(2) == 0 {
			ours, theirs = (*Env).Div, (*big.Float).Quo
		}
		got := ours(&e, f, a, b)
		if f.Class(got) != Normal || e.Flags&^Inexact != 0 {
			continue // big.Float has no limits to its exponent
		}
		want := new(big.Float).SetPrec(uint(f.fractionBits + 1)).SetMode(modes[e.Mode])
		theirs(want, big.NewFloat(f.Float64(a)), big.NewFloat(f.Float64(b)))
		if want.Cmp(big.NewFloat(f.Float64(got))) != 0 || (want.Acc() == big.Exact) != (e.Flags == 0) {
			t.Fatalf("%v, mode %d, on %#x and %#x = %#x, flags %b; want %v", f, e.Mode, a, b, got, e.Flags, want)
		}
	}
}

func TestCorners(t *testing.T) {
	const one, half, greatest, inf, quiet, signaling, minus = 0x3c00, 0x3800, 0x7bff, 0x7c00, 0x7e05, 0x7c03, 0x8000
	binary := func(op func(*Env, Format, uint64, uint64) uint64, a, b uint64) func(*Env) uint64 {
		return func(e *Env) uint64 { return op(e, Half, a, b) }
	}
	least := func(flavour Extremum, a, b uint64) func(*Env) uint64 {
		return func(e *Env) uint64 { return e.Min(Half, flavour, a, b) }
	}
	toByte := func(a uint64) func(*Env) uint64 {
		return func(e *Env) uint64 { return e.ToInteger(Integer{Bits: 8, Signed: true}, Half, a) }
	}
	nearlyNormal := func(e *Env) uint64 { return e.Convert(Half, Single, 0x387fffff) }
	invalidFMA := func(e *Env) uint64 { return e.FMA(Half, 0, inf, quiet) }
	arm, x86 := Env{Choices: ARM}, Env{Choices: X86}
	for name, c := range map[string]struct {
		env   Env
		run   func(*Env) uint64
		want  uint64
		flags Flags
	}{
		"overflow":               {Env{}, binary((*Env).Add, greatest, greatest), inf, Overflow | Inexact},
		"overflow toward zero":   {Env{Mode: TowardZero}, binary((*Env).Add, greatest, greatest), greatest, Overflow | Inexact},
		"to odd":                 {Env{Mode: ToOdd}, binary((*Env).Add, one, 1), one + 1, Inexact},
		"cancelling downward":    {Env{Mode: Down}, binary((*Env).Sub, one, one), minus, 0},
		"exact subnormal":        {Env{}, binary((*Env).Mul, 2, half), 1, 0},
		"underflow":              {Env{}, binary((*Env).Mul, 3, half), 2, Underflow | Inexact},
		"tiny after rounding":    {Env{}, nearlyNormal, 0x400, Inexact},
		"tiny before rounding":   {arm, nearlyNormal, 0x400, Underflow | Inexact},
		"ARM flushes a result":   {Env{Choices: ARM, FlushResults: true}, nearlyNormal, 0, Underflow},
		"ARM flushes an operand": {Env{Choices: ARM, FlushInputs: true}, binary((*Env).Add, one, 1), one, Denormal},
		"x86 flushes a result":   {Env{Choices: X86, FlushResults: true}, binary((*Env).Mul, 2, half), 0, Denormal | Underflow | Inexact},
		"by zero":                {Env{}, binary((*Env).Div, one, minus), minus | inf, DivideByZero},
		"canonical NaN":          {Env{}, binary((*Env).Add, quiet, signaling), 0x7e00, Invalid},
		"ARM's NaN":              {arm, binary((*Env).Add, quiet, signaling), 0x7e03, Invalid},
		"x86's NaN":              {x86, binary((*Env).Add, quiet, signaling), quiet, Invalid},
		"x86's default NaN":      {x86, binary((*Env).Mul, 0, inf), 0xfe00, Invalid},
		"ARM's 0×∞ + NaN":        {arm, invalidFMA, 0x7e00, Invalid},
		"x86's 0×∞ + NaN":        {x86, invalidFMA, quiet, 0},
		"RISC-V's min":           {Env{}, least(Number, signaling, one), one, Invalid},
		"ARM's min":              {arm, least(QuietNumber, signaling, one), 0x7e03, Invalid},
		"x86's min":              {x86, least(OrSecond, minus, 0), 0, 0},
		"RISC-V's NaN as a byte": {Env{}, toByte(quiet), 0x7f, Invalid},
		"ARM's NaN as a byte":    {arm, toByte(quiet), 0, Invalid},
		"x86's large byte":       {x86, toByte(greatest), 0x80, Invalid},
	} {
		if got := c.run(&c.env); got != c.want || c.env.Flags != c.flags {
			t.Errorf("%s = %#x, flags %06b; want %#x, flags %06b", name, got, c.env.Flags, c.want, c.flags)
		}
	}
}
