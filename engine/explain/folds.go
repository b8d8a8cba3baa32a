package explain

import (
	"fmt"
	"slices"
	"strings"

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
	text := actor + ": " + abridge(r.String())
	if r.Times > 1 {
		text += fmt.Sprintf(", and %d more like it", r.Times-1)
	}
	return text
}

// folds makes an item of each fold from first up to end that shaped the code.
// Those that one function of LLVM made on one source line count as one.
func (f *Function) folds(first, end int) []item {
	type likeness struct {
		by     string
		origin trace.Origin
		step   int // sets a fold apart whose function is not known
	}
	within := slices.DeleteFunc(slices.Clone(f.shapingFolds()), func(r fold.Ranked) bool { return r.Step < first || r.Step >= end })
	var items []item
	for _, same := range groupBy(within, func(r fold.Ranked) likeness {
		if r.By.Function == "" {
			return likeness{origin: r.Origin(), step: r.Step}
		}
		return likeness{by: r.By.Function, origin: r.Origin()}
	}) {
		r := same[0]
		for _, other := range same[1:] {
			r.Times += other.Times
		}
		items = append(items, item{r.Step, func() []Entry { return []Entry{f.sentenceAt(r.Step, r.Origin(), FoldText(r))} }})
	}
	return items
}

// abridge cuts an expression that would take more than two lines. Its step has all of it.
func abridge(expression string) string {
	const longest = 140
	if len(expression) <= longest {
		return expression
	}
	return expression[:max(0, strings.LastIndexByte(expression[:longest], ' '))] + " …"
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
		text := words.Join(": ", fold.ShortName(lowered.By), lowered.String())
		entries = append(entries, Entry{Sign: Neutral, Text: text, Aside: f.Place(lowered.Origin())})
	}
	return append(entries, AndMore(len(folds)-most, "node")...)
}
