package check_test

import (
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/check"
	"foldstep/engine/harness"
	"foldstep/engine/lanes"
	"foldstep/engine/rules/ruletest"
)

var surveyed = flag.String("survey", "../../examples/inputs/arm-*.mir", "a glob of inputs on which to measure the lanes and the check")

// TestSurvey gives the figures of docs/measurements.md. It lists each step that is not drawn whole, and each that is not found sound.
func TestSurvey(t *testing.T) {
	paths, _ := filepath.Glob(*surveyed)
	var verdicts [check.Unsound + 1]int
	var vector, whole int
	for _, path := range paths {
		file := ruletest.Glob(t, path)[0]
		for _, traced := range file.Traces {
			if traced.Tally().Applied == 0 {
				continue
			}
			cases, err := harness.Rewrites(t.Context(), file.Source, traced.Function, file.Variant)
			if err != nil {
				t.Fatal(err)
			}
			for i, step := range traced.Steps {
				if !harness.Changes(&step) {
					continue
				}
				switch s := cases.At(i); {
				case s == nil && step.Routine:
				case s == nil:
					vector++
					t.Logf("%s -f %s --step %d: no lanes", path, traced.Function, i)
				default:
					if view, _ := lanes.Of(s, lanes.Options{}); view.Incomplete {
						vector++ // for all that is known of it
						t.Logf("%s -f %s --step %d: %s", path, traced.Function, i, strings.Join(view.Notes, " "))
					} else if hasVectors(s) {
						vector, whole = vector+1, whole+1
					}
				}
			}
			for _, r := range check.Run(t.Context(), cases, check.Options{Effort: check.Thorough}) {
				if verdicts[r.Verdict]++; r.Verdict != check.Sound {
					t.Logf("%s -f %s --step %d: %s: %s", path, traced.Function, r.Step, r.Verdict, r.Text)
				}
			}
		}
	}
	t.Logf("%d files: %d of %d applied vector steps have no unknown lane; %d rewrites with no difference, %d undecided, %d unsound",
		len(paths), whole, vector, verdicts[check.Sound], verdicts[check.Undecided], verdicts[check.Unsound])
	if len(paths) == 0 || 10*whole < 9*vector {
		t.Error("there is no input, or under 90% of the steps are drawn whole")
	}
}

func hasVectors(s *harness.Case) bool {
	return slices.ContainsFunc(s.Watch(s.ExampleInput(s.VLEN(0))).Before.Events, func(e harness.Event) bool { return e.Layout.Lanes > 0 })
}
