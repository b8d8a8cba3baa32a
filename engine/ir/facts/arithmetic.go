package facts

import (
	"fmt"
	"math/big"

	"foldstep/engine/ir"
	"foldstep/engine/known"
)

func (q query) addNonZero(in *ir.Instr) reasoning {
	if in.Flags.Has(ir.NUW) {
		return q.needsEitherOperand(in, "an add nuw")
	}
	x, y := in.Operand(0), in.Operand(1)
	a, b := q.bits(x), q.bits(y)
	found := unproved(fmt.Sprintf("without nuw, %s + %s may wrap around to 0", x, y))
	if a.NonNegative() && b.NonNegative() {
		found = q.needsEitherOperand(in, "an add that cannot wrap")
		if found.holds {
			return found
		}
	}
	belowSign := func(bits known.Bits) bool { return bits.Width > 1 && bits.Resize(bits.Width-1).NonZero() }
	switch {
	case a.Negative() && b.Negative() && (belowSign(a) || belowSign(b)):
		return proved("it adds two negative values, which are not both the least one")
	case a.NonNegative() && q.isPowerOfTwo(y), b.NonNegative() && q.isPowerOfTwo(x):
		return proved("it adds a power of two to a value that is not negative")
	case a.Add(b, known.Flags{NSW: in.Flags.Has(ir.NSW) || in.Op == ir.Call}).NonZero():
		return proved("a bit of the sum is always set")
	}
	return found
}

func (q query) subNonZero(in *ir.Instr) reasoning {
	x, y := in.Operand(0), in.Operand(1)
	switch {
	case ir.IsZero(x) && q.nonZero(y).Holds:
		return proved(fmt.Sprintf("it is zero only if %s is", y), q.nonZero(y))
	case q.knownNotEqual(x, y):
		return proved(fmt.Sprintf("%s and %s always differ", x, y))
	}
	return unproved(fmt.Sprintf("%s and %s may be equal", x, y))
}

func (q query) mulNonZero(in *ir.Instr) reasoning {
	if in.Flags.Has(ir.NUW | ir.NSW) {
		return q.needsBothOperands(in, "a mul "+in.Flags.String())
	}
	for i := range 2 {
		if other := in.Operand(1 - i); q.bits(in.Operand(i)).Odd() {
			proof := q.nonZero(other)
			holds := proof.Holds || i == 1 && q.bits(other).NonZero()
			return reasoning{holds, fmt.Sprintf("an odd multiple of %s is zero only if %s is", other, other), []Proof{proof}}
		}
	}
	_, a := q.bits(in.Operand(0)).TrailingZeros()
	_, b := q.bits(in.Operand(1)).TrailingZeros()
	if a+b < in.Ty.Bits {
		return proved("both factors have a set bit low enough to survive")
	}
	return unproved("without nuw or nsw, the product may wrap around to 0")
}

func (q query) shiftNonZero(in *ir.Instr) reasoning {
	if in.Flags.Has(ir.NUW | ir.NSW | ir.Exact) {
		return q.needsOperand(in, fmt.Sprintf("a shift with %s", in.Flags))
	}
	x := in.Operand(0)
	value := q.bits(x)
	amount := q.bits(in.Operand(1))
	width := in.Ty.Bits
	flag, backwards := "exact", known.Left
	if in.Op == ir.Shl {
		flag, backwards = "nuw", known.Right
	}
	if in.Op == ir.Shl && value.Odd() || in.Op != ir.Shl && value.Negative() {
		return proved(fmt.Sprintf("the last bit of %s to be shifted out is set", x))
	}
	if !value.IsUnknown() && amount.Max().Cmp(big.NewInt(int64(width))) < 0 {
		most := int(amount.Max().Int64())
		if value.ShiftBy(direction(in.Op), most).NonZero() {
			return proved(fmt.Sprintf("a set bit of %s survives a shift by up to %d", x, most))
		}
		if value.ShiftBy(backwards, width-most).Max().Sign() == 0 {
			return q.needsOperand(in, "a shift that drops only zeros")
		}
	}
	return unproved(fmt.Sprintf("without %s, every set bit of %s may be shifted out", flag, x))
}

func (q query) divNonZero(in *ir.Instr) reasoning {
	if in.Flags.Has(ir.Exact) {
		return q.needsOperand(in, "an exact division")
	}
	x, y := in.Operand(0), in.Operand(1)
	a, b := q.bits(x), q.bits(y)
	if in.Op == ir.SDiv && (!a.NonNegative() || !b.NonNegative()) {
		if !a.IsUnknown() {
			q.noteUnmodelled(in)
		}
	} else if !a.IsUnknown() && a.Min().Cmp(b.Max()) >= 0 {
		return proved(fmt.Sprintf("%s is never below %s", x, y))
	}
	return unproved(fmt.Sprintf("%s may be smaller than %s", x, y))
}

// isPowerOfTwo reports whether exactly one bit of v is set.
func (q query) isPowerOfTwo(v ir.Value) bool {
	if value := ir.IntValue(v); value != nil {
		return known.CountOnes(value) == 1
	}
	in, ok := v.(*ir.Instr)
	if !ok {
		return false
	}
	op, top := operation(in), v.Type().Bits-1
	if op == "llvm.vscale" {
		return ir.Has(q.function.Attributes, "vscale_range")
	}
	if isOneOf(op, ir.Shl, ir.LShr) {
		if c := ir.IntValue(in.Operand(0)); c != nil && known.CountOnes(c) == 1 &&
			(op == ir.Shl && c.Bit(0) == 1 || op == ir.LShr && c.Bit(top) == 1) {
			return true
		}
	}
	if q.depth >= maxDepth {
		return false
	}
	q = q.deeper()
	operand := func(i int) bool { return q.isPowerOfTwo(in.Operand(i)) }
	switch op {
	case ir.ZExt, "llvm.bswap", "llvm.bitreverse":
		return operand(0)
	case ir.Shl, ir.LShr, ir.UDiv:
		return in.Flags.Has(ir.NUW|ir.NSW|ir.Exact) && operand(0)
	case ir.Mul:
		return operand(0) && operand(1) && q.nonZero(v).Holds
	case ir.Select:
		return operand(1) && operand(2)
	case "llvm.umin", "llvm.umax", "llvm.smin", "llvm.smax":
		return operand(0) && operand(1)
	case ir.Phi:
		return q.phiIsPowerOfTwo(in)
	}
	return false
}

func (q query) phiIsPowerOfTwo(phi *ir.Instr) bool {
	if update, entry, step := recurrence(phi); update != nil && update.Flags.Has(ir.NUW|ir.NSW|ir.Exact) &&
		q.isPowerOfTwo(phi.Operand(entry)) {
		shifts := isOneOf(update.Op, ir.Shl, ir.LShr)
		scales := isOneOf(update.Op, ir.Mul, ir.UDiv) && q.isPowerOfTwo(step)
		if (shifts || scales) && (update.Op == ir.Mul || update.Operand(0) == phi) {
			return true
		}
	}
	for i := range phi.Operands {
		if phi.Operand(i) != phi && !q.forPhiInput(phi, i).isPowerOfTwo(phi.Operand(i)) {
			return false
		}
	}
	return true
}

// knownNotEqual reports whether two values are never equal.
func (q query) knownNotEqual(x, y ir.Value) bool {
	if same(x, y) || q.depth >= maxDepth {
		return false
	}
	if a, b := injectiveOperands(x, y); a != nil {
		return q.deeper().knownNotEqual(a, b)
	}
	if a, b := ir.As(x, ir.Phi), ir.As(y, ir.Phi); a != nil && b != nil && a.Block == b.Block {
		q.noteUnmodelled(x)
	}
	return q.alwaysChanges(x, y) || q.alwaysChanges(y, x) || q.bits(x).UnionWith(q.bits(y)).HasConflict() ||
		q.differsFromBothArms(x, y) || q.differsFromBothArms(y, x)
}

// injectiveOperands looks through one operation that is applied to both values, and that never maps two values to one.
func injectiveOperands(x, y ir.Value) (ir.Value, ir.Value) {
	a, b := ir.Definition(x), ir.Definition(y)
	if a == nil || b == nil || a.Op != b.Op {
		return nil, nil
	}
	shared := a.Flags & b.Flags
	switch a.Op {
	case ir.ZExt, ir.SExt:
		if a.Operand(0).Type().Equal(b.Operand(0).Type()) {
			return a.Operand(0), b.Operand(0)
		}
	case ir.Add, ir.Xor, ir.Or:
		for i := range 2 {
			if other := otherOperand(b, a.Operand(i)); other != nil && (a.Op != ir.Or || shared.Has(ir.Disjoint)) {
				return a.Operand(1 - i), other
			}
		}
	case ir.Sub:
		for i := range 2 {
			if same(a.Operand(i), b.Operand(i)) {
				return a.Operand(1 - i), b.Operand(1 - i)
			}
		}
	case ir.Mul, ir.Shl, ir.LShr, ir.AShr:
		by := a.Operand(1)
		if shared.Has(ir.NUW|ir.NSW|ir.Exact) && same(by, b.Operand(1)) && (a.Op != ir.Mul || ir.IntValue(by) != nil && !ir.IsZero(by)) {
			return a.Operand(0), b.Operand(0)
		}
	}
	return nil, nil
}

// alwaysChanges reports whether result is x after an operation that cannot leave it as it was.
func (q query) alwaysChanges(x, result ir.Value) bool {
	in := ir.Definition(result)
	if in == nil || !in.Op.IsBinary() || otherOperand(in, x) == nil {
		return false
	}
	switch by := ir.IntValue(in.Operand(1)); {
	case in.Op == ir.Add, in.Op == ir.Xor, in.Flags.Has(ir.Disjoint):
		return q.deeper().nonZero(otherOperand(in, x)).Holds
	case by == nil || by.Sign() == 0 || !in.Flags.Has(ir.NUW|ir.NSW) || !same(in.Operand(0), x):
		return false
	default:
		return (in.Op == ir.Shl || in.Op == ir.Mul && by.BitLen() > 1) && q.deeper().nonZero(x).Holds
	}
}

func (q query) differsFromBothArms(choice, y ir.Value) bool {
	a, b := ir.As(choice, ir.Select), ir.As(y, ir.Select)
	if a == nil {
		return false
	}
	q = q.deeper()
	if b != nil && a.Operand(0) == b.Operand(0) {
		return q.knownNotEqual(a.Operand(1), b.Operand(1)) && q.knownNotEqual(a.Operand(2), b.Operand(2))
	}
	return q.knownNotEqual(a.Operand(1), y) && q.knownNotEqual(a.Operand(2), y)
}
