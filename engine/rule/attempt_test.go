package rule

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/seeded"
	"foldstep/engine/trace"
)

var (
	first, second, third = &Guard{ID: "first", Otherwise: "{} is of no interest."}, &Guard{ID: "second"}, &Guard{ID: "third"}
	threeGuards          = &Rule{ID: "test.rule", Guards: []*Guard{first, second, third}}
)

func attempt(w WhatIf, body func(*Attempt)) (step trace.Step, rewritten bool) {
	recorder := Recorder{WhatIf: w}
	recorder.Try(threeGuards, Subject{Name: "%x"}, func(try *Attempt) {
		body(try)
		try.Apply("done", func() { rewritten = true })
	})
	return recorder.Steps()[0], rewritten
}

func TestTheFirstGuardThatFailsUnwaivedGivesTheVerdict(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		statuses := rapid.SliceOfN(rapid.SampledFrom([]trace.Status{trace.Holds, trace.Fails, trace.Waived}), 3, 3).Draw(t, "guards")
		var w WhatIf
		for i, status := range statuses {
			if status == trace.Waived {
				w.Waivers = append(w.Waivers, Waiver{threeGuards.ID, threeGuards.Guards[i].ID, Everywhere})
			}
		}
		step, rewritten := attempt(w, func(try *Attempt) {
			for i, g := range threeGuards.Guards {
				try.Require(g, map[bool]Finding{true: Holds("yes"), false: Fails("no")}[statuses[i] == trace.Holds])
			}
		})
		failed := slices.Index(statuses, trace.Fails)
		if rewritten != (failed < 0) || (step.Verdict == trace.Applied) != rewritten || failed >= 0 && step.Guard != threeGuards.Guards[failed] {
			t.Fatalf("got %s by %v, rewritten %v", step.Verdict, step.Guard, rewritten)
		}
		for i, c := range step.Detail.Checks {
			if c.Status != statuses[i] {
				t.Fatalf("guard %d is %s", i, c.Status)
			}
		}
	})
}

func TestAnEssentialGuardIgnoresAWaiver(t *testing.T) {
	step, rewritten := attempt(WhatIf{Waivers: []Waiver{{threeGuards.ID, first.ID, 0}}}, func(try *Attempt) { try.Need(first, Fails("no")) })
	if checks := step.Detail.Checks; rewritten || !checks[0].Essential || checks[2].Status != trace.NotReached {
		t.Errorf("rewritten %v, with %+v", rewritten, checks)
	}
}

func TestARoutineRefusalIsWordedOnlyWhenShown(t *testing.T) {
	step, _ := attempt(WhatIf{}, func(try *Attempt) { try.Relevant(first, false) })
	if !step.Routine || step.Detail != nil || step.Explain().Reason != "%x is of no interest." {
		t.Errorf("got %+v, worded %q", step, step.Explain().Reason)
	}
}

func TestARuleThatIsSwitchedOffRewritesNothing(t *testing.T) {
	if step, rewritten := attempt(WhatIf{Without: []string{threeGuards.ID}}, func(*Attempt) {}); rewritten || step.Guard != switchedOn {
		t.Errorf("rewritten %v, by %v", rewritten, step.Guard)
	}
}
