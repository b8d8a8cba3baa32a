package integer

import (
	"math/big"
	"testing"

	"foldstep/engine/seeded"

	"pgregory.net/rapid"
)

func exact(a uint64, width int, signed bool) *big.Int {
	if signed {
		return big.NewInt(Signed(a, width))
	}
	return new(big.Int).SetUint64(a)
}

func wrapped(x *big.Int, width int) uint64 {
	return new(big.Int).And(x, exact(Ones(width), 64, false)).Uint64()
}

func draw(t *rapid.T) (a, b uint64, width int) {
	width = rapid.IntRange(1, 64).Draw(t, "width")
	return uint64(rapid.Int64().Draw(t, "a")) & Ones(width), uint64(rapid.Int64().Draw(t, "b")) & Ones(width), width
}

func TestOpsAgainstBigNumbers(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		a, b, width := draw(t)
		b = max(b, 1)
		high := func(z, x, y *big.Int) *big.Int { return z.Rsh(z.Mul(x, y), uint(width)) }
		for i, c := range []struct {
			op               Op
			signedA, signedB bool
			want             func(z, x, y *big.Int) *big.Int
		}{
			{Add, true, true, (*big.Int).Add}, {Sub, true, true, (*big.Int).Sub}, {Mul, true, true, (*big.Int).Mul},
			{DivS, true, true, (*big.Int).Quo}, {DivU, false, false, (*big.Int).Quo},
			{RemS, true, true, (*big.Int).Rem}, {RemU, false, false, (*big.Int).Rem},
			{MulHighS, true, true, high}, {MulHighU, false, false, high}, {MulHighSU, true, false, high},
		} {
			want := wrapped(c.want(new(big.Int), exact(a, width, c.signedA), exact(b, width, c.signedB)), width)
			if got := c.op(a, b, width); got != want {
				t.Fatalf("operation %d gives %#x, want %#x", i, got, want)
			}
		}
	})
}

func TestClamp(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		a, b, width := draw(t)
		signed := rapid.Bool().Draw(t, "signed")
		difference := new(big.Int).Sub(exact(a, width, signed), exact(b, width, signed))
		got, saturated := Extend(a, width, signed).Sub(Extend(b, width, signed)).Clamp(width, signed)
		want := wrapped(difference, width)
		fits := exact(want, width, signed).Cmp(difference) == 0
		if !fits {
			want = Bit(signed) * (MaxSigned(width) + Bit(difference.Sign() < 0))
		}
		if got != want || saturated == fits {
			t.Fatalf("got %#x, %t; want %#x, %t", got, saturated, want, !fits)
		}
	})
}

func TestRound(t *testing.T) {
	quarters := []int64{-6, -2, 1, 2, 3, 4, 6, 9}
	for mode, want := range map[Rounding][]int64{
		NearestUp:   {-1, 0, 0, 1, 1, 1, 2, 2},
		NearestEven: {-2, 0, 0, 0, 1, 1, 2, 2},
		Down:        {-2, -1, 0, 0, 0, 1, 1, 2},
		ToOdd:       {-1, -1, 1, 1, 1, 1, 1, 3},
	} {
		for i, n := range quarters {
			if got := int64(S(uint64(n), 64).Shl(70).Round(72, mode).Lo); got != want[i] {
				t.Errorf("mode %d rounds %d/4 to %d, want %d", mode, n, got, want[i])
			}
		}
	}
}
