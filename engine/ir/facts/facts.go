// Package facts proves things about IR values: which bits are known, and that
// a value is not zero. It aims to be exactly as strong as LLVM 22, and no stronger.
package facts

import (
	"fmt"
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/known"
	"foldstep/engine/trace"
)

// LLVM's own bounds on its effort.
const (
	maxDepth = 6
	maxUses  = 20
)

// maxIntBits is the widest integer that is followed here.
const maxIntBits = 256

// Prover answers questions about one function, whose branches must not change meanwhile.
type Prover struct {
	function   *ir.Function
	dominators *ir.Dominators
}

// NewProver returns a prover. It does no work until it is asked.
func NewProver(f *ir.Function) *Prover { return &Prover{function: f} }

func (p *Prover) dominatorTree() *ir.Dominators {
	if p.dominators == nil {
		p.dominators = p.function.CFG().Dominators()
	}
	return p.dominators
}

// Proof is an answer with the reasoning behind it. Its text is a clause that starts with the value.
type Proof struct {
	Holds bool
	trace.Node
	mayBeZero []ir.Value // if it does not hold: the value, and the operands that may make it zero
	// Unmodelled is a value of which LLVM may know more than is worked out here. With
	// one, a proof that does not hold says nothing about LLVM.
	Unmodelled ir.Value
}

// NonZero tries to prove that v is not zero when an instruction runs.
func (p *Prover) NonZero(v ir.Value, at *ir.Instr) Proof {
	q := p.newQuery(at)
	proof := q.nonZero(v)
	proof.Unmodelled = q.unmodelled
	return proof
}

// Bits gives the bits of an integer that are known wherever it is used, and a value as in Proof.Unmodelled.
func (p *Prover) Bits(v ir.Value) (bits known.Bits, unmodelled ir.Value) {
	at, _ := v.(*ir.Instr)
	q := p.newQuery(at)
	bits = q.bits(v)
	return bits, q.unmodelled
}

// A query is a question on its way down through the operands.
type query struct {
	*queryCache
	at    *ir.Instr // where the answer has to hold; may be nil
	depth int
}

// A queryCache is what all queries that stem from one question share.
type queryCache struct {
	*Prover
	unmodelled    ir.Value
	knownBits     map[cacheKey]known.Bits
	nonZeroProofs map[cacheKey]Proof

	notPoison, notUndef map[cacheKey]bool
}

type cacheKey struct {
	value ir.Value
	at    *ir.Instr
	depth int
}

func (p *Prover) newQuery(at *ir.Instr) query {
	return query{at: at, queryCache: &queryCache{
		Prover: p, knownBits: map[cacheKey]known.Bits{}, nonZeroProofs: map[cacheKey]Proof{},
		notPoison: map[cacheKey]bool{}, notUndef: map[cacheKey]bool{},
	}}
}

func memoized[T any](answers map[cacheKey]T, q query, v ir.Value, work func(ir.Value) T) T {
	key := cacheKey{v, q.at, q.depth}
	answer, seen := answers[key]
	if !seen {
		answer = work(v)
		answers[key] = answer
	}
	return answer
}

func (q query) deeper() query {
	q.depth++
	return q
}

// forPhiInput is the query for a phi's input i: at the end of the block that it comes from, and for one more level only.
func (q query) forPhiInput(phi *ir.Instr, i int) query {
	q.at = phi.Target(i).Terminator()
	q.depth = max(q.depth, maxDepth-1)
	return q
}

func (q query) noteUnmodelled(v ir.Value) {
	if q.unmodelled == nil {
		q.unmodelled = v
	}
}

// KeyOf is the line that defines a value, if one does.
func KeyOf(v ir.Value) trace.Key {
	if in, ok := v.(*ir.Instr); ok {
		return in.Key
	}
	return trace.NoKey
}

// Where names an instruction's place for a sentence.
func Where(in *ir.Instr) string {
	if in.Block != nil && in.Block.Function.Generated {
		return in.Origin.Place(firstOrigin(in.Block.Function), in.Block.Name)
	}
	if in.Number == 0 {
		return "in " + in.Block.Name
	}
	return fmt.Sprintf("on line %d", in.Number)
}

// operation is the opcode, or the name of the intrinsic that is called.
func operation(in *ir.Instr) ir.Op {
	if name := in.Intrinsic(); name != "" && in.Op == ir.Call {
		return ir.Op("llvm." + name)
	}
	return in.Op
}

func isOneOf(op ir.Op, ops ...ir.Op) bool { return slices.Contains(ops, op) }

func wrapFlags(in *ir.Instr) known.Flags {
	return known.Flags{NUW: in.Flags.Has(ir.NUW), NSW: in.Flags.Has(ir.NSW), Exact: in.Flags.Has(ir.Exact)}
}

// otherOperand is the operand of a two-operand instruction that is not v, or nil if neither is v.
func otherOperand(in *ir.Instr, v ir.Value) ir.Value {
	switch {
	case same(in.Operand(0), v):
		return in.Operand(1)
	case same(in.Operand(1), v):
		return in.Operand(0)
	}
	return nil
}

// same reports whether two operands are one value. Equal constants are, as in LLVM.
func same(a, b ir.Value) bool {
	x, y := ir.IntValue(a), ir.IntValue(b)
	return a == b || x != nil && y != nil && x.Cmp(y) == 0 && a.Type().Equal(b.Type())
}

// recurrence matches a phi of a start value and of an operation on itself and a step.
func recurrence(phi *ir.Instr) (update *ir.Instr, start int, step ir.Value) {
	if len(phi.Operands) != 2 {
		return nil, 0, nil
	}
	for i := range 2 {
		if update, ok := phi.Operand(i).(*ir.Instr); ok && update.Op.IsBinary() && otherOperand(update, phi) != nil {
			return update, 1 - i, otherOperand(update, phi)
		}
	}
	return nil, 0, nil
}

func firstOrigin(f *ir.Function) trace.Origin {
	for in := range f.Instrs() {
		if in.Origin.Line > 0 {
			return in.Origin
		}
	}
	return trace.Origin{}
}
