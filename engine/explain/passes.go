package explain

import (
	"slices"
	"strings"

	"foldstep/engine/history"
	"foldstep/engine/trace"
)

// routinePasses are the passes of LLVM that change nearly every function, and are seldom the answer to a question.
var routinePasses = []string{
	"lcssa", "loop-simplify", "function-attrs", "globalopt", "unreachable-mbb-elimination", "stack-coloring", "livevars", "liveintervals",
	"phi-node-elimination", "twoaddressinstruction", "virtregrewriter", "shrink-wrap", "prologepilog", "branch-folder", "block-placement",
	"thumb2-reduce-size", "thumb-it-blocks-insertion-pass", "arm-cp-islands", "unpack-mi-bundles", "x86-compress-evex",
}

func isRoutinePass(step *trace.Step) bool {
	return step.Kind == trace.Pass && (slices.Contains(routinePasses, step.Pass) || strings.Contains(step.Pass, "pseudo"))
}

// Highlights says what one of LLVM's own passes did to each source line. It is for one goroutine.
func (f *Function) Highlights(i int) []history.Highlight {
	const mostLines = 6
	step := f.Step(i)
	if step.Kind != trace.Pass || step.Provenance != trace.LLVM || !IsChange(step) {
		return nil
	}
	if _, known := f.highlighted[i]; !known {
		f.highlighted[i] = history.Highlights(f.Trace, f.Timeline, i, mostLines)
	}
	return f.highlighted[i]
}

// findNotablePasses lists the first few machine passes that did more to some line
// than rename or reorder, the decisive ones first.
func (f *Function) findNotablePasses() []int {
	const most = 6
	var found []int
	for i := 0; i < len(f.Trace.Steps); i = f.Step(i).End {
		if !isRoutinePass(f.Step(i)) && f.Timeline.Form(i) == trace.MIR && len(f.Highlights(i)) > 0 {
			found = append(found, i)
		}
	}
	decisive, others := partition(found, func(i int) bool { return f.Highlights(i)[0].Decisive })
	return head(append(decisive, others...), most)
}

func (f *Function) notablePass(i int) []Entry {
	heading := Entry{Kind: Heading, Sign: Yes, Text: f.Step(i).Pass, Command: GoTo(i)}
	return append([]Entry{heading}, f.changesByLine(i, 1)...)
}

func (f *Function) changesByLine(i, depth int) []Entry {
	var entries []Entry
	for _, h := range f.Highlights(i) {
		entries = append(entries, Entry{Depth: depth, Text: f.Place(h.Origin) + ": " + h.Text})
	}
	return entries
}
