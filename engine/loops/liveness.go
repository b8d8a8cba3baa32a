package loops

import (
	"maps"
	"slices"

	"foldstep/engine/ir"
)

type valueSet map[ir.Value]bool

// add leaves out what needs no register of its own: a constant, a place on the stack, and an offset that an access can add itself.
func (live valueSet) add(v ir.Value) {
	in, computed := v.(*ir.Instr)
	switch {
	case ir.IsConstant(v), computed && in.Op == ir.Alloca:
	case computed && in.Op == ir.GetElementPtr && len(in.Operands) == 2 && ir.IsConstant(in.Operand(1)):
		live.add(in.Operand(0))
	default:
		live[v] = true
	}
}

// liveness has the values that code within a region of the function is yet to read.
type liveness struct {
	inRegion func(*ir.Block) bool
	liveIn   map[*ir.Block]valueSet // without the block's phis
}

func newLiveness(region []*ir.Block, inRegion func(*ir.Block) bool) *liveness {
	l := &liveness{inRegion: inRegion, liveIn: map[*ir.Block]valueSet{}}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(region) {
			live := l.walkUp(b, func(*ir.Instr, valueSet) {})
			changed = changed || len(live) != len(l.liveIn[b])
			l.liveIn[b] = live
		}
	}
	return l
}

// walkUp goes from the end of a block to its top. It calls visit with the values that are live after each instruction, and returns those at the top.
func (l *liveness) walkUp(b *ir.Block, visit func(*ir.Instr, valueSet)) valueSet {
	live := valueSet{}
	for _, next := range b.Successors() {
		if !l.inRegion(next) {
			continue
		}
		maps.Copy(live, l.liveIn[next])
		for phi := range next.Instrs() {
			if phi.Op != ir.Phi {
				break
			}
			live.add(phi.Operand(slices.Index(phi.Targets(), b)))
		}
	}
	for _, in := range slices.Backward(slices.Collect(b.Instrs())) {
		if in.Op != ir.Phi {
			visit(in, live)
			for _, use := range in.Operands {
				live.add(use.Value)
			}
		}
		delete(live, in)
	}
	return live
}
