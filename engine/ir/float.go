package ir

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"foldstep/engine/known"
)

// A floatFormat is the encoding of a floating-point type: a sign, an exponent and a fraction.
type floatFormat struct {
	exponentBits, fractionBits int
	explicitOne                bool // the bit before the point is stored too, as on x87
}

var floatFormats = map[string]floatFormat{
	"half":     {exponentBits: 5, fractionBits: 10},
	"bfloat":   {exponentBits: 8, fractionBits: 7},
	"float":    {exponentBits: 8, fractionBits: 23},
	"double":   {exponentBits: 11, fractionBits: 52},
	"x86_fp80": {exponentBits: 15, fractionBits: 63, explicitOne: true},
	"fp128":    {exponentBits: 15, fractionBits: 112},
}

// ParseFloat gives the encoding of a floating-point literal in a type's own format, or nil if it is none.
//
// Up to release 22 LLVM writes 1.5e+00, the bits of the value as a double (0x3FF8000000000000), or
// the type's own bits behind a letter (0xH3E00). From 23 on it writes 1.5e+00, the type's own bits
// (f0x3FC00000), +inf, -qnan, +nan(0x1) or +snan(0x1), and also reads 0x1.8p0.
func ParseFloat(text string, t *Type) *big.Int {
	const maxLength = 1000
	if len(text) > maxLength {
		return nil
	}
	if digits, ok := strings.CutPrefix(text, "f0x"); ok {
		return parseBits(digits, t.Bits)
	}
	digits, isHex := strings.CutPrefix(text, "0x")
	if isHex && strings.IndexAny(digits, "HRKLM") == 0 {
		return parseLetteredBits(digits[0], digits[1:], t.Bits)
	}
	format, isIEEE := floatFormats[t.String()]
	switch {
	case t.Equal(PPC128): // a pair of doubles, of which the second is 0
		return ParseFloat(text, Double)
	case !isIEEE:
		return nil
	case isHex && !strings.ContainsAny(digits, "pP"):
		return format.fromDouble(parseBits(digits, 64))
	}
	return format.parseValue(text)
}

func parseBits(digits string, width int) *big.Int {
	if n, ok := new(big.Int).SetString(digits, 16); ok && n.Sign() >= 0 && n.BitLen() <= width {
		return n
	}
	return nil
}

func parseLetteredBits(letter byte, digits string, width int) *big.Int {
	const half = 16
	if (letter == 'L' || letter == 'M') && len(digits) == 2*half { // the low half comes first
		digits = digits[half:] + digits[:half]
	}
	return parseBits(digits, width)
}

// fromDouble converts the bits of a double. A NaN keeps the top of its payload.
func (f floatFormat) fromDouble(bits *big.Int) *big.Int {
	const doubleFraction = 52
	if bits == nil {
		return nil
	}
	x := math.Float64frombits(bits.Uint64())
	if !math.IsNaN(x) {
		return f.round(big.NewFloat(x))
	}
	fraction := new(big.Int).And(bits, known.Ones(doubleFraction))
	fraction.Lsh(fraction, uint(f.fractionBits)).Rsh(fraction, doubleFraction)
	return f.encode(math.Signbit(x), f.maxExponent(), fraction)
}

func (f floatFormat) parseValue(text string) *big.Int {
	negative := strings.HasPrefix(text, "-")
	kind, payloadText, _ := strings.Cut(strings.TrimSuffix(strings.TrimLeft(text, "+-"), ")"), "(0x")
	if kind != "qnan" && kind != "nan" && kind != "snan" {
		const precision = 512 // far more than any format has, so that rounding twice does no harm
		if _, err := strconv.ParseFloat(text, 64); errors.Is(err, strconv.ErrSyntax) || hasHugeExponent(text) {
			return nil
		}
		x, _, err := big.ParseFloat(text, 0, precision, big.ToNearestEven)
		if err != nil {
			return nil
		}
		return f.round(x)
	}
	fraction := parseBits(cmp.Or(payloadText, "0"), f.fractionBits-1)
	if fraction == nil {
		return nil
	}
	if kind != "snan" {
		fraction.SetBit(fraction, f.fractionBits-1, 1)
	}
	return f.encode(negative, f.maxExponent(), fraction)
}

// hasHugeExponent reports whether a number is far outside every format, and would take long to convert.
func hasHugeExponent(text string) bool {
	const maxDigits = 5
	marks := "eE"
	if strings.Contains(text, "x") {
		marks = "pP"
	}
	at := strings.IndexAny(text, marks)
	return at >= 0 && len(strings.TrimLeft(text[at+1:], "+-0")) > maxDigits
}

func (f floatFormat) maxExponent() int { return 1<<f.exponentBits - 1 }

// round encodes the nearest value of the format, with ties to even.
func (f floatFormat) round(x *big.Float) *big.Int {
	if x.IsInf() {
		return f.encode(x.Signbit(), f.maxExponent(), new(big.Int))
	}
	bias := f.maxExponent() / 2
	exponent := 1 // as for the subnormals
	if x.Sign() != 0 {
		exponent = max(1, x.MantExp(nil)-1+bias)
	}
	// Scale the last place of the fraction to 1, and round to an integer.
	scaled := new(big.Float).SetMantExp(new(big.Float).Abs(x), f.fractionBits+bias-exponent)
	significand, _ := scaled.Int(nil)
	rest := new(big.Float).Sub(scaled, new(big.Float).SetInt(significand))
	if order := rest.Cmp(big.NewFloat(0.5)); order > 0 || order == 0 && significand.Bit(0) == 1 {
		significand.Add(significand, big.NewInt(1))
	}
	// Above the fraction stands 0 for a subnormal, 2 if rounding has carried, and otherwise 1.
	exponent += int(new(big.Int).Rsh(significand, uint(f.fractionBits)).Int64()) - 1
	if exponent >= f.maxExponent() {
		return f.encode(x.Signbit(), f.maxExponent(), new(big.Int))
	}
	return f.encode(x.Signbit(), exponent, significand.And(significand, known.Ones(f.fractionBits)))
}

func (f floatFormat) encode(negative bool, exponent int, fraction *big.Int) *big.Int {
	top := int64(exponent)
	if negative {
		top |= 1 << f.exponentBits
	}
	if f.explicitOne {
		top = top<<1 | int64(min(exponent, 1))
	}
	bits := new(big.Int).Lsh(big.NewInt(top), uint(f.fractionBits))
	return bits.Or(bits, fraction)
}
