package ir

import (
	"iter"
	"slices"
	"strings"

	"foldstep/engine/cfg"
)

// Cycle is a natural loop, or a cycle with several ways in, which LLVM's loop passes do not see.
type Cycle struct {
	Header      *Block   // of an irreducible cycle, one of the ways in
	Latch       *Block   // the first of the blocks that branch back to the header
	Blocks      []*Block // in the order of the text, with those of inner cycles
	Parent      *Cycle
	Inner       []*Cycle
	Irreducible bool

	nest *Cycles
}

// Cycles is the cycles of one function. It holds until blocks or edges change.
type Cycles struct {
	All       []*Cycle // in the order of their headers
	innermost map[*Block]*Cycle
}

// Cycles finds the natural loops and the irreducible cycles.
func (f *Function) Cycles() *Cycles {
	var all []*Cycle
	for _, l := range f.CFG().Loops().All {
		all = append(all, &Cycle{Header: l.Header, Latch: l.Latches[0], Blocks: inTextOrder(l.Blocks())})
	}
	all = append(all, f.irreducibleCycles(all)...)
	slices.SortStableFunc(all, func(a, b *Cycle) int { return a.Header.Index - b.Header.Index })
	return nest(all)
}

// irreducibleCycles finds the cycles that remain once the back edges of natural loops are taken away.
func (f *Function) irreducibleCycles(natural []*Cycle) (loops []*Cycle) {
	dominators := f.CFG().Dominators()
	forward := func(b *Block) []*Block {
		return slices.DeleteFunc(b.Successors(), func(to *Block) bool { return dominators.Dominates(to, b) })
	}
	backward := func(b *Block) []*Block {
		return slices.DeleteFunc(b.Predecessors(), func(from *Block) bool { return dominators.Dominates(b, from) })
	}
	claimed := map[*Block]bool{}
	for latch, header := range closingEdges(f.Blocks[0], forward) {
		if claimed[header] {
			continue
		}
		below := map[*Block]bool{}
		for _, b := range Reachable([]*Block{header}, forward, func(*Block) bool { return true }) {
			below[b] = true
		}
		body := Reachable([]*Block{header}, backward, func(b *Block) bool { return below[b] })
		for _, inner := range natural {
			if slices.Contains(body, inner.Header) {
				body = append(body, inner.Blocks...)
			}
		}
		for _, b := range body {
			claimed[b] = true
		}
		loops = append(loops, &Cycle{Header: header, Latch: latch, Blocks: slices.Compact(inTextOrder(body)), Irreducible: true})
	}
	return loops
}

// closingEdges yields each edge that a depth-first walk finds to lead back into its own path.
func closingEdges(entry *Block, next func(*Block) []*Block) iter.Seq2[*Block, *Block] {
	return func(yield func(from, to *Block) bool) {
		onPath := map[*Block]bool{}
		var visit func(*Block) bool
		visit = func(b *Block) bool {
			onPath[b] = true
			for _, to := range next(b) {
				open, seen := onPath[to]
				if open && !yield(b, to) || !seen && !visit(to) {
					return false
				}
			}
			onPath[b] = false
			return true
		}
		visit(entry)
	}
}

// Reachable lists the blocks that can be reached from some others along next, nearest first. It enters only those that admit accepts.
func Reachable(from []*Block, next func(*Block) []*Block, admit func(*Block) bool) (reached []*Block) {
	cfg.BreadthFirst(from, func(b *Block) []*Block {
		if !admit(b) {
			return nil
		}
		reached = append(reached, b)
		return next(b)
	})
	return reached
}

func inTextOrder(blocks []*Block) []*Block {
	slices.SortFunc(blocks, func(a, b *Block) int { return a.Index - b.Index })
	return blocks
}

// nest links each loop to the smallest one around it.
func nest(all []*Cycle) *Cycles {
	loops := &Cycles{All: all, innermost: map[*Block]*Cycle{}}
	largestFirst := slices.SortedStableFunc(slices.Values(all), func(a, b *Cycle) int { return len(b.Blocks) - len(a.Blocks) })
	for _, l := range largestFirst {
		l.nest, l.Parent = loops, loops.innermost[l.Header]
		if l.Parent != nil {
			l.Parent.Inner = append(l.Parent.Inner, l)
		}
		for _, b := range l.Blocks {
			loops.innermost[b] = l
		}
	}
	return loops
}

// CycleOf returns the innermost loop that holds the block, or nil.
func (ls *Cycles) CycleOf(b *Block) *Cycle { return ls.innermost[b] }

// Contains reports whether the block is in the loop or an inner one.
func (l *Cycle) Contains(b *Block) bool {
	inner := l.nest.CycleOf(b)
	for inner != nil && inner != l {
		inner = inner.Parent
	}
	return inner != nil
}

// Depth is 1 for a loop that is in no other.
func (l *Cycle) Depth() int {
	if l.Parent == nil {
		return 1
	}
	return l.Parent.Depth() + 1
}

// Own lists the blocks that are in no inner loop, the header first.
func (l *Cycle) Own() []*Block {
	others := slices.DeleteFunc(slices.Clone(l.Blocks), func(b *Block) bool { return b == l.Header || l.nest.CycleOf(b) != l })
	return append([]*Block{l.Header}, others...)
}

// Find returns the first instruction of the loop's own blocks to pass a test. It is nil if there is none, or no loop.
func (l *Cycle) Find(test func(*Instr) bool) *Instr {
	if l == nil {
		return nil
	}
	for in := range InstrsOf(l.Own()) {
		if test(in) {
			return in
		}
	}
	return nil
}

// FindIntrinsic finds a call of an intrinsic whose name, without "llvm.", starts with prefix.
func (l *Cycle) FindIntrinsic(prefix string) *Instr {
	return l.Find(func(in *Instr) bool { return strings.HasPrefix(in.Intrinsic(), prefix) })
}

// HasVectors reports whether an instruction of the loop's own blocks takes or gives a vector.
func (l *Cycle) HasVectors() bool { return l.Find((*Instr).UsesVectors) != nil }

// UsesVectors reports whether the instruction takes or gives a vector.
func (in *Instr) UsesVectors() bool {
	return in.Ty.IsVector() || slices.ContainsFunc(in.Operands, func(u *Use) bool { return u.Value.Type().IsVector() })
}

// Entry returns a block from which the loop is entered.
func (l *Cycle) Entry() *Block {
	return slices.DeleteFunc(l.Header.Predecessors(), l.Contains)[0]
}

// Exits lists the branches that may leave the loop.
func (l *Cycle) Exits() (branches []*Instr) {
	for _, b := range l.Blocks {
		if slices.ContainsFunc(b.Successors(), func(next *Block) bool { return !l.Contains(next) }) {
			branches = append(branches, b.Terminator())
		}
	}
	return branches
}

// Escapes reports whether a value is read after the loop.
func (l *Cycle) Escapes(in *Instr) bool {
	for use := range in.Uses() {
		if !l.Contains(use.User.Block) {
			return true
		}
	}
	return false
}

// Varies reports whether a value may differ from one iteration to the next.
func (l *Cycle) Varies(v Value) bool { return l.varies(v, 0) }

func (l *Cycle) varies(v Value, depth int) bool {
	const deepest = 8
	in, computed := v.(*Instr)
	if !computed || !l.Contains(in.Block) {
		return false
	}
	return in.Op == Phi || in.Op == Load || depth == deepest ||
		slices.ContainsFunc(in.Operands, func(u *Use) bool { return l.varies(u.Value, depth+1) })
}

// Phis lists the values that go from one iteration to the next.
func (l *Cycle) Phis() (phis []*Instr) {
	for in := range l.Header.Instrs() {
		if in.Op != Phi {
			break
		}
		phis = append(phis, in)
	}
	return phis
}

// Next returns the value that a phi of the header has in the next iteration.
func (l *Cycle) Next(phi *Instr) Value { return phi.Operand(slices.Index(phi.Targets(), l.Latch)) }

// BareName is a value's or a block's name without its % and quotes.
func (l *Local) BareName() string { return strings.Trim(strings.TrimPrefix(l.Name, "%"), `"`) }
