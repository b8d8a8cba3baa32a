package facts

import (
	"math/big"
	"strconv"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/known"
)

// vectorBlockBits is the size of a RISC-V vector register at a vscale of 1.
const vectorBlockBits = 64

func (q query) callBits(in *ir.Instr, width int) known.Bits {
	operand := func(i int) known.Bits { return q.bits(in.Operand(i)) }
	atMost := func(n int) known.Bits { return known.AtMost(big.NewInt(int64(n)), width) }
	if returned := returnedArgument(in); returned != nil {
		return q.bits(returned)
	}
	switch name := in.Intrinsic(); name {
	case "umin":
		return operand(0).UMin(operand(1))
	case "umax":
		return operand(0).UMax(operand(1))
	case "smin":
		return operand(0).SMin(operand(1))
	case "smax":
		return operand(0).SMax(operand(1))
	case "ctpop":
		return atMost(known.CountOnes(operand(0).Max()))
	case "ctlz", "cttz":
		_, most := operand(0).TrailingZeros()
		if name == "ctlz" {
			_, most = operand(0).LeadingZeros()
		}
		if !ir.IsZero(in.Operand(1)) {
			most = min(most, width-1)
		}
		return atMost(most)
	case "bitreverse":
		return operand(0).Permute(func(i int) int { return width - 1 - i })
	case "bswap":
		return operand(0).Permute(func(i int) int { return (width-1-i)&^7 | i&7 }).Resize(width)
	case "abs":
		return q.absBits(in, operand(0))
	case "vscale":
		least, most := q.vscaleRange()
		return known.Between(least, most, 64).ZeroExtend(width)
	case "riscv.vsetvli", "riscv.vsetvlimax":
		return q.vsetvliBits(in, width)
	case "fshl", "fshr", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat",
		"vector.reduce.add", "vector.reduce.and", "vector.reduce.or", "vector.reduce.xor",
		"vector.reduce.umin", "vector.reduce.umax", "vector.reduce.smin", "vector.reduce.smax":
		q.noteUnmodelledIfAnyBitKnown(in, in.Operands...)
	}
	return known.Unknown(width)
}

func returnedArgument(call *ir.Instr) ir.Value {
	for _, argument := range call.Operands {
		if ir.Has(argument.Attributes, "returned") && argument.Value.Type().Equal(call.Ty) {
			return argument.Value
		}
	}
	return nil
}

func (q query) absBits(in *ir.Instr, x known.Bits) known.Bits {
	switch {
	case x.NonNegative():
		return x
	case !x.IsUnknown():
		q.noteUnmodelled(in)
	case !ir.IsZero(in.Operand(1)):
		return known.Sign(false, x.Width)
	}
	return known.Unknown(x.Width)
}

// vscaleRange reads the function's attribute. The target's features play no part in it.
func (q query) vscaleRange() (least, most *big.Int) {
	low, high, two := strings.Cut(q.function.Attributes["vscale_range"], ",")
	if !two {
		high = low
	}
	from, _ := strconv.ParseUint(low, 10, 32)
	to, _ := strconv.ParseUint(high, 10, 32)
	if to == 0 {
		return new(big.Int).SetUint64(max(1, from)), known.Ones(64)
	}
	return new(big.Int).SetUint64(max(1, from)), new(big.Int).SetUint64(to)
}

// vsetvliBits bounds a vector length by the lanes that the largest register has.
func (q query) vsetvliBits(in *ir.Instr, width int) known.Bits {
	_, vscale := q.vscaleRange()
	last := len(in.Operands) - 1
	if last < 1 || ir.IntValue(in.Operand(last-1)) == nil || ir.IntValue(in.Operand(last)) == nil {
		return known.Unknown(width)
	}
	// Both are logarithms, as vtype encodes them.
	sew := uint(3 + ir.IntValue(in.Operand(last-1)).Uint64()%4)
	lmul := known.Signed(ir.IntValue(in.Operand(last)), 3).Int64()
	lanes := new(big.Int).Mul(vscale, big.NewInt(vectorBlockBits))
	lanes.Rsh(lanes.Lsh(lanes, uint(lmul+4)), sew+4)
	if avl := ir.IntValue(in.Operand(0)); last == 2 && avl != nil && avl.Cmp(lanes) < 0 {
		lanes = avl
	}
	return known.AtMost(lanes, width)
}
