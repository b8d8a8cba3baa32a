package engine

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/dump"
	"foldstep/engine/known"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Compare runs the model on a stage, and holds the result against LLVM's output.
func Compare(function string, stage source.Stage, output rule.Program) (c source.Comparison, err error) {
	t := &tracer{recorder: &rule.Recorder{CodeOnly: true}}
	defer t.contain(function, &err)
	if err := t.load(stage); err != nil {
		return c, err
	}
	t.recorder.Pass(stage.Pass, func(*rule.Summary) {
		if stage.Observed != nil && stage.Observed.Kind == source.CombinerVisit {
			t.visitNode(stage.Observed.Visited)
		} else {
			passes.Find(stage.Pass).Run(t.program, t.recorder)
		}
	})
	c.Undecided = slices.ContainsFunc(t.recorder.Steps(), func(step trace.Step) bool { return step.Verdict == trace.Unknown })
	c.Difference = differences(t.program, output)
	return c, nil
}

// comparableLines is a program's listing. A graph's has the nodes that the root
// needs, in an order and under numbers that only its shape decides.
func comparableLines(p rule.Program) (lines []*trace.Line) {
	graphs, isDAG := p.(*dag.Function)
	if !isDAG {
		return p.Listing().Lines
	}
	names := map[*dag.Node]string{}
	var list func(n *dag.Node)
	list = func(n *dag.Node) {
		if n.Inline() || names[n] != "" {
			return
		}
		for _, operand := range n.Operands {
			list(operand.Node)
		}
		names[n] = n.Name
		n.Name = "n" + strconv.Itoa(len(lines))
		text := n.Text()
		if n.Memory != nil {
			text = strings.Replace(text, ", as "+string(n.Memory.Type), "", 1) // only the probe prints it
		}
		if n.Op == dag.BuildVector {
			text = withNarrowLanes(text, n)
		}
		lines = append(lines, &trace.Line{Text: text})
	}
	list(graphs.Graphs[0].Root.Node)
	for n, name := range names {
		n.Name = name
	}
	return lines
}

// withNarrowLanes cuts a vector's constants to the width of a lane. Some targets make them wider, to the same effect.
func withNarrowLanes(text string, vector *dag.Node) string {
	for _, lane := range vector.Operands {
		if value := lane.Int(); value != nil {
			text = strings.ReplaceAll(text, lane.Spelling(), value.And(value, known.Ones(vector.Types[0].Bits())).String())
		}
	}
	return text
}

func differences(model, llvm rule.Program) []string {
	return dump.Differences(comparableLines(model), comparableLines(llvm))
}
