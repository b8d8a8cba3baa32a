package gates

import (
	"cmp"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/trace"
)

// A loop is a natural loop of one view.
type loop struct {
	*forest
	header, latch *ir.Block
	blocks        []*ir.Block // in the order of the text, with those of inner loops
	parent        *loop
	inner         []*loop
	facts         *Facts // nil without the probe
}

// A forest is the loops of one view.
type forest struct {
	view      *View
	loops     []*loop // in the order of their headers
	around    map[*ir.Block]*loop
	byName    map[string]*ir.Block
	remarksAt map[trace.Origin][]Remark
	keyBase   trace.Key // keeps its lines apart from those of other views
}

// findLoops is empty for a view that is nil.
func findLoops(v *View, keyBase trace.Key) *forest {
	f := &forest{view: v, around: map[*ir.Block]*loop{}, byName: map[string]*ir.Block{}, remarksAt: map[trace.Origin][]Remark{}, keyBase: keyBase}
	if v == nil {
		return f
	}
	dominators := v.Code.CFG().Dominators()
	for _, block := range v.Code.Blocks {
		f.byName[nameOf(block)] = block
		latches := slices.DeleteFunc(block.Predecessors(), func(from *ir.Block) bool {
			return !dominators.Reachable(from) || !dominators.Dominates(block, from)
		})
		if len(latches) > 0 {
			f.loops = append(f.loops, &loop{forest: f, header: block, latch: latches[0], blocks: reaching(block, latches, dominators)})
		}
	}
	largestFirst := slices.SortedStableFunc(slices.Values(f.loops), func(a, b *loop) int { return len(b.blocks) - len(a.blocks) })
	for _, l := range largestFirst {
		if l.parent = f.around[l.header]; l.parent != nil {
			l.parent.inner = append(l.parent.inner, l)
		}
		for _, block := range l.blocks {
			f.around[block] = l
		}
	}
	for i, facts := range v.Loops {
		if facts.Header < len(v.Code.Blocks) {
			if l := f.around[v.Code.Blocks[facts.Header]]; l != nil {
				l.facts = &v.Loops[i]
			}
		}
	}
	f.sortRemarks()
	return f
}

// reaching lists the header, and the blocks that get to a latch without passing it.
func reaching(header *ir.Block, pending []*ir.Block, dominators *ir.Dominators) []*ir.Block {
	blocks, seen := []*ir.Block{header}, map[*ir.Block]bool{header: true}
	for pending = slices.Clone(pending); len(pending) > 0; pending = pending[1:] {
		if block := pending[0]; !seen[block] && dominators.Reachable(block) {
			seen[block], blocks, pending = true, append(blocks, block), append(pending, block.Predecessors()...)
		}
	}
	slices.SortFunc(blocks, func(a, b *ir.Block) int { return a.Index - b.Index })
	return blocks
}

func nameOf(b *ir.Block) string { return strings.Trim(strings.TrimPrefix(b.Name, "%"), `"`) }

// named is the innermost loop around the block with that name, or nil.
func (f *forest) named(block string) *loop { return f.around[f.byName[block]] }

func (f *forest) key(in *ir.Instr) trace.Key { return f.keyBase + in.Key }

func (l *loop) headerKey() trace.Key { return l.keyBase + l.header.Key }

func (l *loop) contains(b *ir.Block) bool {
	inner := l.around[b]
	for inner != nil && inner != l {
		inner = inner.parent
	}
	return inner != nil
}

// own lists the blocks that are in no inner loop, the header first.
func (l *loop) own() []*ir.Block {
	return append([]*ir.Block{l.header}, slices.DeleteFunc(slices.Clone(l.blocks), func(b *ir.Block) bool { return b == l.header || l.around[b] != l })...)
}

// find is the first instruction of the loop's own blocks to pass a test. It is nil if there is none, or no loop.
func (l *loop) find(test func(*ir.Instr) bool) *ir.Instr {
	if l != nil {
		for in := range ir.InstrsOf(l.own()) {
			if test(in) {
				return in
			}
		}
	}
	return nil
}

// call finds a call of an intrinsic whose name starts so.
func (l *loop) call(intrinsic string) *ir.Instr {
	return l.find(func(in *ir.Instr) bool { return strings.HasPrefix(in.Intrinsic(), intrinsic) })
}

func (l *loop) laneMask() *ir.Instr { return l.call("get.active.lane.mask") }
func (l *loop) vctp() *ir.Instr     { return l.call("arm.mve.vctp") }

func (l *loop) hasVectors() bool {
	return l.find(func(in *ir.Instr) bool {
		return in.Ty.IsVector() || slices.ContainsFunc(in.Operands, func(u *ir.Use) bool { return u.Value.Type().IsVector() })
	}) != nil
}

// entry is a block from which the loop is entered.
func (l *loop) entry() *ir.Block {
	return slices.DeleteFunc(l.header.Predecessors(), l.contains)[0]
}

// exits lists the branches that may leave the loop.
func (l *loop) exits() (branches []*ir.Instr) {
	for _, block := range l.blocks {
		if slices.ContainsFunc(block.Successors(), func(next *ir.Block) bool { return !l.contains(next) }) {
			branches = append(branches, block.Terminator())
		}
	}
	return branches
}

// escapes reports whether a value is read after the loop.
func (l *loop) escapes(in *ir.Instr) bool {
	for use := range in.Uses() {
		if !l.contains(use.User.Block) {
			return true
		}
	}
	return false
}

// marked reports whether LLVM knows the loop's statement.
func (l *loop) marked() bool { return l.facts != nil && l.facts.Marked && len(l.facts.Places) > 0 }

// statement is the line of the loop's for, while or do. Failing better it goes by
// clang's habit, which is to give that line to the branch back, or for a do to the branch in.
func (l *loop) statement() trace.Origin {
	if l.marked() {
		return l.facts.Places[0]
	}
	back := l.latch.Terminator().Origin
	if strings.HasPrefix(nameOf(l.header), "do.body") {
		back = cmp.Or(l.entry().Terminator().Origin, back)
	}
	if in := l.find(func(in *ir.Instr) bool { return in.Origin.Line > 0 }); in != nil {
		return cmp.Or(back, in.Origin)
	}
	return back
}

// hint is the value that a pragma gives to llvm.loop.NAME.
func (l *loop) hint(name string) (value int, given bool) {
	if l.facts != nil {
		value, given = l.facts.Hints["llvm.loop."+name]
	}
	return value, given
}

// remarkPlace is the line at which LLVM remarks on the loop as a whole.
func (l *loop) remarkPlace() trace.Origin {
	if l.facts != nil && len(l.facts.Places) > 0 {
		return l.facts.Places[0]
	}
	return l.statement()
}

// remarks gives those that LLVM made about the loop, and about any other on its line.
func (l *loop) remarks() []Remark { return l.remarksAt[l.remarkPlace()] }

// sortRemarks goes by LLVM's habit of ending its report on a loop with a remark at the loop's own line.
func (f *forest) sortRemarks() {
	for _, l := range f.loops {
		f.remarksAt[l.remarkPlace()] = nil
	}
	from := 0
	for i, remark := range f.view.Remarks {
		if earlier, closes := f.remarksAt[remark.Origin]; closes {
			f.remarksAt[remark.Origin], from = append(earlier, f.view.Remarks[from:i+1]...), i+1
		}
	}
}
