package explain

import (
	"fmt"

	"foldstep/engine/check"
	"foldstep/engine/harness"
	"foldstep/engine/lanes"
)

// CheckSigns gives the sign of each verdict of the check.
var CheckSigns = map[check.Verdict]Sign{check.Sound: Yes, check.Undecided: Unsure, check.Unsound: No}

// Unsound lists the steps that were found to change what the code does.
func (f *Function) Unsound() []int {
	var steps []int
	for _, result := range f.Checked {
		if result.Verdict == check.Unsound {
			steps = append(steps, result.Step)
		}
	}
	return steps
}

// IsUnsound reports whether a step is, or is part of, a rewrite that changes what the code does.
func (f *Function) IsUnsound(step int) bool {
	result := f.Checked.At(step)
	return result != nil && result.Verdict == check.Unsound
}

// soundness says what came of running the code before and after a step, if it was run.
func (f *Function) soundness(step int) (alarm, assurance []Entry) {
	switch result := f.Checked.At(step); {
	case result == nil:
		return nil, nil
	case result.Verdict == check.Unsound:
		return AppendText([]Entry{{Kind: Alarm, Text: "Unsound"}}, Prose, 1, result.Text), nil
	case result.Verdict == check.Undecided:
		return nil, []Entry{{Kind: Quiet, Sign: Unsure, Text: "Is it sound? " + result.Text}}
	default:
		return nil, []Entry{{Kind: Quiet, Sign: Yes, Text: result.Text}}
	}
}

// CheckResult words the check of a step that has one, as an item of a list.
func (f *Function) CheckResult(step int) []Entry {
	result := f.Checked.At(step)
	heading := Entry{Kind: Heading, Sign: CheckSigns[result.Verdict], Text: Label(f.Step(step)), Aside: fmt.Sprint("step ", step), Command: GoTo(step)}
	if result.Verdict == check.Unsound {
		heading.Kind, heading.Text = Alarm, "Unsound: "+heading.Text
	}
	return AppendText([]Entry{heading}, Prose, 1, result.Text)
}

// NotableCheck gives a step's own check if a report is to show it: the step is
// unsound, or the user has asked what a waiver does. Otherwise it is nil.
func (f *Function) NotableCheck(step int) *check.Result {
	result := f.Checked.At(step)
	if result == nil || result.Step != step || result.Verdict != check.Unsound && !harness.Waived(f.Step(step)) {
		return nil
	}
	return result
}

// notableCheck words NotableCheck.
func (f *Function) notableCheck(step int) []Entry {
	switch result := f.NotableCheck(step); {
	case result == nil:
		return nil
	case result.Verdict == check.Unsound:
		return append([]Entry{{Sign: No, Text: "Unsound. " + result.Text}}, Counterexample(result)...)
	default:
		return []Entry{{Sign: CheckSigns[result.Verdict], Text: result.Text}}
	}
}

// Counterexample draws the lanes that show a rewrite to be unsound.
func Counterexample(result *check.Result) []Entry {
	view, err := lanes.Of(result.Case, lanes.Options{Trial: result.Trial})
	if err != nil {
		return nil
	}
	return []Entry{{Kind: Drawing, Lanes: &view}}
}

// unsoundWarnings go at the top of a function's report.
func (f *Function) unsoundWarnings() []Entry {
	var entries []Entry
	for _, i := range f.Unsound() {
		entries = append(entries, Entry{Sign: No, Text: "Unsound: " + f.Title(i) + " changes what the code does.", Command: GoTo(i)})
	}
	return entries
}
