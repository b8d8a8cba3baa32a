package recording

import (
	"fmt"
	"slices"

	"foldstep/engine/trace"
)

// A packedTrace names each guard by its number.
type packedTrace struct {
	Target string         `json:"target"`
	Guards []*trace.Guard `json:"guards"`
	Steps  []packedStep   `json:"steps"`
}

type packedStep struct {
	trace.Step
	Decider int   `json:"guard,omitzero"`
	Checked []int `json:"checked,omitzero"` // the guard of each of the detail's checks
}

func packTrace(t *trace.Trace) packedTrace {
	var guards table[trace.Guard]
	steps := make([]packedStep, len(t.Steps))
	for i, step := range t.Steps {
		steps[i] = packedStep{Step: step, Decider: guards.number(step.Guard)}
		if step.Detail != nil {
			for _, c := range step.Detail.Checks {
				steps[i].Checked = append(steps[i].Checked, guards.number(c.Guard))
			}
		}
	}
	return packedTrace{Target: t.Target, Guards: guards.items, Steps: steps}
}

// unpack also checks all that those who read a trace take for granted.
func (p packedTrace) unpack(h head) (*trace.Trace, error) {
	t := &trace.Trace{Function: h.Function, Target: p.Target, Fork: h.Variant, Steps: make([]trace.Step, len(p.Steps))}
	open := []int{trace.NoStep}
	for i, packed := range p.Steps {
		end := len(p.Steps)
		for open[len(open)-1] != trace.NoStep {
			if end = t.Steps[open[len(open)-1]].End; i < end {
				break
			}
			open, end = open[:len(open)-1], len(p.Steps)
		}
		const deepest = 64
		step, ok := packed.unpack(p.Guards)
		if !ok || step.Parent != open[len(open)-1] || step.End <= i || step.End > end || len(open) > deepest {
			return nil, fmt.Errorf("step %d of %s is malformed", i, h.Function)
		}
		t.Steps[i], open = step, append(open, i)
	}
	return t, nil
}

func (p packedStep) unpack(guards []*trace.Guard) (step trace.Step, ok bool) {
	step = p.Step
	if step.Guard, ok = numbered(guards, p.Decider); !ok || step.Detail == nil {
		return step, ok
	}
	detail := step.Detail
	if len(p.Checked) != len(detail.Checks) || detail.Listing != nil && !wholeLines(detail.Listing.Lines) {
		return step, false
	}
	for i, number := range p.Checked {
		if detail.Checks[i].Guard, _ = numbered(guards, number); detail.Checks[i].Guard == nil {
			return step, false
		}
	}
	return step, !slices.ContainsFunc(detail.Edits, func(edit trace.Edit) bool {
		return edit.Op > trace.Delete || edit.Op != trace.Delete && (!wholeLines([]*trace.Line{edit.Line}) || edit.Line.Key != edit.Key)
	})
}
