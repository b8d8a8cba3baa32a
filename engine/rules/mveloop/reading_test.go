package mveloop_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/rule"
	"foldstep/engine/rules/mveloop"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

func traceOf(t *testing.T, src source.Source, function string, v source.Variant) *trace.Trace {
	t.Helper()
	traced, err := engine.Trace(t.Context(), src, function, v)
	if err != nil {
		t.Fatal(err)
	}
	return traced
}

// A loop is a group of the pass, with its decisions.
type loop struct {
	*trace.Step
	gates []trace.Step
}

func loopsOf(t *trace.Trace) (loops []loop) {
	for i := range t.Steps {
		if step := &t.Steps[i]; step.Pass == mveloop.Name && step.Kind == trace.Group {
			loops = append(loops, loop{step, t.Steps[i+1 : step.End]})
		}
	}
	return loops
}

func (l loop) line() int {
	return l.Detail.Outcome.Statement.Line
}

func (l loop) form() string {
	return strings.TrimSpace(l.Detail.Outcome.String()[:strings.IndexAny(l.Detail.Outcome.String(), ",:(")])
}

func (l loop) gate(id string) trace.Step {
	if i := slices.IndexFunc(l.gates, func(s trace.Step) bool { return s.Rule == id }); i >= 0 {
		return l.gates[i]
	}
	return trace.Step{}
}

func (l loop) firstShut() *trace.Step {
	if i := slices.IndexFunc(l.gates, func(s trace.Step) bool { return !s.Routine && s.Verdict != trace.Applied }); i >= 0 {
		return &l.gates[i]
	}
	return nil
}

// parts reads as "vector loop %vector.body: hardware loop".
func (l loop) parts() (parts []string) {
	for _, panel := range l.Detail.Panels {
		for _, child := range panel.Children {
			if panel.Text == mveloop.FinalCode {
				parts = append(parts, child.Text)
			}
		}
	}
	return parts
}

var inHardware = regexp.MustCompile(`(?:^|; its [a-z ]+? is (?:a )?)(hardware loop|tail-predicated)`)

// printedForms lists the hardware loops in the loop's outcome, which unlike its panels is what explain prints.
func (l loop) printedForms() (forms []string) {
	for _, match := range inHardware.FindAllStringSubmatch(l.Detail.Outcome.String(), -1) {
		forms = append(forms, match[1])
	}
	return forms
}

func checkOf(step *trace.Step) trace.Check {
	return step.Detail.Checks[slices.IndexFunc(step.Detail.Checks, func(c trace.Check) bool { return c.Guard == step.Guard })]
}

// numbered matches a block that has no name for the assembly to show.
var numbered = regexp.MustCompile(`^%\d+`)

// faultsOf holds a trace's loops against its assembly, which the pass never reads, and lists the model's contradictions.
func faultsOf(t *trace.Trace) (faults []string) {
	var reported, printed []string
	for _, l := range loopsOf(t) {
		printed = append(printed, l.printedForms()...)
		if l.parts() == nil && l.form() != "no loop" {
			reported = append(reported, ": "+l.form()) // the back end's own loops have no name
		}
		for i, part := range l.parts() {
			if !strings.HasSuffix(part, "plain loop") {
				reported = append(reported, numbered.ReplaceAllString(part[strings.IndexByte(part, '%'):], ""))
			}
			if i == 0 && l.form() != "no loop" && !strings.HasSuffix(part, l.form()) {
				faults = append(faults, fmt.Sprintf("%s is a %s, but its code is a %s", l.Subject, l.form(), part))
			}
		}
	}
	found := hardwareLoopsIn(t)
	var forms []string
	for _, end := range found {
		forms = append(forms, end[strings.LastIndex(end, ": ")+2:])
	}
	if !slices.Equal(slices.Sorted(slices.Values(printed)), slices.Sorted(slices.Values(forms))) {
		faults = append(faults, fmt.Sprintf("the outcomes tell of %q, and the assembly has %q", printed, found))
	}
	if !slices.Equal(slices.Sorted(slices.Values(reported)), slices.Sorted(slices.Values(found))) {
		faults = append(faults, fmt.Sprintf("the gates report %q, and the assembly has %q", reported, found))
	}
	for _, step := range t.Steps {
		for _, note := range step.Explain().Notes {
			if step.Pass == mveloop.Name && (strings.HasPrefix(note, rule.Contradiction) || step.Detail.Agreement == trace.Inconclusive) {
				faults = append(faults, step.Rule+": "+note)
			}
		}
	}
	return faults
}

// hardwareLoopsIn names each LE and LETP of the assembly by the comment on the label that it goes back to.
func hardwareLoopsIn(t *trace.Trace) (found []string) {
	last := slices.IndexFunc(t.Steps, func(s trace.Step) bool { return s.Pass == source.AssemblyStage })
	comments := map[string]string{}
	for _, line := range trace.NewTimeline(t).After(last).Lines {
		words := strings.Fields(line.Text)
		switch form, ends := map[string]string{"le": "hardware loop", "letp": "tail-predicated"}[line.Opcode]; {
		case line.Opcode == "":
			if strings.HasPrefix(line.Margin, "%") {
				comments[strings.TrimSuffix(line.Text, ":")] = line.Margin
			}
		case ends && words[1] == "lr,":
			found = append(found, comments[words[2]]+": "+form)
		}
	}
	return found
}
