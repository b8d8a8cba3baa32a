// Package trace holds what happened to one function, as plain data. The
// debugger, the reports and recordings all read it, so nothing is explained twice.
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

// FailurePass names the last pass of a trace in which LLVM got no further.
const FailurePass = "failure"

// Failure gives the step at which LLVM failed, or nil. Nothing after it was seen.
func (t *Trace) Failure() *Step {
	if t == nil || len(t.Steps) == 0 {
		return nil
	}
	last := &t.Steps[len(t.Steps)-1]
	for last.Parent != NoStep {
		last = &t.Steps[last.Parent]
	}
	if last.Pass != FailurePass {
		return nil
	}
	return last
}

// StepKind says what a step stands for.
type StepKind string

// The kinds of step.
const (
	Pass        StepKind = "pass"
	Group       StepKind = "group"       // a loop, a block's graph, a combine phase
	Decision    StepKind = "decision"    // one rule on one subject
	Event       StepKind = "event"       // something done or seen that no rule decided
	LLVMCall    StepKind = "call"        // a call inside LLVM, or the reading of one of its switches
	Instruction StepKind = "instruction" // one stop of a walk through the code
)

// Provenance says who vouches for a step.
type Provenance string

// The provenances.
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
	Kind       StepKind
	Provenance Provenance
	Verdict    Verdict
	Pass       string
	Rule       string
	Subject    string // the value, node or loop in the user's own spelling
	Guard      *Guard // the one that gave the verdict
	At         Key    // the subject's line
	Routine    bool   // it only means "nothing to do here"
	// Ordinal counts, from 1, the runs of a real pass, the graphs of instruction selection, or the visits of the combiner to the whole module.
	Ordinal int
	Parent  int
	End     int     // one past the last nested step
	Detail  *Detail // may be nil: read it through Explain
}

// Detail is the part of a step whose size varies.
type Detail struct {
	Reason  string
	Checks  []Check  // in the order of evaluation, then those not reached
	Notes   []string // caveats for the reader: known defects, version gaps
	Panels  []Node   // titled trees shown beside the reason, such as the worklist
	Listing *Listing // the code before this step, where it does not follow from earlier edits
	Edits   []Edit

	Outcome   Outcome   // of a loop's group
	Agreement Agreement // of a pass or combine in which the model was held against LLVM
	Remark    *Remark   // of the step that reports it
	Call      *Call     // of an LLVMCall
	Combine   *int      // LLVM's number for a real combine, by which a variant can skip it
	By        Code      // the function of LLVM that made the change, if known
}

// Outcome is what became of a loop, for overviews.
type Outcome struct {
	Result string // "hardware loop"
	Why    string // a clause, which may be empty

	Statement Origin // of the loop's for, while or do
}

// IsZero reports whether the step has no outcome.
func (o Outcome) IsZero() bool { return o == Outcome{} }

func (o Outcome) String() string {
	if o.Why == "" {
		return o.Result
	}
	return o.Result + ": " + o.Why
}

// Agreement is how the model's output stands to LLVM's.
type Agreement string

// The results of a comparison.
const (
	NotCompared  Agreement = ""
	Agrees       Agreement = "agrees"
	Disagrees    Agreement = "disagrees"
	Inconclusive Agreement = "inconclusive" // the model could not tell, or could not be run
)

// Code names a function in LLVM's source.
type Code struct {
	Function string // without its parameters: "DAGCombiner::reduceLoadWidth"
	Source   Origin // if the build has line tables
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

// IsRemark reports whether the step is one of LLVM's remarks.
func (s *Step) IsRemark() bool { return s.Detail != nil && s.Detail.Remark != nil }

// HasOutcome reports whether the step is a loop's group that says what became of the loop.
func (s *Step) HasOutcome() bool { return s.Detail != nil && !s.Detail.Outcome.IsZero() }

// RemarkOrigin is the source line that the step's remark is about, if it has one.
func (s *Step) RemarkOrigin() Origin {
	if !s.IsRemark() {
		return Origin{}
	}
	return s.Detail.Remark.Origin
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

// Overruled reports whether a step is the model's, within a pass or combine in which LLVM was seen to do something else.
func (t *Trace) Overruled(step int) bool {
	if t.Steps[step].Provenance != Model {
		return false
	}
	for outer := t.Steps[step].Parent; outer != NoStep; outer = t.Steps[outer].Parent {
		if s := &t.Steps[outer]; s.Provenance == LLVM && s.Detail != nil && s.Detail.Agreement == Disagrees {
			return true
		}
	}
	return false
}
