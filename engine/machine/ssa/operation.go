package ssa

import (
	"maps"
	"math/big"
	"strings"
	"sync"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
)

// Operation is one use of an opcode or intrinsic.
type Operation struct {
	Name      string // as in IR, an intrinsic without "llvm." and its suffixes: add, uadd.sat, vp.merge
	Predicate string // of a compare
	Flags     ir.Flags
	Result    Type
	Operands  []Value
}

// Apply evaluates an operation. It is false if there are no semantics for it, or for its types.
func (c *Core) Apply(op Operation) (Value, bool) {
	if whole, ok := vectorOperations()[op.Name]; ok && len(op.Operands) >= whole.operands {
		return whole.apply(c, op)
	}
	if name, ok := strings.CutPrefix(op.Name, "vector.reduce."); ok {
		return c.reduce(name, op, allLanes)
	}
	if name, ok := strings.CutPrefix(op.Name, "vp."); ok {
		return c.predicated(name, op)
	}
	return c.laneByLane(op, allLanes)
}

// A laneOperation works on one element of each operand.
type laneOperation struct {
	operands int
	apply    func(*lane) Value
}

var laneOperations = sync.OnceValue(func() map[string]laneOperation {
	all := integerOperations()
	maps.Copy(all, bitOperations())
	maps.Copy(all, floatOperations())
	maps.Copy(all, libmOperations())
	return all
})

// lane is an operation at work on one element of each operand.
type lane struct {
	Operation
	core     *Core
	broken   bool // a promise is, so the result is poison
	declined bool
}

// An activity says what part each lane has. The lane beside it is what decided that.
type activity func(i int) (machine.Role, machine.Lane)

func allLanes(int) (machine.Role, machine.Lane) { return machine.Active, machine.Lane{} }

// laneByLane applies a lane operation to the active lanes. The others are poison.
func (c *Core) laneByLane(op Operation, part activity) (Value, bool) {
	semantics, covered := laneOperations()[op.Name]
	if !covered || len(op.Operands) < semantics.operands || op.Result.Size() == 0 {
		return Value{}, false
	}
	for _, operand := range op.Operands[:semantics.operands] {
		if operand.Type.Size() == 0 {
			return Value{}, false
		}
	}
	l := &lane{Operation: op, core: c}
	l.Result, l.Operands = op.Result.Of(1), make([]Value, semantics.operands)
	result := op.Result.Build(func(i int) Value {
		role, chooser := part(i)
		if role != machine.Active {
			return l.Result.Filled(Poison).limitedBy(chooser).in(role)
		}
		for n := range l.Operands {
			l.Operands[n] = op.Operands[n].Element(i)
		}
		if lane, quick := l.quickly(); quick {
			return Value{l.Result, machine.Scalar(l.Result.Bits, lane)}.limitedBy(chooser)
		}
		l.broken = false
		element := semantics.apply(l)
		if l.broken {
			element = element.Poisoned()
		}
		return element.whole().limitedBy(chooser).in(machine.Active)
	})
	return result, !l.declined
}

func (l *lane) unsigned(i int) *big.Int { return l.Operands[i].Unsigned() }
func (l *lane) signed(i int) *big.Int   { return l.Operands[i].Signed() }
func (l *lane) bits() int               { return l.Operands[0].Type.Bits }

// worst is a lane as ill defined as the worst operand.
func (l *lane) worst() (worst machine.Lane) {
	for _, operand := range l.Operands {
		worst = machine.Derive(0, worst, operand.Lane())
	}
	return worst
}

// give is a result that depends on every bit of every operand.
func (l *lane) give(x *big.Int) Value { return l.Result.derived(x, l.worst()) }

func (l *lane) giveInt(n int) Value { return l.give(big.NewInt(int64(n))) }

func (l *lane) giveBool(b bool) Value { return l.giveInt(int(machine.Bool(b).Bits)) }

// poisonIf judges an undefined or frozen operand by the bits that it carries, which are one way for the run to go.
func (l *lane) poisonIf(broken bool) {
	if broken && l.worst().Kind != machine.Unknown {
		l.broken = true
	}
}

// promise makes the result poison if a flag is set that does not hold.
func (l *lane) promise(flag ir.Flags, holds bool) { l.poisonIf(l.Flags.Has(flag) && !holds) }

func (l *lane) decline() Value {
	l.declined = true
	return l.Result.Filled(Undef)
}
