package ir

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestFloatLiteralsOfEveryRelease(t *testing.T) {
	for _, c := range []struct {
		t          *Type
		text, want string
	}{
		{Float, "1.000000e-01", "3dcccccd"},
		{Float, "0x3FB99999A0000000", "3dcccccd"},
		{Float, "f0x3DCCCCCC", "3dcccccc"},
		{Float, "-0.000000e+00", "80000000"},
		{Float, "0x1.8p0", "3fc00000"},
		{Float, "-inf", "ff800000"},
		{Float, "0xFFF0000000000000", "ff800000"},
		{Float, "+qnan", "7fc00000"},
		{Float, "-nan(0x1)", "ffc00001"},
		{Float, "0xFFF8000020000000", "ffc00001"},
		{Float, "+snan(0x200000)", "7fa00000"},
		{Half, "1.000980e+00", "3c01"},
		{Half, "0xH3C01", "3c01"},
		{BFloat, "7.873530e-03", "3c01"},
		{FP80, "1.000000e+00", "3fff8000000000000000"},
		{FP80, "+inf", "7fff8000000000000000"},
		{FP128, "1.000000e+00", "3fff0000000000000000000000000000"},
		{FP128, "0xL00000000000000013FFF000000000000", "3fff0000000000000000000000000001"},
		{Float, "f0x100000000", "<nil>"},
		{Float, "1e999999999", "<nil>"},
		{Float, "1.5x", "<nil>"},
	} {
		if got := ParseFloat(c.text, c.t).Text(16); got != c.want {
			t.Errorf("%s %s: got %s, want %s", c.t, c.text, got, c.want)
		}
	}
}

func TestDecimalsRoundAsGoRoundsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := strconv.FormatFloat(math.Ldexp(random.Float64(), random.IntN(300)-160), 'e', random.IntN(20), 64)
		single, _ := strconv.ParseFloat(text, 32)
		double, _ := strconv.ParseFloat(text, 64)
		if ParseFloat(text, Float).Uint64() != uint64(math.Float32bits(float32(single))) ||
			ParseFloat(text, Double).Uint64() != math.Float64bits(double) {
			t.Fatalf("%s is read as %x and %x", text, ParseFloat(text, Float), ParseFloat(text, Double))
		}
	}
}
