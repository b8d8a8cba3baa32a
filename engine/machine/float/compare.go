package float

// Order is how two values compare. Orders are bits, so that a predicate is a
// set of them, numbered as LLVM numbers its fcmp predicates: ule is Unordered|Less|Equal.
type Order uint8

// The outcomes of a comparison.
const (
	Equal Order = 1 << iota
	Greater
	Less
	Unordered
)

// Compare orders a and b, raising Invalid only for a signaling NaN.
func (e *Env) Compare(f Format, a, b uint64) Order { return e.order(e.read(f, a), e.read(f, b)) }

// CompareSignaling orders a and b, raising Invalid for any NaN.
func (e *Env) CompareSignaling(f Format, a, b uint64) Order {
	order := e.Compare(f, a, b)
	e.raiseIf(order == Unordered, Invalid)
	return order
}

func (e *Env) order(x, y operand) Order {
	if x.isNaN() || y.isNaN() {
		e.raiseIf(x.class == SignalingNaN || y.class == SignalingNaN, Invalid)
		return Unordered
	}
	e.use(x, y)
	switch {
	case x.bits == y.bits, x.class == Zero && y.class == Zero:
		return Equal
	case x.negative && !y.negative, x.negative == y.negative && x.bits < y.bits != x.negative:
		return Less
	}
	return Greater
}

// Extremum is a flavour of minimum and maximum. All but OrSecond put -0 below +0.
type Extremum uint8

// The flavours.
const (
	// Number ignores a NaN of either kind: minimumNumber of 2019, RISC-V's fmin.
	Number Extremum = iota
	// QuietNumber ignores only a quiet NaN: minNum of 2008, ARM's vminnm.
	QuietNumber
	// Propagating gives a NaN for any NaN: minimum of 2019.
	Propagating
	// OrSecond is a < b ? a : b, as on x86.
	OrSecond
)

// Min is the lesser of a and b.
func (e *Env) Min(f Format, flavour Extremum, a, b uint64) uint64 {
	return e.extremum(flavour, Less, e.read(f, a), e.read(f, b))
}

// Max is the greater of a and b.
func (e *Env) Max(f Format, flavour Extremum, a, b uint64) uint64 {
	return e.extremum(flavour, Greater, e.read(f, a), e.read(f, b))
}

func (e *Env) extremum(flavour Extremum, wanted Order, x, y operand) uint64 {
	order := e.order(x, y)
	first := order == wanted
	switch {
	case flavour == OrSecond:
		e.raiseIf(order == Unordered, Invalid)
	case order == Equal:
		first = x.negative == (wanted == Less)
	case order == Unordered:
		signaling := x.class == SignalingNaN || y.class == SignalingNaN
		if flavour == Propagating || flavour == QuietNumber && signaling || x.isNaN() && y.isNaN() {
			return e.propagate(x.format, x, y)
		}
		first = y.isNaN()
	}
	if first {
		return x.bits
	}
	return y.bits
}
