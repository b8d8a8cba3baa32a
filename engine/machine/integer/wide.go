package integer

import "math/bits"

// Wide is a signed 128-bit number: the exact result that widening, averaging, rounding
// and saturating operations go through. A signed saturating add is S(a, w).Add(S(b, w)).ClampS(w).
type Wide struct{ Hi, Lo uint64 }

// S reads an element as signed.
func S(a uint64, width int) Wide {
	n := Signed(a, width)
	return Wide{uint64(n >> 63), uint64(n)}
}

// U reads an element as unsigned.
func U(a uint64) Wide { return Wide{0, a} }

// Extend is S or U.
func Extend(a uint64, width int, signed bool) Wide {
	if signed {
		return S(a, width)
	}
	return U(a)
}

// Add is x + y.
func (x Wide) Add(y Wide) Wide {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	return Wide{x.Hi + y.Hi + carry, lo}
}

// Sub is x - y.
func (x Wide) Sub(y Wide) Wide {
	lo, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	return Wide{x.Hi - y.Hi - borrow, lo}
}

// Mul is the low 128 bits of x * y.
func (x Wide) Mul(y Wide) Wide {
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	return Wide{hi + x.Hi*y.Lo + x.Lo*y.Hi, lo}
}

// Negative reports whether x < 0.
func (x Wide) Negative() bool { return int64(x.Hi) < 0 }

// Shl shifts left.
func (x Wide) Shl(n int) Wide {
	if n >= 64 {
		return Wide{x.Lo << (n - 64), 0}
	}
	return Wide{x.Hi<<n | x.Lo>>(64-n), x.Lo << n}
}

// Shr shifts right, rounding down.
func (x Wide) Shr(n int) Wide {
	hi := uint64(int64(x.Hi) >> n)
	if n >= 64 {
		return Wide{hi, uint64(int64(x.Hi) >> (n - 64))}
	}
	return Wide{hi, x.Lo>>n | x.Hi<<(64-n)}
}

// Rounding is what a right shift does about the bits that it drops.
type Rounding uint8

// The fixed-point rounding modes, numbered as in RISC-V's vxrm.
const (
	NearestUp Rounding = iota // as ARM's rounding instructions do
	NearestEven
	Down
	ToOdd
)

// Round shifts right by n and rounds.
func (x Wide) Round(n int, mode Rounding) Wide {
	if n == 0 {
		return x
	}
	kept, withHalf := x.Shr(n), x.Shr(n-1)
	odd := kept.Lo&1 != 0
	half := withHalf.Lo&1 != 0
	rest := withHalf.Shl(n-1) != x
	var up bool
	switch mode {
	case NearestUp:
		up = half
	case NearestEven:
		up = half && (rest || odd)
	case ToOdd:
		up = !odd && (half || rest)
	}
	return kept.Add(U(Bit(up)))
}

// Wrap returns the low bits.
func (x Wide) Wrap(width int) uint64 { return x.Lo & Ones(width) }

// ClampS returns the nearest signed element, and whether that is not x.
func (x Wide) ClampS(width int) (result uint64, saturated bool) {
	switch {
	case S(x.Lo, width) == x:
		return x.Wrap(width), false
	case x.Negative():
		return MinSigned(width), true
	}
	return MaxSigned(width), true
}

// ClampU returns the nearest unsigned element, and whether that is not x.
func (x Wide) ClampU(width int) (result uint64, saturated bool) {
	switch {
	case U(x.Wrap(width)) == x:
		return x.Lo, false
	case x.Negative():
		return 0, true
	}
	return Ones(width), true
}

// Clamp is ClampS or ClampU.
func (x Wide) Clamp(width int, signed bool) (result uint64, saturated bool) {
	if signed {
		return x.ClampS(width)
	}
	return x.ClampU(width)
}
