package vsetvli_test

import (
	"strings"
	"testing"

	"foldstep/engine/query"
	"foldstep/engine/rules/ruletest"
	"foldstep/engine/rules/vsetvli"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

func TestAccounts(t *testing.T) {
	file := ruletest.Glob(t, "testdata/settings.mir")[0]
	file.Expect(t)
	seen := map[string]bool{}
	for _, traced := range file.Traces {
		for _, step := range traced.Steps {
			for _, check := range step.Explain().Checks {
				seen[check.Guard.ID+" "+string(check.Status)] = true
			}
		}
	}
	for _, guard := range vsetvli.Pass.Rules[0].Guards {
		for _, status := range []trace.Status{trace.Holds, trace.CannotTell} {
			if !seen[guard.ID+" "+string(status)] {
				t.Errorf("%s never comes out as %s", guard.ID, status)
			}
		}
	}
}

const runLine = "# RUN: llc -mtriple=riscv64 -mattr=+v -run-pass=riscv-vsetvlis %s\n"

func TestCodeFromBeforeInsertionIsRefused(t *testing.T) {
	file := ruletest.Open(t, "early.mir", runLine+"bb.0:\n  %t:vr = PseudoVID_V_M1 $noreg, -1, 5, 3\n")
	if step := file.Traces[0].Steps[1]; step.Verdict != trace.Unknown || !strings.Contains(step.Explain().Reason, "-stop-after=riscv-insert-vsetvli") {
		t.Errorf("got %s: %s", step.Verdict, step.Explain().Reason)
	}
}

func TestAnInstructionLeadsToItsVsetvli(t *testing.T) {
	file := ruletest.Open(t, "late.mir", runLine+`bb.0:
  $x0 = PseudoVSETIVLI 4, 208, implicit-def $vl, implicit-def $vtype
  $v8 = PseudoVID_V_M1 undef $v8, 4, 5, 3, implicit $vl, implicit $vtype
  $v9 = PseudoVID_V_M1 undef $v9, 4, 5, 3, implicit $vl, implicit $vtype`)
	ask := func(line int) query.Answer {
		answer, err := query.Ask(t.Context(), file.Source, file.Traces[0], source.Variant{}, query.Place{Line: line})
		if err != nil {
			t.Fatal(err)
		}
		return answer
	}
	if demander := ask(4); len(demander.Steps) != 1 {
		t.Errorf("the instruction that demands it finds %v", demander.Steps)
	}
	if follower := ask(5); len(follower.Steps) > 0 || !strings.Contains(follower.Passed[0].Misses[0].Reason, "vsetivli zero, 4, e32, m1, ta, ma") {
		t.Errorf("the one that only runs under it finds %+v", follower)
	}
}
