package vlopt

import (
	"slices"

	"foldstep/engine/cfg"
	"foldstep/engine/mir"
	"foldstep/engine/rules/vector"
)

var (
	everyLane = mir.Imm(mir.VLMax)
	noLane    = mir.Imm(0)
)

// A use is an operand that reads a vector.
type use struct {
	in      *mir.Instr
	operand int
}

// An analysis is how many lanes of each result LLVM takes to be needed. It speaks of the code before the pass.
type analysis struct {
	dominators *cfg.Dominators[*mir.Block]
	loops      *mir.Loops
	uses       map[*mir.Register][]use
	vl         map[*mir.Instr]mir.Operand
	demands    map[*mir.Instr]mir.Operand // none for a result that nothing reads
	readers    map[*mir.Instr][]use       // filled in on demand
}

func analyse(fn *mir.Function) *analysis {
	a := &analysis{
		dominators: fn.CFG().Dominators(), loops: mir.FindLoops(fn), uses: map[*mir.Register][]use{}, readers: map[*mir.Instr][]use{},
		vl: map[*mir.Instr]mir.Operand{}, demands: map[*mir.Instr]mir.Operand{},
	}
	for in := range fn.Instrs() {
		if v := vector.Desc(in); v != nil && v.VL >= 0 {
			a.vl[in] = in.Operands[v.VL]
		}
		for i, op := range in.Operands {
			if readsVector(op) {
				a.uses[op.Reg] = append(a.uses[op.Reg], use{in, i})
			}
		}
	}
	a.propagate()
	return a
}

func readsVector(op mir.Operand) bool {
	return op.Reg.Virtual() && !op.Is(mir.Def) && isVectorClass(op.Reg.Class)
}

// backward lists the instructions that can be reached, with readers ahead of what they read where loops allow.
func (a *analysis) backward() (all []*mir.Instr) {
	for _, block := range a.dominators.Postorder {
		all = slices.AppendSeq(all, block.Backward())
	}
	return slices.DeleteFunc(all, (*mir.Instr).IsDebug)
}

// propagate lets demands flow from readers to producers until none grows.
func (a *analysis) propagate() {
	queue, queued := a.backward(), map[*mir.Instr]bool{}
	for _, in := range queue {
		queued[in] = true
	}
	for ; len(queue) > 0; queue = queue[1:] {
		in := queue[0]
		queued[in] = false
		if !a.isAnalysed(in) {
			a.demands[in] = everyLane
		}
		for i, op := range in.Operands {
			def := op.Reg.Def()
			if def == nil || !readsVector(op) {
				continue
			}
			old := a.demand(def)
			a.demands[def] = longer(old, a.requestOf(use{in, i}).assumed())
			if !a.demands[def].Same(old) && !queued[def] {
				queue = append(queue, def)
				queued[def] = true
			}
		}
	}
}

func (a *analysis) demand(in *mir.Instr) mir.Operand {
	if demand, read := a.demands[in]; read {
		return demand
	}
	return noLane
}

// longer is every lane, if LLVM cannot compare the two.
func longer(a, b mir.Operand) mir.Operand {
	switch {
	case vector.AtMost(a, b):
		return b
	case vector.AtMost(b, a):
		return a
	}
	return everyLane
}

// isAnalysed reports whether the pass works out a demand for the instruction, and does not just assume every lane.
func (a *analysis) isAnalysed(in *mir.Instr) bool {
	if isCopyLike(in) {
		return in.Operands[0].Reg.Virtual()
	}
	return laneWise(in) && isListed(in) && in.Operands[0].Reg.Virtual() &&
		!slices.ContainsFunc(a.readersOf(in), func(u use) bool { return layoutObstacle(in, u) != nil })
}

// readersOf lists the uses of a result, seen through copies, phis and the building of tuples for a segment store.
func (a *analysis) readersOf(producer *mir.Instr) []use {
	readers, found := a.readers[producer]
	if found {
		return readers
	}
	seen := map[*mir.Instr]bool{}
	for pending := slices.Clone(a.uses[producer.Operands[0].Reg]); len(pending) > 0; pending = pending[1:] {
		switch u := pending[0]; {
		case !a.seesThrough(u.in):
			readers = append(readers, u)
		case !seen[u.in]:
			seen[u.in] = true
			pending = append(pending, a.uses[u.in.Operands[0].Reg]...)
		}
	}
	a.readers[producer] = readers
	return readers
}

func (a *analysis) seesThrough(in *mir.Instr) bool {
	if !isCopyLike(in) || !in.Operands[0].Reg.Virtual() {
		return false
	}
	return !insertsField(in) ||
		!slices.ContainsFunc(a.uses[in.Operands[0].Reg], func(u use) bool { return !insertsField(u.in) && !storesSegments(u.in) })
}

func (a *analysis) dominates(first, second *mir.Instr) bool {
	return first.Dominates(second, a.dominators)
}
