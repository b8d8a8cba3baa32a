package explain

import (
	"path"
	"strings"

	"foldstep/engine/trace"
)

// Filter picks the steps to report.
type Filter struct {
	Rule string // a pattern for the rule's id, with or without its family
	All  bool   // routine steps too
}

// Picks reports whether a step passes the filter.
func (f Filter) Picks(step *trace.Step) bool {
	return (f.All || !step.Routine) && f.PicksRule(step.Rule)
}

// PicksRule reports whether a rule's steps can pass the filter.
func (f Filter) PicksRule(id string) bool {
	if f.Rule == "" {
		return true
	}
	whole, _ := path.Match(f.Rule, id)
	short, _ := path.Match(f.Rule, id[strings.IndexByte(id, '.')+1:])
	return id != "" && (whole || short)
}

// Select lists the steps that pass the filter.
func (f Filter) Select(t *trace.Trace) (steps []int) {
	for i := range t.Steps {
		if f.Picks(&t.Steps[i]) {
			steps = append(steps, i)
		}
	}
	return steps
}
