package explain

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/suggest"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// HasReport reports whether the function has anything to show under a filter, beyond that nothing was decided.
func (f *Function) HasReport(filter Filter) bool {
	return slices.ContainsFunc(f.Trace.Steps, func(step trace.Step) bool {
		return filter.Picks(&step) && (filter.All || isImportant(&step) || step.HasOutcome() || step.Provenance == trace.LLVM)
	})
}

// Report gives the function's outcomes, and then its decisions.
func (f *Function) Report(filter Filter) []Entry {
	selected := filter.Select(f.Trace)
	terse := filter == Filter{} && f.isCompilation()
	entries := f.unsoundWarnings()
	for _, i := range selected {
		if step := f.Step(i); step.HasOutcome() && (!terse || !f.covered(step.Pass)) {
			entries = append(entries, Entry{Sign: VerdictSigns[step.Verdict], Text: step.Subject + ": " + step.Detail.Outcome.String()})
		}
	}
	if filter.Rule == "" {
		entries = append(entries, Entry{Text: f.totals(filter, terse)})
	}
	if terse {
		return slices.Concat(entries, f.remarksByPass(), f.prospects(), f.digest(selected))
	}
	return append(entries, f.list(selected, EveryObstacle, filter.All)...)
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
	return step.Pass == source.AssemblyStage && (step.Verdict == trace.Rejected || step.Explain().Edits != nil)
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

// digest is list for a whole compilation: what went well gets a sentence, and only the first few times.
func (f *Function) digest(steps []int) []Entry {
	const mostOfARule = 4
	var entries []Entry
	var frequentRules []string
	applied, said, afterFull := map[string]int{}, map[string]bool{}, false
	addBrief := func(e Entry) {
		if afterFull {
			entries = append(entries, Entry{})
		}
		entries = append(entries, e)
		afterFull = false
	}
	for _, i := range steps {
		step := f.Step(i)
		ordinary := step.Kind == trace.Decision && len(step.Explain().Notes) == 0 && f.NotableCheck(i) == nil && !harness.Waived(step)
		switch {
		case !isImportant(step) || ordinary && f.covered(step.Pass):
		case ordinary && passes.Explains(step.Pass) && said[step.Explain().Reason]: // of another copy of the loop
		case !ordinary || step.Verdict != trace.Applied:
			entries = append(entries, f.Full(i, FirstObstacle)...)
			said[step.Explain().Reason], afterFull = true, true
		case !f.Step(step.Parent).HasOutcome():
			applied[step.Rule]++
			if applied[step.Rule] <= mostOfARule {
				addBrief(f.Brief(i))
			} else if !slices.Contains(frequentRules, step.Rule) {
				frequentRules = append(frequentRules, step.Rule)
			}
		}
	}
	for _, id := range frequentRules {
		addBrief(Entry{Sign: Yes, Text: fmt.Sprintf("%d more, which --rule %s shows.", applied[id]-mostOfARule, id)})
	}
	return entries
}

// covered reports whether the loops of an explaining pass say all that matters about another pass.
func (f *Function) covered(pass string) bool {
	return slices.ContainsFunc(f.loops, func(i int) bool {
		explaining := passes.Find(f.Step(i).Pass)
		return explaining != nil && explaining.Explains != nil && slices.Contains(explaining.Explains.StandsFor, pass)
	})
}

func (f *Function) totals(filter Filter, terse bool) string {
	undecided := f.Tally == trace.Tally{}
	var sentences []string
	switch {
	case f.isCompilation():
		sentences = append(sentences, f.countPasses(undecided))
	case undecided && f.IsOnePass():
		sentences = append(sentences, f.Step(0).Explain().Reason)
	}
	if !undecided || len(sentences) == 0 {
		more := ""
		if terse {
			more = " (--all shows each)"
		} else if f.Tally.Routine > 0 && !filter.All {
			more = " (--all shows those)"
		}
		sentences = append(sentences, wordTally(f.Tally)+more+".")
	}
	return strings.Join(sentences, " ")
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

// countPasses counts the passes of LLVM that changed the function, and may name them.
func (f *Function) countPasses(byName bool) string {
	var names []string
	for i := 0; i < len(f.Trace.Steps); i = f.Step(i).End {
		step := f.Step(i)
		isLLVMs := step.Pass != source.InputStage && step.Pass != source.AssemblyStage && !passes.Explains(step.Pass)
		if isLLVMs && step.Verdict == trace.Applied && !step.Routine && !slices.Contains(names, step.Pass) {
			names = append(names, step.Pass)
		}
	}
	if len(names) == 0 {
		return "No pass of LLVM changed it."
	}
	text := words.Count(len(names), "pass") + " of LLVM changed it"
	if byName {
		text += ": " + strings.Join(names, ", ")
	}
	return text + ". --at follows a line through them."
}

// remarksByPass gives a paragraph for each pass that made remarks out of the ordinary.
func (f *Function) remarksByPass() []Entry {
	const most = 3
	var entries []Entry
	for i := 0; i < len(f.Trace.Steps); i = f.Step(i).End {
		var said []string
		for _, step := range f.Trace.Steps[i+1 : f.Step(i).End] {
			if !step.Routine && step.RemarkOrigin().Line > 0 && !comesWithAnother(step.Detail.Remark) {
				said = append(said, step.Subject+": "+strings.TrimSuffix(gist(&step), ".")+".")
			}
		}
		if len(said) > most {
			said = append(said[:most], "--all shows "+strconv.Itoa(len(said)-most)+" more.")
		}
		if len(said) > 0 && !f.covered(f.Step(i).Pass) {
			entries = append(entries, Entry{Sign: Neutral, Text: f.Step(i).Pass + " remarks on " + strings.Join(said, " ")})
		}
	}
	return entries
}

// comesWithAnother reports whether a remark of the vectoriser's adds nothing to the one before it.
func comesWithAnother(remark *trace.Remark) bool {
	return remark.Text == "loop not vectorized" || strings.Contains(remark.Text, "interleaving is not beneficial")
}

// prospects points to --suggest, and names the obstacles that no step of the report does.
func (f *Function) prospects() []Entry {
	const most = 3
	prospects := suggest.Prospects(f.Trace)
	if len(prospects) == 0 {
		return nil
	}
	var sentences []string
	for _, a := range prospects {
		if f.Step(a.Step).Kind == trace.Pass && len(sentences) < most {
			sentences = append(sentences, a.Obstacle)
		}
	}
	return []Entry{{Sign: Neutral, Text: strings.Join(append(sentences, "--suggest has remedies to try."), " ")}}
}
