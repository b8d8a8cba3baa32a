// Package integer holds the integer operations of all machines, on elements of 1 to 64 bits.
// Operands and results are zero-extended to a uint64, whatever their sign.
package integer

import (
	"math/bits"
)

// Op is an operation on two elements of a width.
type Op func(a, b uint64, width int) uint64

// Ones returns the element with all bits set.
func Ones(width int) uint64 { return 1<<width - 1 }

// Signed reads an element as a signed number.
func Signed(a uint64, width int) int64 { return int64(a<<(64-width)) >> (64 - width) }

// SignExtend widens an element, keeping its signed value.
func SignExtend(a uint64, from, to int) uint64 { return uint64(Signed(a, from)) & Ones(to) }

// MaxSigned is the largest signed element.
func MaxSigned(width int) uint64 { return Ones(width - 1) }

// MinSigned is the smallest signed element.
func MinSigned(width int) uint64 { return 1 << (width - 1) }

// Bit is 1 for true.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Add wraps.
func Add(a, b uint64, width int) uint64 { return (a + b) & Ones(width) }

// Sub wraps.
func Sub(a, b uint64, width int) uint64 { return (a - b) & Ones(width) }

// Mul wraps.
func Mul(a, b uint64, width int) uint64 { return a * b & Ones(width) }

// MulHighS is the upper half of the signed product.
func MulHighS(a, b uint64, width int) uint64 {
	return S(a, width).Mul(S(b, width)).Shr(width).Wrap(width)
}

// MulHighU is the upper half of the unsigned product.
func MulHighU(a, b uint64, width int) uint64 { return U(a).Mul(U(b)).Shr(width).Wrap(width) }

// MulHighSU is the upper half of the product of a signed a and an unsigned b.
func MulHighSU(a, b uint64, width int) uint64 { return S(a, width).Mul(U(b)).Shr(width).Wrap(width) }

// DivU gives all ones for a divisor of zero. A machine that does otherwise tests for zero first.
func DivU(a, b uint64, width int) uint64 {
	if b == 0 {
		return Ones(width)
	}
	return a / b
}

// DivS rounds towards zero and wraps. It gives all ones for a divisor of zero.
func DivS(a, b uint64, width int) uint64 {
	if b == 0 {
		return Ones(width)
	}
	return uint64(Signed(a, width)/Signed(b, width)) & Ones(width)
}

// RemU gives a for a divisor of zero.
func RemU(a, b uint64, _ int) uint64 {
	if b == 0 {
		return a
	}
	return a % b
}

// RemS has the sign of a. It gives a for a divisor of zero.
func RemS(a, b uint64, width int) uint64 {
	if b == 0 {
		return a
	}
	return uint64(Signed(a, width)%Signed(b, width)) & Ones(width)
}

// Shl shifts left. Like the other shifts it takes the whole amount, so a large one shifts everything out.
func Shl(a, amount uint64, width int) uint64 { return a << amount & Ones(width) }

// Shr shifts zeros in from the left.
func Shr(a, amount uint64, _ int) uint64 { return a >> amount }

// Sar shifts the sign in from the left.
func Sar(a, amount uint64, width int) uint64 { return uint64(Signed(a, width)>>amount) & Ones(width) }

// RotateLeft takes the amount modulo the width.
func RotateLeft(a, amount uint64, width int) uint64 {
	amount %= uint64(width)
	return (a<<amount | a>>(uint64(width)-amount)) & Ones(width)
}

// RotateRight takes the amount modulo the width.
func RotateRight(a, amount uint64, width int) uint64 {
	return RotateLeft(a, uint64(width)-amount%uint64(width), width)
}

// Eq is 1 if a == b, else 0.
func Eq(a, b uint64, _ int) uint64 { return Bit(a == b) }

// Ne is 1 if a != b, else 0.
func Ne(a, b uint64, _ int) uint64 { return Bit(a != b) }

// LtU is 1 if a < b unsigned, else 0.
func LtU(a, b uint64, _ int) uint64 { return Bit(a < b) }

// LeU is 1 if a <= b unsigned, else 0.
func LeU(a, b uint64, _ int) uint64 { return Bit(a <= b) }

// LtS is 1 if a < b signed, else 0.
func LtS(a, b uint64, width int) uint64 { return Bit(Signed(a, width) < Signed(b, width)) }

// LeS is 1 if a <= b signed, else 0.
func LeS(a, b uint64, width int) uint64 { return Bit(Signed(a, width) <= Signed(b, width)) }

// Swapped returns op with its operands exchanged: Swapped(LtS) is "greater than".
func Swapped(op Op) Op { return func(a, b uint64, width int) uint64 { return op(b, a, width) } }

// MinU is the unsigned minimum.
func MinU(a, b uint64, _ int) uint64 { return min(a, b) }

// MaxU is the unsigned maximum.
func MaxU(a, b uint64, _ int) uint64 { return max(a, b) }

// MinS is the signed minimum.
func MinS(a, b uint64, width int) uint64 {
	return uint64(min(Signed(a, width), Signed(b, width))) & Ones(width)
}

// MaxS is the signed maximum.
func MaxS(a, b uint64, width int) uint64 {
	return uint64(max(Signed(a, width), Signed(b, width))) & Ones(width)
}

// Abs wraps, so the smallest element stays as it is.
func Abs(a uint64, width int) uint64 { return MaxS(a, Sub(0, a, width), width) }

// LeadingZeros is the width for zero.
func LeadingZeros(a uint64, width int) uint64 { return uint64(width - bits.Len64(a)) }

// TrailingZeros is the width for zero.
func TrailingZeros(a uint64, width int) uint64 { return uint64(min(bits.TrailingZeros64(a), width)) }

// CountOnes is the number of set bits.
func CountOnes(a uint64, _ int) uint64 { return uint64(bits.OnesCount64(a)) }

// ReverseBits mirrors the element.
func ReverseBits(a uint64, width int) uint64 { return bits.Reverse64(a) >> (64 - width) }

// ReverseBytes swaps the byte order.
func ReverseBytes(a uint64, width int) uint64 { return bits.ReverseBytes64(a) >> (64 - width) }
