package facts

import (
	"math/big"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/known"
)

// bits is what is known of an integer or a pointer; of a vector, what holds in every lane.
func (q query) bits(v ir.Value) known.Bits { return memoized(q.knownBits, q, v, q.computeBits) }

func (q query) width(v ir.Value) int { return max(1, q.function.Layout.Bits(v.Type().Scalar())) }

func (q query) computeBits(v ir.Value) known.Bits {
	width, in := q.width(v), ir.Definition(v)
	if value := ir.IntValue(v); value != nil {
		return known.Constant(value, width)
	}
	if v.Type().Kind != ir.IntKind || width > maxIntBits {
		if !hasNoAnnotations(v) && q.depth < maxDepth {
			q.noteUnmodelled(v)
		}
		return known.Unknown(width)
	}
	if in != nil && q.depth >= maxDepth {
		return known.Unknown(width)
	}
	bits := rangeBits(v, width)
	if in != nil {
		bits = bits.UnionWith(q.deeper().resultBits(in, width))
	}
	if bits.HasConflict() {
		return known.Unknown(width)
	}
	return bits
}

// hasNoAnnotations reports whether LLVM has nothing to go on about a pointer, a vector or a wide integer.
func hasNoAnnotations(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Arg:
		return v.Ranges == nil && !ir.Has(v.Attributes, "align")
	case *ir.Instr:
		return v.Op == ir.Load && v.Ranges == nil && v.Metadata["align"] == ""
	}
	return v.Type().Scalar().Kind == ir.FloatKind && !ir.IsConstant(v)
}

func rangesOf(v ir.Value) []ir.Range {
	if l := ir.LocalOf(v); l != nil {
		return l.Ranges
	}
	return nil
}

func rangeBits(v ir.Value, width int) known.Bits {
	bits := known.Unknown(width)
	for i, r := range rangesOf(v) {
		last := new(big.Int).And(new(big.Int).Sub(r.High, big.NewInt(1)), known.Ones(width))
		if within := known.Between(r.Low, last, width); i == 0 {
			bits = within
		} else {
			bits = bits.IntersectWith(within)
		}
	}
	return bits
}

func (q query) resultBits(in *ir.Instr, width int) known.Bits {
	operand := func(i int) known.Bits { return q.bits(in.Operand(i)) }
	switch in.Op {
	case ir.And, ir.Or, ir.Xor:
		return q.logicBits(in, operand(0), operand(1))
	case ir.Add:
		return operand(0).Add(operand(1), wrapFlags(in))
	case ir.Sub:
		return operand(0).Sub(operand(1), wrapFlags(in))
	case ir.Mul:
		return q.productBits(in, operand(0), operand(1))
	case ir.UDiv:
		return operand(0).UDiv(operand(1), wrapFlags(in))
	case ir.URem:
		return operand(0).URem(operand(1))
	case ir.Shl, ir.LShr, ir.AShr:
		return q.shiftBits(in, operand(0), operand(1))
	case ir.ZExt, ir.Trunc, ir.PtrToInt, ir.PtrToAddr:
		source := operand(0)
		if in.Flags.Has(ir.NNeg) && !source.Negative() {
			source = source.UnionWith(known.Sign(false, source.Width))
		}
		return source.ZeroExtend(width)
	case ir.SExt:
		return operand(0).SignExtend(width)
	case ir.Select:
		return q.armBits(in, true).IntersectWith(q.armBits(in, false))
	case ir.Phi:
		return q.phiBits(in, width)
	case ir.Freeze:
		if q.neverPoison(in.Operand(0)) {
			return operand(0)
		}
	case ir.Call, ir.Invoke:
		return q.callBits(in, width)
	case ir.SDiv, ir.SRem, ir.BitCast, ir.ExtractElement:
		q.noteUnmodelledIfAnyBitKnown(in, in.Operands...)
	case ir.ExtractValue:
		if call := ir.As(in.Operand(0), ir.Call); call != nil && strings.HasSuffix(call.Intrinsic(), ".with.overflow") {
			q.noteUnmodelledIfAnyBitKnown(in, call.Operands...)
		}
	}
	return known.Unknown(width)
}

// noteUnmodelledIfAnyBitKnown is for an operation that LLVM follows and we do not. From nothing, it too learns nothing.
func (q query) noteUnmodelledIfAnyBitKnown(in *ir.Instr, operands ...*ir.Use) {
	if in.Op == ir.ExtractElement {
		operands = operands[:1]
	}
	if slices.ContainsFunc(operands, func(operand *ir.Use) bool { return !q.bits(operand.Value).IsUnknown() }) {
		q.noteUnmodelled(in)
	}
}

func (q query) logicBits(in *ir.Instr, a, b known.Bits) known.Bits {
	bits := a.Xor(b)
	switch in.Op {
	case ir.And:
		bits = a.And(b)
	case ir.Or:
		bits = a.Or(b)
	}
	// x and x plus an odd number differ in their lowest bit.
	for i := range 2 {
		sum, ok := in.Operand(i).(*ir.Instr)
		if !ok || !isOneOf(sum.Op, ir.Add, ir.Sub) || bits.Odd() || bits.Not().Odd() {
			continue
		}
		if step := otherOperand(sum, in.Operand(1-i)); step != nil && q.bits(step).Odd() {
			even := known.MultipleOf(1, a.Width)
			if in.Op == ir.And {
				return bits.UnionWith(even)
			}
			return bits.UnionWith(even.Not())
		}
	}
	return bits
}

func (q query) productBits(in *ir.Instr, a, b known.Bits) known.Bits {
	bits := a.Mul(b, wrapFlags(in))
	if in.Operand(0) == in.Operand(1) && in.Flags.Has(ir.NSW) && !bits.Negative() {
		return bits.UnionWith(known.Sign(false, a.Width))
	}
	return bits
}

func direction(op ir.Op) known.Direction {
	return known.Direction(slices.Index([]ir.Op{ir.Shl, ir.LShr, ir.AShr}, op))
}

func (q query) shiftBits(in *ir.Instr, value, amount known.Bits) known.Bits {
	least := 0
	if amount.Max().Cmp(big.NewInt(int64(value.Width))) < 0 && q.nonZero(in.Operand(1)).Holds {
		least = 1
	}
	return value.Shift(direction(in.Op), amount, least, wrapFlags(in))
}

// armBits is what is known of one side of a select, given that it is chosen.
func (q query) armBits(in *ir.Instr, outcome bool) known.Bits {
	arm := armOf(in, outcome)
	bits := q.bits(arm)
	if refined := bits.UnionWith(q.impliedBits(in.Operand(0), outcome, arm)); !refined.HasConflict() && q.neverUndef(arm) {
		return refined
	}
	return bits
}

// impliedBits is what the outcome of a condition says of v.
func (q query) impliedBits(condition ir.Value, outcome bool, v ir.Value) known.Bits {
	if t, ok := comparisonOf(condition, v); ok && ir.Definition(condition).Operand(0) == v {
		return t.given(outcome).bits(q.width(v))
	}
	logic, ok := condition.(*ir.Instr)
	if !ok || !isOneOf(logic.Op, ir.And, ir.Or) || q.depth >= maxDepth {
		return known.Unknown(q.width(v))
	}
	a := q.deeper().impliedBits(logic.Operand(0), outcome, v)
	b := q.deeper().impliedBits(logic.Operand(1), outcome, v)
	if outcome == (logic.Op == ir.And) {
		return a.UnionWith(b)
	}
	return a.IntersectWith(b)
}

func armOf(in *ir.Instr, outcome bool) ir.Value {
	if outcome {
		return in.Operand(1)
	}
	return in.Operand(2)
}

func (q query) phiBits(phi *ir.Instr, width int) known.Bits {
	bits := q.recurrenceBits(phi, width)
	if !bits.IsUnknown() || q.depth >= maxDepth {
		return bits
	}
	first := true
	for i := range phi.Operands {
		if phi.Operand(i) == phi {
			continue
		}
		input := q.inputBits(phi, i)
		if !first {
			input = input.IntersectWith(bits)
		}
		bits, first = input, false
		if bits.IsUnknown() {
			break
		}
	}
	return bits
}

func (q query) inputBits(phi *ir.Instr, i int) known.Bits {
	input, q := phi.Operand(i), q.forPhiInput(phi, i)
	// Where the input chooses between the phi itself and something else, only that is new.
	if choice := ir.As(input, ir.Select); choice != nil && (choice.Operand(1) == phi || choice.Operand(2) == phi) {
		return q.bits(armOf(choice, choice.Operand(2) == phi))
	}
	if inner := ir.As(input, ir.Phi); inner != nil && len(inner.Operands) == 2 && otherOperand(inner, phi) != nil {
		return q.bits(otherOperand(inner, phi))
	}
	bits := q.bits(input)
	if t, ok := comparisonOnEdge(phi, i); ok && !bits.IsConstant() {
		bits = bits.UnionWith(t.bits(bits.Width))
		if bits.HasConflict() {
			return known.Unknown(bits.Width)
		}
	}
	return bits
}

// recurrenceBits is what every iteration of a loop keeps of the start value.
func (q query) recurrenceBits(phi *ir.Instr, width int) known.Bits {
	update, entry, step := recurrence(phi)
	if update == nil {
		return known.Unknown(width)
	}
	q.at = phi.Target(entry).Terminator()
	start, updatesPhi := q.bits(phi.Operand(entry)), update.Operand(0) == phi
	zeros, _ := start.TrailingZeros()
	leading := known.AtMost(start.Max(), width)
	switch op := update.Op; {
	case op == ir.Shl && updatesPhi:
		return known.MultipleOf(zeros, width)
	case isOneOf(op, ir.LShr, ir.UDiv) && updatesPhi, op == ir.URem:
		return leading
	case op == ir.AShr && updatesPhi:
		return leading.UnionWith(known.AtMost(start.Not().Max(), width).Not())
	case !isOneOf(op, ir.Add, ir.Sub, ir.And, ir.Or, ir.Mul):
		return known.Unknown(width)
	}
	q.at = phi.Target(1 - entry).Terminator()
	by := q.bits(step)
	stepZeros, _ := by.TrailingZeros()
	bits := known.MultipleOf(min(zeros, stepZeros), width)
	if update.Op == ir.Sub {
		by = by.Not()
	}
	switch {
	case !update.Flags.Has(ir.NSW), update.Op == ir.Sub && !updatesPhi:
	case start.NonNegative() && by.NonNegative():
		return bits.UnionWith(known.Sign(false, width))
	case start.Negative() && by.Negative() && update.Op != ir.Mul:
		return bits.UnionWith(known.Sign(true, width))
	}
	return bits
}
