package vlopt_test

import (
	"slices"
	"testing"

	"foldstep/engine/rules/ruletest"
	"foldstep/engine/rules/vlopt"
	"foldstep/engine/trace"
)

func TestDecisions(t *testing.T) {
	files := ruletest.Glob(t, "testdata/*.mir")
	for _, file := range files {
		t.Run(file.Path, file.Expect)
		t.Run(file.Path, file.Replay)
	}
	ruletest.Cover(t, vlopt.Pass, files)
}

func TestOutputIsWhatLLCGives(t *testing.T) {
	ruletest.Glob(t, "testdata/shorten.mir")[0].AgreeWithLLC(t)
}

func TestARefusalIsRoutineIfEveryLaneIsRead(t *testing.T) {
	routine := []string{"field_of_a_returned_tuple", "unread", "all_stored", "one_lane", "returned", "hoisted_from_a_loop"}
	for _, traced := range ruletest.Glob(t, "testdata/shorten.mir")[0].Traces {
		last := traced.Steps[len(traced.Steps)-1]
		if last.Verdict == trace.Rejected && last.Routine != slices.Contains(routine, traced.Function) {
			t.Errorf("%s: routine is %t for %s", traced.Function, last.Routine, last.Explain().Reason)
		}
	}
}
