package debugger

import (
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// sentence words an error for the status bar.
func sentence(text string) string {
	if lines := strings.Split(text, "\n"); len(lines) > 1 {
		text = strings.TrimSuffix(lines[0], ".") + "."
		if last := lines[len(lines)-1]; !strings.HasPrefix(last, " ") { // a suggestion, not an excerpt
			text += " " + last
		}
	}
	first, _, _ := strings.Cut(text, " ")
	if first != "" && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz") == "" {
		text = capital(text)
	}
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return text
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// Sign is the mark before a step or guard, which says how it came out without colour.
type Sign string

// The signs.
const (
	Yes     Sign = "✓"
	No      Sign = "✗"
	Unsure  Sign = "?"
	Waived  Sign = "!"
	Nothing Sign = "·"
)

var statusSigns = map[trace.Status]Sign{
	trace.Holds: Yes, trace.Fails: No, trace.CannotTell: Unsure, trace.Waived: Waived, trace.NotReached: Nothing,
}

func signOf(step *trace.Step) Sign {
	switch {
	case step.Verdict == trace.Applied:
		return Yes
	case step.Kind == trace.Instruction, step.Routine:
		return Nothing
	case step.Verdict == trace.Unknown:
		return Unsure
	case step.Kind == trace.Decision, hasOutcome(step):
		return No
	}
	return Nothing
}

// label names a step: "vmerge-to-mask %res".
func label(step *trace.Step) string { return words.Join(" ", step.ShortRule(), step.Subject) }

// label leaves out a subject that the step shares with the group around it.
func (v *view) label(i int) string {
	if step := v.step(i); step.Rule != "" && step.Parent != trace.NoStep && hasOutcome(v.step(step.Parent)) && v.step(step.Parent).Subject == step.Subject {
		return step.ShortRule()
	}
	return label(v.step(i))
}

// gist is a step's reason, for a place that already says where it comes from.
func gist(step *trace.Step) string {
	return strings.TrimPrefix(step.Explain().Reason, "LLVM remarks: ")
}

func isRefusal(step *trace.Step) bool {
	return step.Kind == trace.Decision && !step.Routine && step.Verdict != trace.Applied
}

func isChange(step *trace.Step) bool {
	return step.Detail != nil && len(step.Detail.Edits) > 0 || harness.Changes(step)
}

func isFailure(step *trace.Step) bool { return step.Pass == source.FailureStage }

func hasOutcome(step *trace.Step) bool {
	return !step.Routine && step.HasOutcome()
}

// isRemark reports whether a step that no rule decided has a complaint or a note.
func isRemark(step *trace.Step) bool {
	return step.Kind == trace.Event && step.Verdict != trace.Applied || step.Detail != nil && len(step.Detail.Notes) > 0
}
