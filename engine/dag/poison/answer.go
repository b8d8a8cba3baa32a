package poison

import (
	"fmt"

	"foldstep/engine/dag"
	"foldstep/engine/trace"
)

// An answer says whether a value is safe, and why. It is worded only if it is shown.
type answer struct {
	value  dag.Value
	status trace.Status
	format string // of a clause about the value; empty if the fault is an operand's
	args   []any
	hint   string
	// operands are the one at fault, or some of those that are safe.
	operands []*answer
}

func wellDefined(v dag.Value, format string, args ...any) *answer {
	return &answer{value: v, status: trace.Holds, format: format, args: args}
}

func maybePoison(v dag.Value, format string, args ...any) *answer {
	return &answer{value: v, status: trace.Fails, format: format, args: args}
}

func cannotTell(v dag.Value, format string, args ...any) *answer {
	return &answer{value: v, status: trace.CannotTell, format: format, args: args}
}

// inheritedFrom is the answer for a value that is no safer than its operand.
func inheritedFrom(v dag.Value, operand *answer) *answer {
	return &answer{value: v, status: operand.status, operands: []*answer{operand}}
}

func (a *answer) withHint(format string, args ...any) *answer {
	a.hint = fmt.Sprintf(format, args...)
	return a
}

func (a *answer) cause() string { return fmt.Sprintf(a.format, a.args...) }

func (a *answer) rootCause() *answer {
	for a.format == "" {
		a = a.operands[0]
	}
	return a
}

func (a *answer) sentence() string {
	switch {
	case a.status == trace.Holds && len(a.operands) > 0:
		return fmt.Sprintf("%s is well defined: %s, and what it reads is well defined.", a.value, a.cause())
	case a.status == trace.Holds:
		return fmt.Sprintf("%s is well defined: %s.", a.value, a.cause())
	case a.status == trace.Fails && a.format == "":
		return fmt.Sprintf("%s may be poison, because its operand %s may be.", a.value, a.operands[0].value)
	case a.status == trace.Fails:
		return fmt.Sprintf("%s may be poison: %s.", a.value, a.cause())
	case a.format == "":
		return fmt.Sprintf("Whether %s is well defined depends on its operand %s.", a.value, a.operands[0].value)
	}
	return fmt.Sprintf("foldstep cannot tell what LLVM knows of %s: %s.", a.value, a.cause())
}

// tree shows the reasoning. A value that comes up again is not explained twice.
func (a *answer) tree() trace.Node {
	explained := map[dag.Value]bool{}
	var grow func(a *answer) trace.Node
	grow = func(a *answer) trace.Node {
		node := trace.Node{Text: a.sentence(), At: a.value.Node.At()}
		for _, operand := range a.operands {
			if !explained[operand.value] {
				explained[operand.value] = true
				node.Children = append(node.Children, grow(operand))
			}
		}
		return node
	}
	return grow(a)
}

func (a *answer) finding(text string) trace.Finding {
	return trace.Finding{Status: a.status, Text: text, Hint: a.hint}.At(a.value.Node.At())
}
