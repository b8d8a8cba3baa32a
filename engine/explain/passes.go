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
	decisive, others := partition(found, f.isDecisive)
	return head(append(decisive, others...), most)
}

// isDecisive reports whether a notable pass changed the shape of some line's code. Nearly
// every loop has a constant to hoist, so the passes that do only that do not count.
func (f *Function) isDecisive(pass int) bool {
	return f.Highlights(pass)[0].Decisive && !strings.HasSuffix(f.Step(pass).Pass, "licm")
}

// notablePass words the weightiest thing that a pass did to a source line.
func (f *Function) notablePass(i int) []Entry {
	highlight := f.Highlights(i)[0]
	e := f.sentenceAt(i, highlight.Origin, highlight.Text)
	e.Aside = f.Step(i).Pass
	return []Entry{e}
}

// changesByLine words what a pass did to each source line.
func (f *Function) changesByLine(i int) []Entry {
	var entries []Entry
	for _, h := range f.Highlights(i) {
		entries = append(entries, Entry{Text: f.sentenceAt(i, h.Origin, h.Text).Text})
	}
	return entries
}
