package recording

import (
	"fmt"

	"foldstep/engine/trace"
)

// A diskTrace holds each guard once, and its steps name them by number.
type diskTrace struct {
	Target string       `json:"target"`
	Guards []*diskGuard `json:"guards"`
	Steps  []diskStep   `json:"steps"`
}

type diskGuard struct {
	ID        string          `json:"id,omitzero"`
	Kind      trace.GuardKind `json:"kind,omitzero"`
	Needs     string          `json:"needs,omitzero"`
	Why       string          `json:"why,omitzero"`
	Otherwise string          `json:"otherwise,omitzero"`
	Remedies  []diskRemedy    `json:"remedies,omitzero"`
}

func packGuard(g *trace.Guard) *diskGuard {
	return &diskGuard{ID: g.ID, Kind: g.Kind, Needs: g.Needs, Why: g.Why, Otherwise: g.Otherwise, Remedies: each(g.Remedies, packRemedy)}
}

func (g *diskGuard) unpack() *trace.Guard {
	if g == nil {
		return nil
	}
	return &trace.Guard{ID: g.ID, Kind: g.Kind, Needs: g.Needs, Why: g.Why, Otherwise: g.Otherwise, Remedies: each(g.Remedies, diskRemedy.unpack)}
}

type diskStep struct {
	Kind       trace.StepKind   `json:"kind,omitzero"`
	Provenance trace.Provenance `json:"source,omitzero"`
	Verdict    trace.Verdict    `json:"verdict,omitzero"`
	Pass       string           `json:"pass,omitzero"`
	Rule       string           `json:"rule,omitzero"`
	Subject    string           `json:"subject,omitzero"`
	At         trace.Key        `json:"at,omitzero"`
	Routine    bool             `json:"routine,omitzero"`
	Ordinal    int              `json:"ordinal,omitzero"`
	Parent     int              `json:"parent,omitzero"`
	End        int              `json:"end,omitzero"`
	Detail     *diskDetail      `json:"detail,omitzero"`
	Guard      int              `json:"guard,omitzero"`
	Checked    []int            `json:"checked,omitzero"` // the guard of each of the detail's checks
}

func packTrace(t *trace.Trace) diskTrace {
	var guards table[trace.Guard]
	steps := each(t.Steps, func(step trace.Step) diskStep { return packStep(step, &guards) })
	return diskTrace{Target: t.Target, Guards: each(guards.items, packGuard), Steps: steps}
}

func packStep(s trace.Step, guards *table[trace.Guard]) diskStep {
	packed := diskStep{
		Kind: s.Kind, Provenance: s.Provenance, Verdict: s.Verdict, Pass: s.Pass, Rule: s.Rule, Subject: s.Subject,
		At: s.At, Routine: s.Routine, Ordinal: s.Ordinal, Parent: s.Parent, End: s.End, Detail: packDetail(s.Detail), Guard: guards.number(s.Guard),
	}
	if s.Detail != nil {
		packed.Checked = each(s.Detail.Checks, func(c trace.Check) int { return guards.number(c.Guard) })
	}
	return packed
}

// unpack also checks all that those who read a trace take for granted.
func (d diskTrace) unpack(h head) (*trace.Trace, error) {
	const deepest = 256
	t := &trace.Trace{Function: h.Function, Target: d.Target, Fork: h.Variant, Steps: make([]trace.Step, len(d.Steps))}
	guards := each(d.Guards, (*diskGuard).unpack)
	var open []int // the steps that the next one may be nested in, outermost first
	for i, packed := range d.Steps {
		for len(open) > 0 && t.Steps[open[len(open)-1]].End <= i {
			open = open[:len(open)-1]
		}
		parent, limit := trace.NoStep, len(d.Steps)
		if len(open) > 0 {
			parent = open[len(open)-1]
			limit = t.Steps[parent].End
		}
		step, ok := packed.unpack(guards)
		if !ok || step.Parent != parent || step.End <= i || step.End > limit || len(open) >= deepest {
			return nil, fmt.Errorf("step %d of %s is malformed", i, h.Function)
		}
		t.Steps[i] = step
		open = append(open, i)
	}
	return t, nil
}

func (s diskStep) unpack(guards []*trace.Guard) (trace.Step, bool) {
	guard, ok := numbered(guards, s.Guard)
	if !ok || s.Detail.malformed() {
		return trace.Step{}, false
	}
	step := trace.Step{
		Kind: s.Kind, Provenance: s.Provenance, Verdict: s.Verdict, Pass: s.Pass, Rule: s.Rule, Subject: s.Subject,
		At: s.At, Routine: s.Routine, Ordinal: s.Ordinal, Parent: s.Parent, End: s.End, Detail: s.Detail.unpack(), Guard: guard,
	}
	if step.Detail == nil {
		return step, true
	}
	if len(s.Checked) != len(step.Detail.Checks) {
		return step, false
	}
	for i, number := range s.Checked {
		checked, _ := numbered(guards, number)
		if checked == nil {
			return step, false
		}
		step.Detail.Checks[i].Guard = checked
	}
	return step, true
}
