package explain

import (
	"slices"

	"foldstep/engine/harness"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// VerdictSigns and StatusSigns give the sign of a step's verdict, and of a guard's status.
var (
	VerdictSigns = map[trace.Verdict]Sign{trace.Applied: Yes, trace.Rejected: No, trace.Unknown: Unsure}
	StatusSigns  = map[trace.Status]Sign{
		trace.Holds: Yes, trace.Fails: No, trace.CannotTell: Unsure, trace.Waived: Caution, trace.NotReached: Neutral,
	}
)

// SignOf gives a step's sign. A pass that changed nothing refused nothing either, so it is Neutral.
func SignOf(step *trace.Step) Sign {
	switch {
	case IsCall(step):
		return callSign(step)
	case step.Verdict == trace.Applied:
		return Yes
	case step.Kind == trace.Instruction, step.Routine:
		return Neutral
	case step.Verdict == trace.Unknown:
		return Unsure
	case step.Kind == trace.Decision, hasOutcome(step):
		return No
	}
	return Neutral
}

// IsRefusal reports whether a rule was tried and did not apply, for a reason that is not routine.
func IsRefusal(step *trace.Step) bool {
	return step.Kind == trace.Decision && !step.Routine && step.Verdict != trace.Applied
}

// IsChange reports whether a step changes the code.
func IsChange(step *trace.Step) bool {
	return step.Detail != nil && len(step.Detail.Edits) > 0 || harness.Changes(step)
}

// IsFailure reports whether the step is where LLVM got no further.
func IsFailure(step *trace.Step) bool { return step.Pass == source.FailureStage }

func hasOutcome(step *trace.Step) bool { return !step.Routine && step.HasOutcome() }

// isRemark reports whether a step that no rule decided is a remark of LLVM's, or has a complaint or a note.
func isRemark(step *trace.Step) bool {
	return step.IsRemark() || step.Kind == trace.Event && step.Verdict != trace.Applied || step.Detail != nil && len(step.Detail.Notes) > 0
}

// ExplainsInstruction reports whether a step gives the reason for one instruction
// of the final code, such as a vsetvli. A decision about a loop is nested in a group instead.
func (f *Function) ExplainsInstruction(i int) bool {
	step := f.Step(i)
	inGroup := step.Parent != trace.NoStep && f.Step(step.Parent).Kind != trace.Pass
	return step.Kind == trace.Decision && passes.Explains(step.Pass) && !inGroup
}

// DecidingCheck gives the index of the check that decided a step, or -1. For a
// step that applies only because of a what-if, that is the waived one.
func DecidingCheck(step *trace.Step) int {
	return slices.IndexFunc(step.Explain().Checks, func(c trace.Check) bool {
		if step.Guard == nil {
			return c.Status == trace.Waived
		}
		return c.Guard.ID == step.Guard.ID
	})
}

// Label names a step: "vmerge-to-mask %res".
func Label(step *trace.Step) string { return words.Join(" ", step.ShortRule(), step.Subject) }

// shortLabel leaves out a subject that the step shares with the loop around it.
func (f *Function) shortLabel(i int) string {
	step := f.Step(i)
	if step.Rule == "" || step.Parent == trace.NoStep {
		return Label(step)
	}
	if outer := f.Step(step.Parent); hasOutcome(outer) && outer.Subject == step.Subject {
		return step.ShortRule()
	}
	return Label(step)
}

// gist is a step's reason, for a place that already says who gives it.
func gist(step *trace.Step) string {
	if step.IsRemark() {
		return step.Detail.Remark.Text
	}
	return step.Explain().Reason
}

// Row is a step as a list of steps shows it.
type Row struct {
	Sign    Sign
	Name    string // the rule, or what the pass or group is
	Subject string
	Outcome string
	Quiet   bool // it is routine, or a pass that changes nearly every function
}

// Row words a step in one short line.
func (f *Function) Row(i int) Row {
	step := f.Step(i)
	if IsCall(step) {
		return callRow(step)
	}
	row := Row{Sign: SignOf(step), Name: step.ShortRule(), Subject: step.Subject, Quiet: step.Routine || isRoutinePass(step)}
	if label := f.shortLabel(i); row.Name == "" || label == row.Name {
		row.Name, row.Subject = label, ""
	}
	switch {
	case f.ExplainsInstruction(i):
		row.Name, row.Subject = step.Subject, "" // the rule is the same for all
	case hasOutcome(step):
		row.Name, row.Outcome = f.loopName(i), step.Detail.Outcome.Result
	case step.RemarkOrigin().Line > 0:
		row.Name, row.Outcome = f.Place(step.RemarkOrigin()), gist(step)
	case step.Kind == trace.Event && !IsChange(step) && step.At == trace.NoKey:
		row.Outcome = gist(step)
	case step.Kind == trace.Event:
		row.Outcome = f.SubjectLine(i).Opcode
	}
	return row
}
