package facts

import (
	"math/big"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/known"
)

// A comparison is an integer compare seen from one of its operands: that value, the predicate, the bound.
type comparison struct {
	predicate string
	bound     ir.Value
}

// comparisonOf reads a condition as a test of v.
func comparisonOf(condition, v ir.Value) (comparison, bool) {
	compare := ir.As(condition, ir.ICmp)
	if compare == nil || otherOperand(compare, v) == nil {
		return comparison{}, false
	}
	t := comparison{compare.Predicate, otherOperand(compare, v)}
	if !same(compare.Operand(0), v) {
		t.predicate = swapped(t.predicate)
	}
	return t, true
}

func swapped(predicate string) string {
	if strings.Contains(predicate, "g") {
		return strings.Replace(predicate, "g", "l", 1)
	}
	return strings.Replace(predicate, "l", "g", 1)
}

// given is the test as it stands if the compare came out that way.
func (t comparison) given(outcome bool) comparison {
	if !outcome {
		const opposites = "eq ne ugt ule uge ult sgt sle sge slt"
		words := strings.Fields(opposites)
		for i, word := range words {
			if word == t.predicate {
				return comparison{words[i^1], t.bound}
			}
		}
	}
	return t
}

// satisfyingRange gives the first and the last value that pass, going upwards and around.
// It is false if the bound is no constant, or if no value passes.
func (t comparison) satisfyingRange() (first, last *big.Int, ok bool) {
	bound, width := ir.IntValue(t.bound), t.bound.Type().Bits
	if bound == nil {
		return nil, nil, false
	}
	all := known.Ones(width)
	beside := func(x *big.Int, by int64) *big.Int { return new(big.Int).And(new(big.Int).Add(x, big.NewInt(by)), all) }
	top := all
	if t.predicate[0] == 's' {
		top = known.Ones(width - 1)
	}
	bottom := beside(top, 1)
	switch strings.TrimLeft(t.predicate, "us") {
	case "eq":
		return bound, bound, true
	case "ne":
		return beside(bound, 1), beside(bound, -1), true
	case "ge":
		return bound, top, true
	case "gt":
		return beside(bound, 1), top, bound.Cmp(top) != 0
	case "le":
		return bottom, bound, true
	}
	return bottom, beside(bound, -1), bound.Cmp(bottom) != 0
}

// excludesZero reports whether 0 fails the test.
func (t comparison) excludesZero() bool {
	if t.predicate == "ugt" {
		return true
	}
	first, last, some := t.satisfyingRange()
	return ir.IntValue(t.bound) != nil && (!some || first.Sign() > 0 && first.Cmp(last) <= 0)
}

// bits is what passing the test says of a value's bits.
func (t comparison) bits(width int) known.Bits {
	if first, last, ok := t.satisfyingRange(); ok {
		return known.Between(first, last, width)
	}
	return known.Unknown(width)
}

// comparisonOnEdge is what the branch into a phi's block has found out about its input i.
func comparisonOnEdge(phi *ir.Instr, i int) (comparison, bool) {
	branch := ir.As(phi.Target(i).Terminator(), ir.Br)
	if branch == nil || len(branch.Operands) == 0 || branch.Target(0) == branch.Target(1) {
		return comparison{}, false
	}
	t, ok := comparisonOf(branch.Operand(0), phi.Operand(i))
	return t.given(branch.Target(0) == phi.Block), ok
}
