package engine

import (
	"fmt"

	"foldstep/engine/fold"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// describeCombines gives each real combine its expression as its reason. That needs the whole graph and the IR behind it,
// so it is done on the finished trace.
func describeCombines(t *trace.Trace) {
	finder := fold.NewFinder(t, trace.NewTimeline(t))
	for i := range t.Steps {
		step := &t.Steps[i]
		if step.Detail == nil || step.Detail.Combine == nil || len(step.Detail.Edits) == 0 {
			continue
		}
		title := words.Join(", ", fmt.Sprint("Combine ", *step.Detail.Combine), fold.ShortName(step.Detail.By))
		var reason string
		switch folds := finder.At(i); {
		case len(folds) > 0:
			reason = title + ": " + folds[0].String()
		case fold.OnlyChains(step.Detail.Edits):
			reason = title + ": the chain that orders loads, stores and calls is simplified."
		default:
			continue
		}
		if step.Kind != trace.Decision { // a rule has its own reason
			step.Detail.Reason = reason
		}
		if visit := t.Steps[step.Parent].Detail; visit != nil && visit.Combine != nil {
			visit.Reason = reason
		}
	}
}
