package debugger

import (
	"slices"
	"strings"

	"foldstep/engine/history"
	"foldstep/engine/trace"
)

// chores are the passes of LLVM that change nearly every function, and are seldom the answer to a question.
var chores = []string{
	"lcssa", "loop-simplify", "function-attrs", "globalopt", "unreachable-mbb-elimination", "stack-coloring", "livevars", "liveintervals",
	"phi-node-elimination", "twoaddressinstruction", "virtregrewriter", "shrink-wrap", "prologepilog", "branch-folder", "block-placement",
	"thumb2-reduce-size", "thumb-it-blocks-insertion-pass", "arm-cp-islands", "unpack-mi-bundles", "x86-compress-evex",
}

func isChore(step *trace.Step) bool {
	return step.Kind == trace.Pass && (slices.Contains(chores, step.Pass) || strings.Contains(step.Pass, "pseudo"))
}

// highlights says what one of LLVM's own passes did to each source line.
func (v *view) highlights(i int) []history.Highlight {
	const mostLines = 6
	step := v.step(i)
	if step.Kind != trace.Pass || step.Provenance != trace.LLVM || !isChange(step) {
		return nil
	}
	if _, known := v.highlighted[i]; !known {
		v.highlighted[i] = history.Highlights(v.trace, v.timeline, i, mostLines)
	}
	return v.highlighted[i]
}

// findNotable lists the first few machine passes that did more to some line than rename or reorder, the decisive ones first.
func (v *view) findNotable() (passes []int) {
	const most = 6
	for i := 0; i < len(v.trace.Steps); i = v.step(i).End {
		if !isChore(v.step(i)) && v.timeline.Form(i) == trace.MIR && len(v.highlights(i)) > 0 {
			passes = append(passes, i)
		}
	}
	decisive, others := partition(passes, func(i int) bool { return v.highlights(i)[0].Decisive })
	return head(append(decisive, others...), most)
}

func (v *view) notablePass(i int, goTo link) []Entry {
	heading := Entry{Kind: Heading, Sign: Yes, Text: v.step(i).Pass, Command: goTo(i)}
	return append([]Entry{heading}, v.byLine(i, 1)...)
}

func (v *view) byLine(i, depth int) (entries []Entry) {
	for _, h := range v.highlights(i) {
		entries = append(entries, Entry{Depth: depth, Text: h.Origin.Short() + ": " + h.Text})
	}
	return entries
}
