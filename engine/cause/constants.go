package cause

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/source"
)

// otherConstants tries a few other values for each constant operand of the nearest instructions.
func (b *body) otherConstants() (sets []set) {
	const mostOperands = 6
	var perOperand []set
	for in := range b.Instrs() {
		for _, i := range tunableOperands(in) {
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

// tunableOperands lists the operands that may be any constant, or none.
func tunableOperands(in *ir.Instr) []int {
	switch {
	case in.Op.IsBinary(), in.Op == ir.ICmp, in.Op == ir.FCmp:
		return []int{0, 1}
	case in.Op == ir.Select:
		return []int{1, 2}
	case in.Op == ir.Store:
		return []int{0}
	case in.Op == ir.GetElementPtr && len(in.Operands) == 2:
		return []int{1}
	case isBlockOperation(in):
		return []int{2} // the length
	}
	return nil
}

func isBlockOperation(in *ir.Instr) bool {
	return slices.Contains([]string{"memset", "memcpy", "memmove"}, in.Intrinsic())
}

// unknownConstants makes each constant of the nearest instructions a parameter. That shows where LLVM folds a constant into a form that no pattern knows.
func (b *body) unknownConstants() []set {
	const most = 10
	var changes []*change
	for in := range b.Instrs() {
		operands := tunableOperands(in)
		if in.Op == ir.Call && in.Intrinsic() == "" && b.entry == source.Optimiser {
			for i := range in.Operands {
				operands = append(operands, i)
			}
		}
		for _, i := range operands {
			lane := uniformLane(in.Operand(i))
			if lane == nil || b.Variadic || in.Op == ir.GetElementPtr {
				continue
			}
			c := b.editOf(in, Constant)
			c.detail, c.rank = fmt.Sprint(i, " unknown"), otherProgram
			c.Because, c.If = fmt.Sprintf("%s has the constant %s, and LLVM can fold that", b.name(in), lane), "that value is not known to the compiler"
			c.caution = "In the experiment the value is a parameter."
			c.edit = func(at instructions) {
				use := at[in.Key].Operands[i]
				use.Set(at[in.Key].Block.Function.AddParameter(use.Value.Type(), "unknown"))
			}
			changes = append(changes, c)
		}
	}
	return nearest(singly(changes), most)
}

func (b *body) otherValues(in *ir.Instr, operand int) (changes []*change) {
	t := in.Operand(operand).Type()
	lane := uniformLane(in.Operand(operand))
	switch {
	case lane == nil:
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
	for _, value := range []int64{real - sign, real / 2, sign * power, sign * 2 * power, 2*power - 1, real + sign, sign * 2, sign * 3, 0} {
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
	if operand == 1 && isShift(in) {
		least, most = 0, int64(lane.Bits-1)
	}
	if isBlockOperation(in) {
		least, most = 1, 1<<12
	}
	if value < least || value > most || b.runsIntoAnother(in, real, value) {
		return nil
	}
	c := b.withConstant(in, operand, fmt.Sprint(real), ir.BigInt(lane, big.NewInt(value)))
	c.scale = &scale{
		real: real, tried: value, least: least, most: most, bothEnds: true,
		with: func(value int64) *change { return b.withInteger(in, operand, real, value) },
		describe: func(low, high int64) string {
			switch {
			case low == high:
				return c.If
			case high == most && !isBlockOperation(in):
				return fmt.Sprintf("that constant is %d or more, as far as it was tried", low)
			case low == least && least < 0:
				return fmt.Sprintf("that constant is %d or less, as far as it was tried", high)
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
	if isBlockOperation(in) {
		c.Because = fmt.Sprintf("%s has the constant length %s", b.name(in), real)
	}
	c.caution = "That is another program. It shows which constants LLVM has the better code for."
	value := lane
	if t := in.Operand(operand).Type(); t.IsVector() {
		value = ir.Splat(t, lane)
	}
	c.edit = func(at instructions) { at[in.Key].Operands[operand].Set(value) }
	return c
}
