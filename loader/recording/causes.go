package recording

import (
	"foldstep/engine/cause"
	"foldstep/engine/compare"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// The structs in this file are the form on disk of the answer to a question by experiment.

type diskAnswer struct {
	Target     string                 `json:"target,omitzero"`
	Met        bool                   `json:"met,omitzero"`
	Found      []*diskLine            `json:"found,omitzero"`
	State      string                 `json:"state,omitzero"`
	Causes     []diskCause            `json:"causes,omitzero"`
	Makers     []diskCauseStep        `json:"makers,omitzero"`
	Instead    []*diskLine            `json:"instead,omitzero"`
	Intrinsics []string               `json:"intrinsics,omitzero"`
	Next       string                 `json:"next,omitzero"`
	Tried      map[cause.Obstacle]int `json:"tried,omitzero"`
	NoHelp     []string               `json:"noHelp,omitzero"`
	Refused    []string               `json:"refused,omitzero"`
	Failures   int                    `json:"failures,omitzero"`
	Exhausted  bool                   `json:"exhausted,omitzero"`
	Notes      []string               `json:"notes,omitzero"`
}

func packAnswer(a *cause.Answer) diskAnswer {
	return diskAnswer{
		Target: a.Target, Met: a.Met, Found: each(a.Found, packLine), State: a.State, Causes: each(a.Causes, packCause),
		Makers: each(a.Makers, packCauseStep), Instead: each(a.Instead, packLine), Intrinsics: a.Intrinsics, Next: a.Next,
		Tried: a.Tried, NoHelp: a.NoHelp, Refused: a.Refused, Failures: a.Failures, Exhausted: a.Exhausted, Notes: a.Notes,
	}
}

func (a diskAnswer) unpack(function string, goal cause.Goal) *cause.Answer {
	return &cause.Answer{
		Function: function, Goal: goal,
		Target: a.Target, Met: a.Met, Found: each(a.Found, presentLine), State: a.State, Causes: each(a.Causes, diskCause.unpack),
		Makers: each(a.Makers, diskCauseStep.unpack), Instead: each(a.Instead, presentLine), Intrinsics: a.Intrinsics, Next: a.Next,
		Tried: a.Tried, NoHelp: a.NoHelp, Refused: a.Refused, Failures: a.Failures, Exhausted: a.Exhausted, Notes: a.Notes,
	}
}

func (a diskAnswer) malformed() bool {
	for _, c := range a.Causes {
		if len(c.Changes) == 0 || c.Reason != nil && (len(c.Reason.Steps) == 0 || c.Reason.Question != nil && uint(c.Reason.Question.Side) > uint(compare.B)) {
			return true
		}
	}
	return false
}

// presentLine is unpack where the engine expects no nil.
func presentLine(l *diskLine) *trace.Line {
	if l == nil {
		return &trace.Line{}
	}
	return l.unpack()
}

type diskCause struct {
	Changes   []diskObstacle   `json:"changes,omitzero"`
	Variant   diskVariant      `json:"variant,omitzero"`
	Real      diskVariant      `json:"real,omitzero"`
	Remedy    *diskCauseRemedy `json:"remedy,omitzero"`
	Cautions  []string         `json:"cautions,omitzero"`
	Effect    string           `json:"effect,omitzero"`
	CostsMore bool             `json:"costsMore,omitzero"`
	Diff      []diskRow        `json:"diff,omitzero"`
	Reason    *diskReason      `json:"reason,omitzero"`
}

type diskObstacle struct {
	Obstacle cause.Obstacle `json:"obstacle,omitzero"`
	Subject  string         `json:"subject,omitzero"`
	Because  string         `json:"because,omitzero"`
	If       string         `json:"if,omitzero"`
}

type diskCauseRemedy struct {
	Text    string      `json:"text,omitzero"`
	Variant diskVariant `json:"variant,omitzero"`
}

type diskReason struct {
	Steps    []diskCauseStep `json:"steps,omitzero"`
	Question *diskQuestion   `json:"question,omitzero"`
	Unseen   string          `json:"unseen,omitzero"`
}

type diskQuestion struct {
	Function  string       `json:"function,omitzero"`
	Call      string       `json:"call,omitzero"`
	Within    string       `json:"within,omitzero"`
	Meaning   string       `json:"meaning,omitzero"`
	Answers   [2]string    `json:"answers,omitzero"`
	OneSided  bool         `json:"oneSided,omitzero"`
	Side      compare.Side `json:"side,omitzero"`
	Confirmed bool         `json:"confirmed,omitzero"`
}

// packCause leaves out the edited IR. A replay cannot compile it, and it may hold the bodies of functions that are not being recorded.
func packCause(c cause.Cause) diskCause {
	withoutIR := func(v source.Variant) diskVariant {
		v.Module = v.Module.WithoutText()
		return packVariant(v)
	}
	packed := diskCause{
		Changes: each(c.Changes, func(change cause.Change) diskObstacle { return diskObstacle(change) }),
		Variant: withoutIR(c.Variant), Real: withoutIR(c.Real),
		Cautions: c.Cautions, Effect: c.Effect, CostsMore: c.CostsMore, Diff: each(c.Diff, packRow),
	}
	if r := c.Remedy; r != nil {
		packed.Remedy = &diskCauseRemedy{r.Text, withoutIR(r.Variant)}
	}
	if r := c.Reason; r != nil {
		packed.Reason = &diskReason{each(r.Steps, packCauseStep), (*diskQuestion)(r.Question), r.Unseen}
	}
	return packed
}

func (c diskCause) unpack() cause.Cause {
	found := cause.Cause{
		Changes: each(c.Changes, func(change diskObstacle) cause.Change { return cause.Change(change) }),
		Variant: c.Variant.unpack(), Real: c.Real.unpack(),
		Cautions: c.Cautions, Effect: c.Effect, CostsMore: c.CostsMore, Diff: each(c.Diff, diskRow.unpack),
	}
	if r := c.Remedy; r != nil {
		found.Remedy = &cause.Remedy{Text: r.Text, Variant: r.Variant.unpack()}
	}
	if r := c.Reason; r != nil {
		found.Reason = &cause.Reason{Steps: each(r.Steps, diskCauseStep.unpack), Question: (*cause.Question)(r.Question), Unseen: r.Unseen}
	}
	return found
}

type diskCauseStep struct {
	Pass    string       `json:"pass,omitzero"`
	Phase   string       `json:"phase,omitzero"`
	By      string       `json:"by,omitzero"`
	Combine *int         `json:"combine,omitzero"`
	Kind    compare.Kind `json:"kind,omitzero"`
	Form    trace.Form   `json:"form,omitzero"`
	Rows    [2][]diskRow `json:"rows,omitzero"`
	Folds   [2][2]string `json:"folds,omitzero"`
}

func packCauseStep(s cause.Step) diskCauseStep {
	rows := [2][]diskRow{each(s.Rows[0], packRow), each(s.Rows[1], packRow)}
	return diskCauseStep{Pass: s.Pass, Phase: s.Phase, By: s.By, Combine: s.Combine, Kind: s.Kind, Form: s.Form, Rows: rows, Folds: s.Folds}
}

func (s diskCauseStep) unpack() cause.Step {
	rows := [2][]trace.Row{each(s.Rows[0], diskRow.unpack), each(s.Rows[1], diskRow.unpack)}
	return cause.Step{Pass: s.Pass, Phase: s.Phase, By: s.By, Combine: s.Combine, Kind: s.Kind, Form: s.Form, Rows: rows, Folds: s.Folds}
}

type diskRow struct {
	Line   *diskLine    `json:"line"`
	Change trace.Change `json:"change,omitzero"`
}

func packRow(r trace.Row) diskRow { return diskRow{packLine(r.Line), r.Change} }

func (r diskRow) unpack() trace.Row {
	return trace.Row{Line: presentLine(r.Line), Change: min(r.Change, max(trace.Added, trace.Removed))}
}
