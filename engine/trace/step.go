// Package trace holds what happened to one function, as plain data. The
// debugger, the reports and recordings all read it, so nothing is explained twice.
// The JSON names are those of the recording format.
package trace

import "strings"

// Trace is every step taken on one function. A step is known by its index, and
// is followed directly by the steps nested in it.
type Trace struct {
	Function string
	Target   string // as a header shows it: "rv64 +v"
	Fork     string // what a what-if changed; empty on the real trace
	Steps    []Step
}

// StepKind says what a step stands for.
type StepKind string

// The kinds of step.
const (
	Pass        StepKind = "pass"
	Group       StepKind = "group"       // a loop, a block's graph, a combine phase
	Decision    StepKind = "decision"    // one rule on one subject
	Event       StepKind = "event"       // something done or seen that no rule decided
	Instruction StepKind = "instruction" // one stop of a walk through the code
)

// Provenance says who vouches for a step.
type Provenance string

// The sources of a step.
const (
	Model     Provenance = "model"
	LLVM      Provenance = "llvm"
	Confirmed Provenance = "confirmed" // both, agreeing
)

// Verdict is how a step came out. A pass or group that changed nothing is Rejected.
type Verdict string

// The verdicts.
const (
	Applied  Verdict = "applied"
	Rejected Verdict = "rejected"
	Unknown  Verdict = "unknown"
)

// NoStep is the Parent of an outermost step.
const NoStep = -1

// Step is the fixed-size part of a step: all that a routine one needs.
type Step struct {
	Kind       StepKind   `json:"kind,omitzero"`
	Provenance Provenance `json:"source,omitzero"`
	Verdict    Verdict    `json:"verdict,omitzero"`
	Pass       string     `json:"pass,omitzero"`
	Rule       string     `json:"rule,omitzero"`
	Subject    string     `json:"subject,omitzero"` // the value, node or loop in the user's own spelling
	Guard      *Guard     `json:"-"`                // the one that gave the verdict
	At         Key        `json:"at,omitzero"`      // the subject's line
	Routine    bool       `json:"routine,omitzero"` // it only means "nothing to do here"
	Parent     int        `json:"parent,omitzero"`
	End        int        `json:"end,omitzero"`    // one past the last nested step
	Detail     *Detail    `json:"detail,omitzero"` // may be nil: read it through Explain
}

// Detail is the part of a step whose size varies.
type Detail struct {
	Reason  string   `json:"reason,omitzero"`
	Outcome string   `json:"outcome,omitzero"` // a group's result in one line, for overviews
	Checks  []Check  `json:"checks,omitzero"`  // in the order of evaluation, then those not reached
	Notes   []string `json:"notes,omitzero"`   // remarks, known defects, version gaps
	Panels  []Node   `json:"panels,omitzero"`  // titled trees shown beside the reason, such as the worklist
	Listing *Listing `json:"listing,omitzero"` // the code before this step, where it does not follow from earlier edits
	Edits   []Edit   `json:"edits,omitzero"`
	Origin  Origin   `json:"origin,omitzero"`  // the source line that a remark is about
	Combine *int     `json:"combine,omitzero"` // LLVM's number for a real combine, by which a variant can skip it
}

// Explain returns the step's detail, wording a routine refusal only now.
func (s *Step) Explain() Detail {
	switch {
	case s.Detail != nil:
		return *s.Detail
	case s.Guard != nil:
		refusal := s.Guard.Refusal(s.Subject)
		return Detail{Reason: refusal.Text, Checks: []Check{{Guard: s.Guard, Finding: refusal}}}
	}
	return Detail{}
}

// ShortRule is the rule's id without its family: "vmerge-to-mask".
func (s *Step) ShortRule() string {
	return s.Rule[strings.IndexByte(s.Rule, '.')+1:]
}

// Tally counts verdicts.
type Tally struct {
	Applied, Rejected, Unknown, Routine int
}

// Tally counts the trace's decisions.
func (t *Trace) Tally() Tally {
	var tally Tally
	for i := range t.Steps {
		switch step := &t.Steps[i]; {
		case step.Kind != Decision:
		case step.Routine:
			tally.Routine++
		case step.Verdict == Applied:
			tally.Applied++
		case step.Verdict == Rejected:
			tally.Rejected++
		default:
			tally.Unknown++
		}
	}
	return tally
}
