package explain

import (
	"fmt"
	"slices"

	"foldstep/engine/harness"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// HasReport reports whether the function has anything to show under a filter, beyond that nothing was decided.
func (f *Function) HasReport(filter Filter) bool {
	return slices.ContainsFunc(f.Trace.Steps, func(step trace.Step) bool {
		return filter.Picks(&step) && (filter.All || isImportant(&step) || step.HasOutcome() || step.Provenance == trace.LLVM)
	})
}

// Report is what explain prints. A whole compilation gets its answer, unless a
// filter asks for steps. Anything else gets its outcomes, and then its decisions.
func (f *Function) Report(filter Filter) []Entry {
	if f.IsCompilation() && filter == (Filter{}) {
		return slices.Concat(f.Answer(), f.evidence(), f.changesOfPartialRun())
	}
	selected := filter.Select(f.Trace)
	entries := f.unsoundWarnings()
	for _, i := range selected {
		if step := f.Step(i); step.HasOutcome() {
			entries = append(entries, Entry{Sign: VerdictSigns[step.Verdict], Text: f.loopName(i) + ": " + step.Detail.Outcome.String()})
		}
	}
	if filter.Rule == "" {
		entries = append(entries, Entry{Text: f.totals(filter)})
	}
	return append(entries, f.list(selected, EveryObstacle, filter.All)...)
}

// changesOfPartialRun shows what each pass did if only a few were run, as by -run-pass. Those are what was asked about.
func (f *Function) changesOfPartialRun() (entries []Entry) {
	const few = 3
	var changes []int
	for i := f.Step(0).End; i < len(f.Trace.Steps); i = f.Step(i).End {
		if IsChange(f.Step(i)) && f.Step(i).Provenance == trace.LLVM {
			changes = append(changes, i)
		}
	}
	if len(changes) > few || f.FinalCode().Form != "" {
		return nil
	}
	for _, i := range changes {
		entries = append(entries, Entry{Kind: Title, Text: "what " + f.Step(i).Pass + " changes"})
		entries = append(entries, CodeLines(f.Timeline.Excerpt(i), f.Timeline.Form(i), mostRows)...)
	}
	return entries
}

// evidence gives in full the steps that the reader of an answer must see for
// themselves: one that is unsound, and what a what-if did.
func (f *Function) evidence() []Entry {
	var entries []Entry
	for i := range f.Trace.Steps {
		if step := f.Step(i); f.NotableCheck(i) != nil || harness.Waived(step) || isWhatIfAssembly(step) && IsChange(step) {
			entries = append(entries, f.Full(i, EveryObstacle)...)
		}
	}
	return entries
}

// isImportant reports whether a step is one of those that the user came for.
func isImportant(step *trace.Step) bool {
	switch {
	case step.Routine || step.Kind == trace.Instruction:
		return false
	case step.Kind == trace.Decision:
		return true
	case step.Kind == trace.Event:
		return step.Verdict == trace.Unknown || step.Provenance == trace.Model
	}
	return len(step.Explain().Notes) > 0 || step.Kind == trace.Pass && (IsFailure(step) || isWhatIfAssembly(step))
}

// isWhatIfAssembly reports whether a step holds a what-if's assembly against the real one.
func isWhatIfAssembly(step *trace.Step) bool {
	return step.Kind == trace.Pass && step.Pass == source.AssemblyStage && (step.Verdict == trace.Rejected || step.Explain().Edits != nil)
}

// list words the important steps in full. If others is set, the rest come in brief.
func (f *Function) list(steps []int, depth Depth, others bool) []Entry {
	var entries []Entry
	afterFull := false
	for _, i := range steps {
		switch {
		case isImportant(f.Step(i)):
			entries = append(entries, f.Full(i, depth)...)
			afterFull = true
		case others && (i > 0 || !f.IsOnePass()):
			if afterFull {
				entries = append(entries, Entry{})
			}
			entries = append(entries, f.Brief(i))
			afterFull = false
		}
	}
	return entries
}

func (f *Function) totals(filter Filter) string {
	if f.Tally == (trace.Tally{}) && f.IsOnePass() {
		return f.Step(0).Explain().Reason
	}
	if f.Tally.Routine > 0 && !filter.All {
		return wordTally(f.Tally) + " (--all shows those)."
	}
	return wordTally(f.Tally) + "."
}

func wordTally(tally trace.Tally) string {
	text := fmt.Sprintf("%d applied, %d rejected", tally.Applied, tally.Rejected)
	if tally.Unknown > 0 {
		text += fmt.Sprintf(", %d unknown", tally.Unknown)
	}
	if tally.Routine > 0 {
		text += fmt.Sprintf(", %d routine", tally.Routine)
	}
	return text
}
