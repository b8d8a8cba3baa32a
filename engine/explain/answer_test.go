package explain_test

import (
	"strings"
	"testing"

	"foldstep/engine/explain"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// compilation has an input, and then a pass for each of the given steps.
func compilation(steps ...trace.Step) *explain.Function {
	var r rule.Recorder
	r.Pass(source.InputStage, func(pass *rule.Summary) { pass.Provenance = trace.LLVM })
	for _, step := range steps {
		r.Pass(step.Pass, func(*rule.Summary) {
			if !step.HasOutcome() {
				r.Add(step)
				return
			}
			r.Group(rule.Subject{Name: "loop"}, func(loop *rule.Summary) {
				loop.Outcome, loop.Verdict = step.Detail.Outcome, step.Verdict
				r.Add(trace.Step{Kind: step.Kind, Verdict: step.Verdict, Rule: step.Rule, Detail: &trace.Detail{Reason: step.Detail.Reason}})
			})
		})
	}
	return explain.New(&trace.Trace{Function: "f", Steps: r.Steps()}, nil)
}

func TestACompilationOpensOnItsAnswer(t *testing.T) {
	decided := func(pass, id string, verdict trace.Verdict, reason, outcome string) trace.Step {
		return trace.Step{Kind: trace.Decision, Pass: pass, Rule: id, Verdict: verdict, Detail: &trace.Detail{Reason: reason, Outcome: trace.Outcome{Result: outcome}}}
	}
	var (
		rewrite = decided(passes.VectorPeephole, "rewrite", trace.Applied, "", "")
		refusal = decided(passes.VLOptimizer, "refusal", trace.Rejected, "", "")
		vsetvli = decided(passes.Vsetvlis, "vsetvli", trace.Applied, "", "")
		loop    = decided(passes.LowOverheadLoops, "loop", trace.Rejected, "No mask.", "hardware loop")
		gate    = decided(passes.LoopGates, "gate", trace.Rejected, "Two compares.", "not folded")
		echo    = decided(passes.LoopGates, "echo", trace.Rejected, "No mask.", "not finalised")
	)
	for _, c := range []struct {
		steps   []trace.Step
		opening string
		listed  string
		applied int
	}{
		{[]trace.Step{rewrite, refusal, vsetvli, vsetvli}, "refusal", "", 1},
		{[]trace.Step{rewrite, vsetvli, vsetvli}, "vsetvli", "", 1},
		{[]trace.Step{rewrite, vsetvli}, "rewrite", "", 1},
		{[]trace.Step{refusal, loop}, "loop", "hardware loop", 0},
		{[]trace.Step{loop, gate}, "gate", "not folded", 0},
		{[]trace.Step{loop, echo}, "loop", "not finalised", 0},
	} {
		f := compilation(c.steps...)
		opening, digest := f.Step(f.Opening()), f.Digest()
		listed := ""
		for _, outcome := range digest.Loops {
			listed += outcome.Text
		}
		if opening.Rule != c.opening || listed != c.listed || digest.Tally.Applied != c.applied {
			t.Errorf("want %s, %q and %d applied; got %s, %q and %d", c.opening, c.listed, c.applied, opening.Rule, listed, digest.Tally.Applied)
		}
	}
}

// answer gives the answer for an input whose line 1 has some operation, and a pass that takes the given steps on two instructions of line 1.
func answer(input string, steps ...trace.Step) string {
	line := func(key trace.Key, opcode string) *trace.Line {
		return &trace.Line{Key: key, Opcode: opcode, Text: opcode, Origin: trace.Origin{File: "f.c", Line: 1}}
	}
	var r rule.Recorder
	r.Pass(source.InputStage, func(pass *rule.Summary) {
		pass.Provenance = trace.LLVM
		pass.Listing = &trace.Listing{Form: trace.IR, Lines: []*trace.Line{line(1, input)}}
	})
	r.Pass("pass", func(pass *rule.Summary) {
		pass.Listing = &trace.Listing{Form: trace.MIR, Lines: []*trace.Line{line(1, "freeze"), line(2, "freeze")}}
		for _, step := range steps {
			r.Add(step)
		}
	})
	f := explain.New(&trace.Trace{Steps: r.Steps()}, nil)
	f.File = "f.c"
	return explain.Plain(f.Answer())
}

func TestWhichRefusalsLead(t *testing.T) {
	refused := func(id string, at trace.Key, notes ...string) trace.Step {
		guard := &trace.Guard{ID: "guard"}
		checks := []trace.Check{{Guard: guard, Finding: trace.Finding{Status: trace.Fails, Text: "It is in the way."}}}
		return trace.Step{Kind: trace.Decision, Verdict: trace.Rejected, Rule: id, Guard: guard, At: at, Detail: &trace.Detail{Checks: checks, Notes: notes}}
	}
	deletion := trace.Step{
		Kind: trace.Decision, Verdict: trace.Applied, Rule: "test.delete", At: 1,
		Detail: &trace.Detail{Reason: "It goes.", Edits: []trace.Edit{{Op: trace.Delete, Key: 1}}},
	}
	const free = "dag.freeze-push"
	for name, c := range map[string]struct {
		answer, want string
		leads        bool
	}{
		"one that stands":            {answer("add", refused("test.rule", 1)), "✗ Line 1: test.rule does not apply  (guard)", true},
		"copies of one":              {answer("add", refused("test.rule", 1), refused("test.rule", 2)), "(guard, 2 times)", true},
		"one whose subject goes":     {answer("add", refused("test.rule", 1), deletion), "Not shown: 1 harmless refusal.", false},
		"a freeze that LLVM added":   {answer("add", refused(free, 1)), "Not shown: 1 harmless refusal.", false},
		"a freeze of the user's":     {answer("freeze", refused(free, 1)), "It is in the way.", true},
		"a freeze that hides a load": {answer("add", refused(free, 1, "It hides the load.")), "It hides the load.", true},
	} {
		if !strings.Contains(c.answer, c.want) || strings.HasPrefix(c.answer, "✗") != c.leads {
			t.Errorf("%s: want %q, leading: %v; got\n%s", name, c.want, c.leads, c.answer)
		}
	}
}
