package engine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"foldstep/engine/dag"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// Compare runs the model on a stage, and holds the result against LLVM's output.
func Compare(function string, stage Stage, output rule.Program) (c Comparison, err error) {
	t := &tracer{recorder: &rule.Recorder{CodeOnly: true}}
	defer t.contain(function, &err)
	if err := t.load(stage); err != nil {
		return c, err
	}
	t.recorder.Pass(stage.Pass, func(*rule.Summary) {
		if stage.Observed != nil && stage.Observed.Visited != "" {
			t.visit(stage.Observed.Visited)
		} else {
			FindPass(stage.Pass).Run(t.program, t.recorder)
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
		names[n], n.Name = n.Name, "n"+strconv.Itoa(len(lines))
		text := n.Text()
		if n.Memory != nil {
			text = strings.Replace(text, ", as "+string(n.Memory.Type), "", 1) // only the probe prints it
		}
		lines = append(lines, &trace.Line{Text: text})
	}
	list(graphs.Graphs[0].Root.Node)
	for n, name := range names {
		n.Name = name
	}
	return lines
}

// differences gives the first few lines in which the model's output is not
// LLVM's. The numbers of unnamed values, attributes and metadata do not count.
func differences(model, llvm rule.Program) []string {
	const most = 12
	ours, theirs := comparableLines(model), comparableLines(llvm)
	a, b := renumbered(ours), renumbered(theirs)
	hunks := lcs.DiffLines(masked(a), masked(b))
	if len(hunks) == 0 {
		hunks = lcs.DiffLines(a, b)
	}
	var found []string
	for _, hunk := range hunks {
		for _, line := range ours[hunk.Start:hunk.End] {
			found = append(found, "model: "+strings.TrimSpace(line.Text))
		}
		for _, line := range theirs[hunk.ReplStart:hunk.ReplEnd] {
			found = append(found, "LLVM:  "+strings.TrimSpace(line.Text))
		}
	}
	return slices.Clip(found[:min(most, len(found))])
}

// renumbered numbers the values in the order of their first mention.
func renumbered(lines []*trace.Line) []string {
	order := map[string]string{}
	texts := make([]string, len(lines))
	for i, line := range lines {
		text := strings.TrimSpace(line.Text)
		if label, found := strings.CutSuffix(text, ":"); found {
			text = "%" + label
		}
		text = replaceNumbers(text, '%', func(number string) string {
			if order[number] == "" {
				order[number] = strconv.Itoa(len(order))
			}
			return order[number]
		})
		texts[i] = replaceNumbers(text, '!', dropNumber)
		if strings.Contains(text, "@") {
			texts[i] = strings.ReplaceAll(replaceNumbers(texts[i], '#', dropNumber), " #", "")
		}
	}
	return texts
}

func masked(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = replaceNumbers(text, '%', dropNumber)
	}
	return out
}

func dropNumber(string) string { return "" }

// replaceNumbers rewrites the digits that follow each sigil.
func replaceNumbers(text string, sigil byte, replace func(string) string) string {
	var out strings.Builder
	done := 0
	for at := 0; at < len(text); at++ {
		if text[at] != sigil {
			continue
		}
		end := at + 1
		for end < len(text) && '0' <= text[end] && text[end] <= '9' {
			end++
		}
		if end > at+1 {
			out.WriteString(text[done : at+1])
			out.WriteString(replace(text[at+1 : end]))
			done = end
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}
