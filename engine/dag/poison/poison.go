// Package poison answers, as LLVM 22.1 does, whether a value of a SelectionDAG
// may be undef or poison, and gives its reasoning as a tree.
package poison

import (
	"fmt"

	"foldstep/engine/dag"
	"foldstep/engine/trace"
)

// depthLimit is how many operands deep LLVM looks.
const depthLimit = 6

// Analysis asks about the values of a graph. Its zero value is LLVM 22.1's.
type Analysis struct {
	// OldTable leaves out the opcodes that the change freeze-more-opcodes added.
	OldTable bool
}

// WellDefined holds if the value is surely neither undef nor poison.
func (a Analysis) WellDefined(v dag.Value) trace.Finding {
	found := a.newQuery().defined(v, allLanes(v), 0)
	text := found.tree.Text
	switch {
	case found.culprit == v:
	case found.status == trace.Fails:
		text = fmt.Sprintf("%s may be poison, because %s may be: %s.", v, found.culprit, found.cause)
	case found.status == trace.CannotTell:
		text = fmt.Sprintf("Whether %s is well defined depends on %s: %s.", v, found.culprit, found.cause)
	}
	finding := found.finding(text).At(v.Node.At())
	if len(found.tree.Children) > 0 {
		finding = finding.Because(found.tree)
	}
	return finding
}

// CannotCreate holds if the value is well defined whenever its node's operands
// are. The node's flags count unless it is about to lose them.
func (a Analysis) CannotCreate(v dag.Value, flagsCount bool) trace.Finding {
	found := a.newQuery().creates(v, allLanes(v), flagsCount, 0)
	switch found.status {
	case trace.Holds:
		return found.finding(fmt.Sprintf("%s makes no poison of its own: %s.", v, found.cause))
	case trace.Fails:
		return found.finding(fmt.Sprintf("%s may be poison whatever its operands are: %s.", v, found.cause))
	}
	return found.finding(found.tree.Text)
}

// An answer says whether a value is safe, and why.
type answer struct {
	status  trace.Status
	culprit dag.Value // the value that settled it
	cause   string    // a clause about the culprit
	hint    string
	tree    trace.Node
}

func safe(v dag.Value, format string, args ...any) answer {
	return settle(trace.Holds, "%s is well defined: %s.", v, fmt.Sprintf(format, args...))
}

func doubtful(v dag.Value, format string, args ...any) answer {
	return settle(trace.Fails, "%s may be poison: %s.", v, fmt.Sprintf(format, args...))
}

func unsure(v dag.Value, format string, args ...any) answer {
	return settle(trace.CannotTell, "foldstep cannot tell what LLVM knows of %s: %s.", v, fmt.Sprintf(format, args...))
}

func settle(status trace.Status, sentence string, v dag.Value, cause string) answer {
	return answer{status: status, culprit: v, cause: cause, tree: trace.Node{Text: fmt.Sprintf(sentence, v, cause), At: v.Node.At()}}
}

func (a answer) try(format string, args ...any) answer {
	a.hint = fmt.Sprintf(format, args...)
	return a
}

func (a answer) finding(text string) trace.Finding {
	return trace.Finding{Status: a.status, Text: text, Hint: a.hint}.At(a.culprit.Node.At())
}

// A query remembers its answers, since shared nodes are reached by many paths.
type query struct {
	Analysis
	answers map[question]answer
	bits    map[question]bits
}

type question struct {
	value dag.Value
	lanes lanes
	depth int
}

func (a Analysis) newQuery() *query {
	return &query{Analysis: a, answers: map[question]answer{}, bits: map[question]bits{}}
}
