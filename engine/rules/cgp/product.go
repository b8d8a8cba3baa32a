package cgp

import (
	"fmt"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
)

// What the two rules for llvm.vector.reduce.mul share.

const productIntrinsic = "vector.reduce.mul"

var isProduct = callsOf(productIntrinsic)

var widerThanM1 = &rule.Guard{ID: "wider-than-m1", Kind: rule.Profitability,
	Needs: "The vector takes more than one register.",
	Why:   "Otherwise it is as narrow as it will get."}

func isPowerOfTwo(n int) bool { return n > 0 && n&(n-1) == 0 }

// spansRegisters checks that a vector needs several registers of a size, and gives the lanes in one.
func spansRegisters(try *rule.Attempt, vector ir.Value, registerBits int) (perRegister int, ok bool) {
	t := vector.Type()
	perRegister = registerBits / t.Elem.Bits
	wider := t.Len > perRegister
	if !try.Need(widerThanM1, holdsOrFails(wider, "%s has %d lanes, and one register holds %d.",
		"%s has %d lanes, and one register holds %d already.", vector, t.Len, perRegister)) {
		try.Routine()
		return 0, false
	}
	if perRegister == 0 || !isPowerOfTwo(t.Elem.Bits) {
		try.GiveUp(fmt.Sprintf("Elements of type %s do not divide a register of %d bits. LLVM has no guard for that, and may crash.",
			t.Elem, registerBits))
		return 0, false
	}
	return perRegister, true
}

// productTree cuts a vector into registers, and multiplies neighbours until one is left.
func productTree(b ir.Builder, vector ir.Value, perRegister int) ir.Value {
	t := vector.Type()
	var queue []ir.Value
	for first := 0; first < t.Len; first += perRegister {
		queue = append(queue, b.Subvector(ir.VectorType(perRegister, t.Elem, t.Scalable), vector, first))
	}
	for len(queue) > 1 {
		queue = append(queue[2:], b.Named("bin.rdx").Mul(queue[0], queue[1]))
	}
	return queue[0]
}

// reduceInstead replaces the candidate by the product of another vector.
func (c *candidate) reduceInstead(vector ir.Value) *ir.Instr {
	call := ir.InsertBefore(c.Instr).Intrinsic(c.Ty, productIntrinsic, []*ir.Type{vector.Type()}, vector)
	c.ReplaceWith(call)
	return call
}
