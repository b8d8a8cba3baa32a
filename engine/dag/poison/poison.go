// Package poison answers, as LLVM 22.1 does, whether a value of a SelectionDAG
// may be undef or poison, and gives its reasoning as a tree.
package poison

import (
	"fmt"

	"foldstep/engine/dag"
	"foldstep/engine/known"
	"foldstep/engine/trace"
)

// depthLimit is how many operands deep LLVM looks.
const depthLimit = 6

// Analysis asks about the values of a graph. Its zero value is LLVM 22.1's.
type Analysis struct {
	// OldTable leaves out the opcodes that the change freeze-more-opcodes added.
	OldTable bool
}

// Status is that of WellDefined, without the words.
func (a Analysis) Status(v dag.Value) trace.Status {
	return a.newQuery().defined(v, allLanes(v), 0).status
}

// WellDefined holds if the value is surely neither undef nor poison.
func (a Analysis) WellDefined(v dag.Value) trace.Finding {
	found := a.newQuery().defined(v, allLanes(v), 0)
	tree, root := found.tree(), found.rootCause()
	finding := root.finding(tree.Text).At(v.Node.At())
	switch {
	case root == found:
	case found.status == trace.Fails:
		finding.Text = fmt.Sprintf("%s may be poison, because %s may be: %s.", v, root.value, root.cause())
	default:
		finding.Text = fmt.Sprintf("Whether %s is well defined depends on %s: %s.", v, root.value, root.cause())
	}
	if len(tree.Children) > 0 {
		return finding.Because(tree)
	}
	return finding
}

// CannotCreate holds if the value is well defined whenever its node's operands
// are. The node's flags count unless it is about to lose them.
func (a Analysis) CannotCreate(v dag.Value, flagsCount bool) trace.Finding {
	switch found := a.newQuery().canCreate(v, allLanes(v), flagsCount, 0); found.status {
	case trace.Holds:
		return found.finding(fmt.Sprintf("%s makes no poison of its own: %s.", v, found.cause()))
	case trace.Fails:
		return found.finding(fmt.Sprintf("%s may be poison whatever its operands are: %s.", v, found.cause()))
	default:
		return found.finding(found.sentence())
	}
}

// KnownBits gives the bits that LLVM knows of every lane of an integer, or at least some of them.
func (a Analysis) KnownBits(v dag.Value) known.Bits { return a.newQuery().knownBits(allOf(v), 0).Bits }

// A query remembers its answers, since shared nodes are reached by many paths.
type query struct {
	Analysis
	answers map[cacheKey]*answer
	bits    map[cacheKey]bits
}

type cacheKey struct {
	value dag.Value
	lanes demandedLanes
	depth int
}

func (a Analysis) newQuery() *query {
	return &query{Analysis: a, answers: map[cacheKey]*answer{}, bits: map[cacheKey]bits{}}
}
