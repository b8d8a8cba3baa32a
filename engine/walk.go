package engine

import (
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// walk takes one step for each instruction of the loaded program.
func (t *tracer) walk(summary *rule.Summary) {
	t.recorder.Show(t.program)
	summary.Verdict = trace.Rejected
	summary.Reason = "No pass is run: each step is one instruction."
	if t.pass != passes.None && passes.Find(t.pass) == nil {
		summary.Verdict = trace.Unknown
		summary.Reason = "foldstep has no model of " + t.pass + ", so each step is one instruction of its input."
	}
	for _, line := range summary.Listing.Lines {
		if line.Opcode == "" {
			continue
		}
		subject := line.Opcode
		if len(line.Defines) > 0 {
			subject = line.Defines[0]
		}
		t.recorder.Add(trace.Step{
			Kind: trace.Instruction, Provenance: trace.Model, Verdict: summary.Verdict, Subject: subject, At: line.Key,
		})
	}
}
