package float

import "math/big"

// spareBits is how far a quotient or root is scaled up, so that it has bits below any format's last.
const spareBits = 128

// Add is a + b.
func (e *Env) Add(f Format, a, b uint64) uint64 {
	x, y := e.read(f, a), e.read(f, b)
	switch {
	case x.isNaN() || y.isNaN():
		return e.propagate(f, x, y)
	case x.class == Infinite && y.class == Infinite && x.negative != y.negative:
		return e.invalid(f)
	}
	e.use(x, y)
	switch {
	case x.class == Infinite:
		return x.bits
	case y.class == Infinite:
		return y.bits
	}
	return e.round(f, e.sum(x.exact(), y.exact()))
}

// Sub is a - b.
func (e *Env) Sub(f Format, a, b uint64) uint64 {
	if !f.IsNaN(b) {
		b = f.Neg(b)
	}
	return e.Add(f, a, b)
}

// Mul is a × b.
func (e *Env) Mul(f Format, a, b uint64) uint64 {
	x, y := e.read(f, a), e.read(f, b)
	switch {
	case x.isNaN() || y.isNaN():
		return e.propagate(f, x, y)
	case zeroTimesInfinity(x, y):
		return e.invalid(f)
	}
	e.use(x, y)
	if x.class == Infinite || y.class == Infinite {
		return f.signed(x.negative != y.negative, f.Infinity())
	}
	return e.round(f, product(x.exact(), y.exact()))
}

// FMA is a × b + c, rounded once.
func (e *Env) FMA(f Format, a, b, c uint64) uint64 {
	x, y, z := e.read(f, a), e.read(f, b), e.read(f, c)
	negative := x.negative != y.negative
	infinite := x.class == Infinite || y.class == Infinite
	switch {
	case zeroTimesInfinity(x, y) && z.class == QuietNaN && e.NaNs != FirstNaN:
		return e.invalid(f)
	case x.isNaN() || y.isNaN() || z.isNaN():
		if e.NaNs == SignalingFirst {
			return e.propagate(f, z, x, y)
		}
		return e.propagate(f, x, y, z)
	case zeroTimesInfinity(x, y), infinite && z.class == Infinite && z.negative != negative:
		return e.invalid(f)
	}
	e.use(x, y, z)
	switch {
	case infinite:
		return f.signed(negative, f.Infinity())
	case z.class == Infinite:
		return z.bits
	}
	return e.round(f, e.sum(product(x.exact(), y.exact()), z.exact()))
}

// Div is a / b.
func (e *Env) Div(f Format, a, b uint64) uint64 {
	x, y := e.read(f, a), e.read(f, b)
	negative := x.negative != y.negative
	switch {
	case x.isNaN() || y.isNaN():
		return e.propagate(f, x, y)
	case x.class == y.class && (x.class == Zero || x.class == Infinite):
		return e.invalid(f)
	case y.class == Zero:
		e.raiseIf(x.class != Infinite, DivideByZero)
		return f.signed(negative, f.Infinity())
	}
	e.use(x, y)
	switch {
	case x.class == Infinite:
		return f.signed(negative, f.Infinity())
	case y.class == Infinite:
		return f.signed(negative, 0)
	}
	n, d := x.exact(), y.exact()
	quotient, rest := new(big.Int).QuoRem(n.digits.Lsh(n.digits, spareBits), d.digits, new(big.Int))
	return e.round(f, exact{negative, quotient, n.exponent - d.exponent - spareBits}.withSticky(rest.Sign() != 0))
}

// Sqrt is the square root of a.
func (e *Env) Sqrt(f Format, a uint64) uint64 {
	x := e.read(f, a)
	switch {
	case x.isNaN():
		return e.propagate(f, x)
	case x.class == Zero, x.bits == f.Infinity():
		return x.bits
	case x.negative:
		return e.invalid(f)
	}
	e.use(x)
	n := x.exact()
	even := n.exponent&^1 - spareBits
	square := n.signedAt(even)
	root := new(big.Int).Sqrt(square)
	leftOver := new(big.Int).Mul(root, root).Cmp(square) != 0
	return e.round(f, exact{false, root, even / 2}.withSticky(leftOver))
}

func zeroTimesInfinity(x, y operand) bool {
	return x.class == Zero && y.class == Infinite || x.class == Infinite && y.class == Zero
}

func product(x, y exact) exact {
	return exact{x.negative != y.negative, new(big.Int).Mul(x.digits, y.digits), x.exponent + y.exponent}
}

func (e *Env) sum(x, y exact) exact {
	exponent := min(x.exponent, y.exponent)
	total := x.signedAt(exponent)
	total.Add(total, y.signedAt(exponent))
	negative := total.Sign() < 0
	if total.Sign() == 0 {
		negative = x.negative && y.negative || x.negative != y.negative && e.Mode == Down
	}
	return exact{negative, total.Abs(total), exponent}
}
