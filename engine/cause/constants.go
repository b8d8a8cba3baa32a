package cause

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"foldstep/engine/ir"
)

// otherConstants tries a few other values for each constant operand of the nearest instructions.
func (b *body) otherConstants() (sets []set) {
	const mostOperands = 6
	var perOperand []set
	for in := range b.Instrs() {
		if !in.Op.IsBinary() && !slices.Contains([]ir.Op{ir.ICmp, ir.FCmp, ir.Select, ir.Store, ir.GetElementPtr}, in.Op) {
			continue
		}
		for i := range in.Operands {
			if changes := b.otherValues(in, i); changes != nil {
				perOperand = append(perOperand, changes)
			}
		}
	}
	for _, changes := range nearest(perOperand, mostOperands) {
		sets = append(sets, singly(changes)...)
	}
	return sets
}

func (b *body) otherValues(in *ir.Instr, operand int) (changes []*change) {
	t := in.Operand(operand).Type()
	lane := uniformLane(in.Operand(operand))
	switch {
	case lane == nil, in.Op == ir.GetElementPtr && (operand != 1 || len(in.Operands) != 2):
	case t.Scalar().Kind == ir.IntKind && t.Scalar().Bits > 1 && lane.Signed().IsInt64():
		real := lane.Signed().Int64()
		for _, value := range neighbours(real) {
			if c := b.withInteger(in, operand, real, value); c != nil && !dissolves(in, operand, value) {
				changes = append(changes, c)
			}
		}
	case t.Scalar().Kind == ir.FloatKind && lane.IsZero() && in.Op == ir.Select:
		minusZero := &ir.Const{Kind: ir.OpaqueConst, Ty: t.Scalar(), Text: "-0.0"}
		changes = append(changes, b.withConstant(in, operand, "0.0", minusZero))
	}
	return changes
}

// uniformLane is a scalar constant, or the one that all lanes of a vector have, or else nil.
func uniformLane(v ir.Value) *ir.Const {
	lanes := ir.Lanes(v)
	if len(lanes) == 0 || slices.ContainsFunc(lanes, func(lane ir.Value) bool { return lane.String() != lanes[0].String() }) {
		return nil
	}
	if !ir.IsConst(lanes[0], ir.IntConst) && !ir.IsConst(lanes[0], ir.FloatConst) {
		return nil
	}
	return lanes[0].(*ir.Const)
}

// neighbours are the numbers that instructions tend to have a form for: small ones, powers of two and masks.
func neighbours(real int64) []int64 {
	sign, size := int64(1), real
	if real < 0 {
		sign, size = -1, -real
	}
	power := int64(1) << max(0, bits.Len64(uint64(size))-1)
	var values []int64
	for _, value := range []int64{real - sign, sign * power, sign * 2 * power, 2*power - 1, real + sign, sign * 2, sign * 3, 0} {
		if value != real && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// dissolves reports whether an operation with that constant is no operation at all.
func dissolves(in *ir.Instr, operand int, value int64) bool {
	switch in.Op {
	case ir.Select, ir.Store, ir.GetElementPtr:
		return false
	case ir.ICmp: // unsigned order against an end of the range is always true, or never
		return in.Predicate[0] == 'u' && (value == 0 || value == -1)
	case ir.Sub:
		return value == 0 && operand == 1
	case ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		return -1 <= value && value <= 1
	case ir.And, ir.Or:
		return value == 0 || value == -1
	}
	return value == 0
}

// withInteger is nil for a value that the operand cannot have.
func (b *body) withInteger(in *ir.Instr, operand int, real, value int64) *change {
	lane := in.Operand(operand).Type().Scalar()
	most := int64(math.MaxInt64) >> max(1, 64-lane.Bits)
	least := -most - 1
	if operand == 1 && slices.Contains([]ir.Op{ir.Shl, ir.LShr, ir.AShr}, in.Op) {
		least, most = 0, int64(lane.Bits-1)
	}
	if value < least || value > most {
		return nil
	}
	c := b.withConstant(in, operand, fmt.Sprint(real), ir.BigInt(lane, big.NewInt(value)))
	c.scale = &scale{
		real: real, tried: value, least: least, most: most, bothEnds: true,
		with: func(value int64) *change { return b.withInteger(in, operand, real, value) },
		describe: func(low, high int64) string {
			if low == high {
				return c.If
			}
			return fmt.Sprintf("that constant is from %d to %d, as far as it was tried", low, high)
		},
	}
	return c
}

func (b *body) withConstant(in *ir.Instr, operand int, real string, lane *ir.Const) *change {
	c := b.editOf(in, Constant)
	c.detail, c.rank = fmt.Sprint(operand, " ", lane), otherProgram
	c.Because, c.If = fmt.Sprintf("%s has the constant %s", b.name(in), real), "that constant is "+lane.String()
	c.caution = "That is another program. It shows which constants LLVM has the better code for."
	value := lane
	if t := in.Operand(operand).Type(); t.IsVector() {
		value = ir.Splat(t, lane)
	}
	c.edit = func(at instructions) { at[in.Key].Operands[operand].Set(value) }
	return c
}
