package debugger_test

import (
	"testing"

	"foldstep/engine/debugger"
	"foldstep/engine/debugger/debuggertest"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// compilation has an input, and then a pass for each of the given steps.
func compilation(steps ...trace.Step) debuggertest.Source {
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
	return debuggertest.Source{{Function: "f", Steps: r.Steps()}}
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
		d := start(t, compilation(c.steps...), debugger.Options{})
		here, _ := d.Here()
		functions, _ := d.Functions()
		listed := ""
		for _, outcome := range functions[0].Loops {
			listed += outcome.Text
		}
		if here.Step.Rule != c.opening || listed != c.listed || functions[0].Tally.Applied != c.applied {
			t.Errorf("want %s, %q and %d applied; got %s, %q and %d", c.opening, c.listed, c.applied, here.Step.Rule, listed, functions[0].Tally.Applied)
		}
	}
}
