package explain

import (
	"fmt"

	"foldstep/engine/fold"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// FoldText words a fold that shaped the code, with LLVM's function if that is known, and else its pass:
// "reduceLoadWidth: (srl (load i64 %p), 24) → (zextload i8 %p+3)".
func FoldText(r fold.Ranked) string {
	actor := r.Pass
	if r.By.Function != "" {
		actor = fold.ShortName(r.By)
	}
	text := actor + ": " + r.String()
	if r.Times > 1 {
		text += fmt.Sprintf(", and %d more like it", r.Times-1)
	}
	return text
}

// lowerings shows a legalisation or the selection of a graph node by node. A combine has its expression as its reason.
func (f *Function) lowerings(i int) []Entry {
	const most = 12
	step := f.Step(i)
	if step.Provenance != trace.LLVM || step.Detail == nil || len(step.Detail.Edits) == 0 || step.Detail.Combine != nil || f.Timeline.Form(i) != trace.DAG {
		return nil
	}
	folds := fold.NewFinder(f.Trace, f.Timeline).At(i)
	var entries []Entry
	for _, lowered := range head(folds, most) {
		text := words.Join(": ", fold.ShortName(lowered.By(f.Trace)), lowered.String())
		entries = append(entries, Entry{Sign: Neutral, Text: text, Aside: f.Place(lowered.Origin())})
	}
	return append(entries, AndMore(len(folds)-most, "node")...)
}
