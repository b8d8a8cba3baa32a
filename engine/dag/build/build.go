// Package build makes the SelectionDAG that LLVM would first build for a block
// of IR, on x86, RISC-V and ARM. It is faithful in what the freeze and fpenv
// combines look at. Where LLVM's graph may differ, a node says so in its UnknownReason.
package build

import (
	"fmt"
	"iter"
	"slices"

	"foldstep/engine/dag"
	"foldstep/engine/dag/poison"
	"foldstep/engine/ir"
	"foldstep/engine/trace"
)

// Block is the graph of a block.
type Block struct {
	Graph          *dag.Graph
	EarlyDecisions []EarlyDecision
}

// EarlyDecision is a freeze or an fpenv call that is not in the graph as it was written.
type EarlyDecision struct {
	Name    string
	At      trace.Key // the node nearest to it, if there is one
	Verdict trace.Verdict
	Reason  string
	Proof   trace.Finding // that a freeze was not needed
}

// Blocks builds, one at a time, the blocks that hold a freeze or an fpenv call.
func Blocks(f *ir.Function, analysis poison.Analysis) iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		var shared *function
		for _, block := range f.Blocks {
			if !hasCandidate(block) {
				continue
			}
			if shared == nil {
				shared = newFunction(f, analysis)
			}
			if !yield(shared.build(block)) {
				return
			}
		}
	}
}

func hasCandidate(block *ir.Block) bool {
	for in := range block.Instrs() {
		if name := in.Intrinsic(); in.Op == ir.Freeze || name == "get.fpenv" || name == "set.fpenv" {
			return true
		}
	}
	return false
}

// function is what the blocks of a function share.
type function struct {
	*ir.Function
	*lowering
	poison    poison.Analysis
	lastKey   trace.Key
	registers map[ir.Value]int // the first virtual register of a value that crosses blocks
	frame     map[*ir.Instr]int

	nextRegister, nextSlot int
}

func newFunction(f *ir.Function, analysis poison.Analysis) *function {
	shared := &function{
		Function: f, lowering: newLowering(f.Subtarget, f.Layout.PointerBits), poison: analysis,
		lastKey: f.NewKey(), registers: map[ir.Value]int{}, frame: map[*ir.Instr]int{},
	}
	for in := range f.Blocks[0].Instrs() {
		if in.Op == ir.Alloca && (len(in.Operands) == 0 || ir.IntValue(in.Operand(0)) != nil) {
			shared.frame[in] = shared.nextSlot
			shared.nextSlot++
		}
	}
	return shared
}

// A builder makes the graph of one block.
type builder struct {
	*function
	*dag.Graph
	block          *ir.Block
	values         map[ir.Value][]dag.Value // one for each scalar or vector within the value
	earlyDecisions []EarlyDecision

	loads, exports []dag.Value // chains that the root does not wait for yet
	resultAddress  dag.Value   // the hidden argument, if the result goes through memory
	// unknownReason is given to every freeze and fpenv node that is built from here on.
	unknownReason string
}

func (f *function) build(block *ir.Block) *Block {
	b := &builder{function: f, Graph: dag.New(&f.lastKey), block: block, values: map[ir.Value][]dag.Value{},
		unknownReason: f.whyBlockUnknown(block)}
	b.Block = block.Name
	b.Target = f.Subtarget
	b.BuiltByModel = true
	b.Root = b.Entry()
	if block.Index == 0 {
		b.NextLocation = dag.Location{Line: f.Number}
		b.receiveArguments()
	}
	for in := range block.Instrs() {
		b.NextLocation = dag.Location{Line: in.Number, Origin: in.Origin}
		if results := b.instruction(in); len(results) > 0 {
			b.define(in, results)
		}
	}
	b.NextLocation = dag.Location{}
	b.dropUnused()
	return &Block{Graph: b.Graph, EarlyDecisions: b.earlyDecisions}
}

// define records the nodes of a value, and hands them on if other blocks need them.
func (b *builder) define(v ir.Value, results []dag.Value) {
	b.values[v] = results
	for _, result := range results {
		if n := result.Node; n.Location.Value == "" && !n.Inline() {
			n.Location.Value = v.String()
		}
	}
	b.export(v, results)
}

func (b *builder) dropUnused() {
	nodes := slices.Collect(b.Nodes())
	for _, n := range nodes {
		b.DeleteUnused(n)
	}
	for _, n := range nodes {
		if n.Op == dag.Freeze && n.Deleted() {
			b.earlyDecisions = append(b.earlyDecisions, EarlyDecision{Name: n.Location.Value, Verdict: trace.Rejected,
				Reason: fmt.Sprintf("Nothing uses the freeze %s, so it is deleted before the combiner starts.", n.Location.Value)})
		}
	}
}

// markUnknown marks a value's node as one that LLVM may build differently.
func markUnknown(v dag.Value, format string, args ...any) dag.Value {
	if v.Node.UnknownReason == "" && !v.Node.Inline() {
		v.Node.UnknownReason = fmt.Sprintf(format, args...)
	}
	return v
}

// withBlockReason gives a freeze or fpenv node the reason why LLVM's graph for the whole block may differ, if there is one.
func (b *builder) withBlockReason(v dag.Value) dag.Value {
	return markUnknown(v, "%s", b.unknownReason)
}

// flushChains makes the root wait for pending chains, and returns it.
func (b *builder) flushChains(pending *[]dag.Value) dag.Value {
	chains := *pending
	*pending = nil
	if len(chains) == 0 {
		return b.Root
	}
	onRoot := func(chain dag.Value) bool { return chain.Operand(0) == b.Root }
	if b.Root.Op() != dag.EntryToken && !slices.ContainsFunc(chains, onRoot) {
		chains = append(chains, b.Root)
	}
	b.Root = b.Join(chains...)
	return b.Root
}

// afterLoads is the chain for a node with side effects.
func (b *builder) afterLoads() dag.Value { return b.flushChains(&b.loads) }

// afterExports is the chain for a node that leaves the block. It does not wait for loads.
func (b *builder) afterExports() dag.Value { return b.flushChains(&b.exports) }
