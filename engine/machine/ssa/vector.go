package ssa

import (
	"maps"
	"math/big"
	"sync"

	"foldstep/engine/machine"
)

// A vectorOperation sees whole operands.
type vectorOperation struct {
	operands int
	apply    func(*Core, Operation) (Value, bool)
}

// always is a vectorOperation that covers all types.
func always(operands int, apply func(*Core, Operation) Value) vectorOperation {
	return vectorOperation{operands, func(c *Core, op Operation) (Value, bool) { return apply(c, op), true }}
}

// moving is a vectorOperation that gives each element of its result separately.
func moving(operands int, element func(op Operation, i int) Value) vectorOperation {
	return always(operands, func(_ *Core, op Operation) Value {
		return op.Result.Build(func(i int) Value { return element(op, i) })
	})
}

var vectorOperations = sync.OnceValue(func() map[string]vectorOperation {
	all := map[string]vectorOperation{
		"bitcast":        always(1, func(_ *Core, op Operation) Value { return op.Result.Hold(op.Operands[0].Vector).whole() }),
		"extractelement": always(2, func(_ *Core, op Operation) Value { return extract(op.Result, op.Operands[0], op.Operands[1]) }),
		"insertelement":  moving(3, insertElement),
		"shufflevector":  moving(3, shuffle),
		"splat":          moving(1, func(op Operation, _ int) Value { return op.Operands[0] }),
		"stepvector":     moving(0, func(op Operation, i int) Value { return op.Result.Small(i) }),
		"vector.reverse": moving(1, func(op Operation, i int) Value { return op.Operands[0].Element(op.Result.Lanes - 1 - i) }),
		"vector.extract": moving(2, extractPart),
		"vector.insert":  moving(3, insertPart),
		"vscale":         always(0, func(c *Core, op Operation) Value { return op.Result.Small(c.VScale) }),

		"get.active.lane.mask": moving(2, func(op Operation, i int) Value {
			base, count := op.Operands[0], op.Operands[1]
			below := new(big.Int).Add(base.Unsigned(), big.NewInt(int64(i))).Cmp(count.Unsigned()) < 0
			return op.Result.Small(int(machine.Bool(below).Bits)).limitedBy(base.Lane()).limitedBy(count.Lane())
		}),
		"experimental.get.vector.length": always(3, func(c *Core, op Operation) Value {
			lanes := op.Operands[1].Unsigned()
			if op.Operands[2].Unsigned().Sign() != 0 {
				lanes.Mul(lanes, big.NewInt(int64(c.VScale)))
			}
			return c.grant(op, lanes)
		}),
		"riscv.vsetvli":    always(3, func(c *Core, op Operation) Value { return c.grant(op, c.mostLanes(op.Operands[1:])) }),
		"riscv.vsetvlimax": always(2, func(c *Core, op Operation) Value { return op.Result.Number(c.mostLanes(op.Operands)) }),
	}
	maps.Copy(all, predicatedOperations())
	maps.Copy(all, permutations())
	return all
})

// grant gives the vector length for the number of lanes that operand 0 asks for.
func (c *Core) grant(op Operation, vlmax *big.Int) Value {
	avl := op.Operands[0].Lane()
	vl := machine.GrantVL(avl.Bits, vlmax.Uint64(), c.LeastVL)
	return op.Result.derived(new(big.Int).SetUint64(vl), avl)
}

// mostLanes is VLMAX for an element width and a register group, as vtype encodes them.
func (c *Core) mostLanes(vtype []Value) *big.Int {
	const fractions = 4 // keeps the shift by a fractional LMUL from being negative
	sew, lmul := 3+vtype[0].Lane().Bits%4, Int(3).Hold(vtype[1].Vector).Signed().Int64()
	return big.NewInt(int64(c.VScale) * VectorBlockBits << (lmul + fractions) >> (sew + fractions))
}

// extract is one element, or poison if the index is out of range.
func extract(t Type, vector, index Value) Value {
	i, inRange := index.below(vector.Type.Lanes)
	if !inRange {
		return t.Filled(Poison).limitedBy(index.Lane())
	}
	return t.Hold(vector.Element(i).Vector).limitedBy(index.Lane())
}

func insertElement(op Operation, i int) Value {
	element, index := op.Operands[0].Element(i), op.Operands[2]
	switch at, inRange := index.below(op.Result.Lanes); {
	case !inRange:
		element = element.Poisoned()
	case at == i:
		element = op.Operands[1]
	}
	return element.limitedBy(index.Lane())
}

func shuffle(op Operation, i int) Value {
	a, b, index := op.Operands[0], op.Operands[1], op.Operands[2].Element(i)
	at, inRange := index.below(2 * a.Type.Lanes)
	switch {
	case !inRange || !index.Lane().Known():
		return a.Type.Of(1).Filled(Poison)
	case at < a.Type.Lanes:
		return a.Element(at)
	}
	return b.Element(at - a.Type.Lanes)
}

// extractPart and insertPart take an index that the caller has scaled by vscale, where that is due.
func extractPart(op Operation, i int) Value {
	whole := op.Operands[0]
	if first, inRange := op.Operands[1].below(whole.Type.Lanes - op.Result.Lanes + 1); inRange {
		return whole.Element(first + i)
	}
	return op.Result.Of(1).Filled(Poison)
}

func insertPart(op Operation, i int) Value {
	part := op.Operands[1]
	switch first, inRange := op.Operands[2].below(op.Result.Lanes - part.Type.Lanes + 1); {
	case !inRange:
		return op.Result.Of(1).Filled(Poison)
	case first <= i && i < first+part.Type.Lanes:
		return part.Element(i - first)
	}
	return op.Operands[0].Element(i)
}

// Scaled multiplies the index of a scalable part by vscale.
func (c *Core) Scaled(index Value) Value {
	return index.Type.Number(new(big.Int).Mul(index.Unsigned(), big.NewInt(int64(c.VScale))))
}

// reduce folds the active lanes of the last operand, from lane 0 up, into the start value if there is one.
func (c *Core) reduce(name string, op Operation, part activity) (Value, bool) {
	if len(op.Operands) == 0 {
		return Value{}, false
	}
	if renamed, ok := map[string]string{"fmin": "minnum", "fmax": "maxnum", "fminimum": "minimum", "fmaximum": "maximum"}[name]; ok {
		name = renamed
	}
	vector := op.Operands[len(op.Operands)-1]
	total, first := op.Operands[0], 0
	if len(op.Operands) == 1 {
		total, first = vector.Element(0), 1
	}
	for i := first; i < vector.Type.Lanes; i++ {
		role, chooser := part(i)
		if role == machine.Active {
			var covered bool
			step := Operation{Name: name, Flags: op.Flags, Result: vector.Type.Of(1), Operands: []Value{total, vector.Element(i)}}
			total, covered = c.laneByLane(step, allLanes)
			if !covered {
				return Value{}, false
			}
		}
		total = total.limitedBy(chooser)
	}
	return op.Result.Hold(total.Vector), true
}
