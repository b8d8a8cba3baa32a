package rvv_test

import (
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/query"
	"foldstep/engine/rule"
	"foldstep/engine/rules/ruletest"
	"foldstep/engine/rules/rvv"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

func TestDecisions(t *testing.T) {
	files := ruletest.Glob(t, "testdata/*.mir")
	for _, file := range files {
		t.Run(file.Path, file.Expect)
	}
	// No opcode that has a masked form has side effects.
	ruletest.Cover(t, rvv.Pass, files, "rvv.vmerge-to-mask/no-side-effects")
}

func TestOutputIsWhatLLCGives(t *testing.T) {
	for _, file := range ruletest.Glob(t, "testdata/*.mir") {
		if !strings.Contains(file.Path, "other-releases") && file.Variant.String() == "" {
			t.Run(file.Path, file.AgreeWithLLC)
		}
	}
}

func TestEditsLeadToTheRewrittenCode(t *testing.T) {
	for _, file := range ruletest.Glob(t, "testdata/*.mir") {
		t.Run(file.Path, file.Replay)
	}
}

func TestEveryRefusalCanBeWaivedOrSaysWhyNot(t *testing.T) {
	for _, file := range ruletest.Glob(t, "testdata/*.mir") {
		for _, real := range file.Traces {
			for i, step := range real.Steps {
				if step.Kind != trace.Decision || step.Verdict != trace.Rejected {
					continue
				}
				v := file.Variant
				v.Waivers = []rule.Waiver{{Rule: step.Rule, Guard: step.Guard.ID, Step: i}}
				fork, err := engine.Trace(t.Context(), file.Source, real.Function, v)
				if err != nil {
					t.Fatal(err)
				}
				for _, c := range fork.Steps[i].Explain().Checks {
					if c.Guard == step.Guard && c.Status != trace.Waived && !c.Essential {
						t.Errorf("%s: %s is %s", real.Function, v, c.Status)
					}
				}
			}
		}
	}
}

func TestAnInstructionThatIsNoCandidateHasAnAnswer(t *testing.T) {
	file := ruletest.Open(t, "scalar.mir", `bb.0:
  %a:vrnov0 = COPY $v8
  %m:vmv0 = COPY $v0
  %r:vrnov0 = PseudoVMERGE_VIM_M1 $noreg, %a, 5, %m, -1, 5`)
	for line, want := range map[trace.Key]string{2: "COPY is no vector instruction", 4: "true value of a vmerge.vim is a scalar"} {
		misses, err := engine.WhyNotCandidate(t.Context(), file.Source, "body", source.Variant{}, rvv.Name, line)
		if err != nil || len(misses) == 0 || !strings.Contains(misses[0].Reason, want) {
			t.Errorf("line %d: got %v, %v; want %q", line, misses, err, want)
		}
	}
}

func TestANearMissSurvivesADecisionOnItsLine(t *testing.T) {
	file := ruletest.Open(t, "scalar.mir", `bb.0:
  %a:vrnov0 = COPY $v8
  %m:vmv0 = COPY $v0
  %n:gprnox0 = PseudoReadVLENB
  %r:vrnov0 = PseudoVMERGE_VIM_M1 $noreg, %a, 5, %m, %n, 3`)
	answer, err := query.Ask(t.Context(), file.Source, file.Traces[0], source.Variant{}, query.Place{Line: 5})
	if err != nil || len(answer.Steps) == 0 || len(answer.Passed) != 1 || len(answer.Passed[0].Misses) != 1 || !answer.Passed[0].Misses[0].Near {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestAllocatedCodeIsRefusedOnce(t *testing.T) {
	file := ruletest.Open(t, "allocated.mir", `bb.0:
  renamable $v9 = PseudoVADD_VI_M1 undef $v9, $v8, 1, 4, 5, 3
  renamable $v8 = PseudoVMERGE_VVM_M1 undef $v8, $v8, $v9, $v0, 4, 5`)
	steps := file.Traces[0].Steps
	if len(steps) != 2 || steps[1].Verdict != trace.Unknown || !strings.Contains(steps[1].Explain().Reason, "-stop-before="+rvv.Name) {
		t.Errorf("got %+v", steps)
	}
}
