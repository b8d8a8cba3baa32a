package fold

import (
	"slices"

	"foldstep/engine/trace"
)

// attribute names LLVM's function for the folds of a pass or a phase, from the steps in it that each tell of one change.
// Such a step is known by the value that it works on. If that has no name, the source line has to leave no doubt.
func (f *Finder) attribute(index int, folds []Fold) {
	byNode, byName := map[trace.Key]trace.Code{}, map[string]trace.Code{}
	var changes []*trace.Step
	for i := f.steps[index].End - 1; i > index; i-- { // backwards, so that the first change to a value counts
		step := &f.steps[i]
		if step.Detail == nil || step.Detail.By.Function == "" {
			continue
		}
		byNode[step.At] = step.Detail.By
		if _, isChangedLater := byName[step.Subject]; !isChangedLater || !slices.Contains(preparers, ShortName(step.Detail.By)) {
			byName[step.Subject] = step.Detail.By
		}
		changes = append(changes, step)
	}
	if len(changes) == 0 {
		return
	}
	claimed := map[string]bool{}
	unnamed := map[trace.Origin][]*Fold{}
	for i := range folds {
		fold := &folds[i]
		for _, old := range slices.Backward(fold.Removed()) { // the outermost counts
			if by, found := byNode[old.Line.Key]; found && fold.Form == trace.DAG {
				fold.By = by
			} else if by, found := byName[old.Name]; found && fold.Form == trace.IR && !isNumbered(old.Name) {
				fold.By, claimed[old.Name] = by, true
			}
		}
		if fold.By.Function == "" && fold.Form == trace.IR {
			unnamed[fold.Origin()] = append(unnamed[fold.Origin()], fold)
		}
	}
	unclaimed := map[trace.Origin][]trace.Code{}
	for _, step := range changes {
		if line := f.timeline.Line(index, step.At); line != nil && line.Origin.Line > 0 && !claimed[step.Subject] {
			unclaimed[line.Origin] = append(unclaimed[line.Origin], step.Detail.By)
		}
	}
	for origin, functions := range unclaimed {
		if len(functions) == 1 && len(unnamed[origin]) == 1 {
			unnamed[origin][0].By = functions[0]
		}
	}
}

// preparers mostly set a flag or swap operands, before another function of instcombine folds the instruction.
var preparers = []string{"SimplifyDemandedInstructionBits", "SimplifyAssociativeOrCommutative"}
