package ssa

import "foldstep/engine/machine"

// permutations are the intrinsics that stand for shuffles of scalable vectors.
func permutations() map[string]vectorOperation {
	all := map[string]vectorOperation{
		"vector.splice":       moving(3, splice(func(offset, lanes int) int { return (offset + lanes) % lanes })),
		"vector.splice.left":  moving(3, splice(func(offset, _ int) int { return offset })),
		"vector.splice.right": moving(3, splice(func(offset, lanes int) int { return lanes - offset })),

		"experimental.vp.splat":   always(3, overActiveLanes(func(op Operation, _, _ int) Value { return op.Operands[0] })),
		"experimental.vp.reverse": always(3, overActiveLanes(func(op Operation, i, vl int) Value { return op.Operands[0].Element(vl - 1 - i) })),
		"experimental.vp.splice":  always(6, vpSplice),
		"experimental.cttz.elts":  always(2, firstActive),
	}
	for _, factor := range "2345678" {
		all["vector.interleave"+string(factor)] = moving(int(factor-'0'), func(op Operation, i int) Value {
			return op.Operands[i%len(op.Operands)].Element(i / len(op.Operands))
		})
	}
	return all
}

// elementOfPair is element i of two vectors, of which the first has so many that count.
func elementOfPair(a, b Value, length, i int) Value {
	switch {
	case i < 0 || i >= length+b.Type.Lanes:
		return a.Type.Of(1).Filled(Poison)
	case i < length:
		return a.Element(i)
	}
	return b.Element(i - length)
}

func splice(start func(offset, lanes int) int) func(op Operation, i int) Value {
	return func(op Operation, i int) Value {
		first := start(int(op.Operands[2].Signed().Int64()), op.Result.Lanes)
		return elementOfPair(op.Operands[0], op.Operands[1], op.Result.Lanes, first+i)
	}
}

// overActiveLanes builds the lanes that a mask and a length, the last two operands, leave active.
func overActiveLanes(element func(op Operation, i, vl int) Value) func(*Core, Operation) Value {
	return func(c *Core, op Operation) Value {
		part := c.lastTwo(&op)
		return op.Result.Build(func(i int) Value {
			if role, _ := part(i); role != machine.Active {
				return op.Result.Of(1).Filled(Poison).in(role)
			}
			return element(op, i, c.Layout.VL)
		})
	}
}

// vpSplice has the operands a, b, offset, mask, the length of a, and that of b and of the result.
func vpSplice(c *Core, op Operation) Value {
	x := op.Operands
	length, first := int(x[4].Lane().Bits), int(x[2].Signed().Int64())
	if first < 0 {
		first += length
	}
	op.Operands = []Value{x[3], x[5]}
	return overActiveLanes(func(_ Operation, i, _ int) Value { return elementOfPair(x[0], x[1], length, first+i) })(c, op)
}

// firstActive is the number of lanes below the first that is not zero. Operand 1 makes that poison if all are.
func firstActive(_ *Core, op Operation) Value {
	var doubt machine.Lane
	for i := range op.Operands[0].Type.Lanes {
		lane := op.Operands[0].Element(i).Lane()
		doubt = machine.Derive(0, doubt, lane)
		if lane.Bits != 0 {
			return op.Result.Small(i).limitedBy(doubt)
		}
	}
	count := op.Result.Small(op.Operands[0].Type.Lanes)
	if op.Operands[1].Lane().Bits != 0 {
		return count.Poisoned()
	}
	return count.limitedBy(doubt)
}
