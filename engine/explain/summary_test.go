package explain_test

import (
	"slices"
	"testing"

	"foldstep/engine/explain"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

func refusedBy(guards ...string) *trace.Trace {
	var r rule.Recorder
	r.Pass("pass", func(*rule.Summary) {
		for _, id := range guards {
			r.Add(trace.Step{Kind: trace.Decision, Verdict: trace.Rejected, Rule: "test.rule", Guard: &trace.Guard{ID: id}})
		}
	})
	return &trace.Trace{Function: "f", Steps: r.Steps()}
}

func TestTheSummaryRanksTheCommonestGuardFirst(t *testing.T) {
	var summary explain.Summary
	summary.Add("one.mir", refusedBy("rare", "common", "also-rare", "middling"))
	summary.Add("two.mir", refusedBy("common", "middling", "common"))
	var titles []string
	for _, e := range summary.Page().Entries {
		if e.Kind == explain.Title {
			titles = append(titles, e.Text)
		}
	}
	want := []string{"3 × test.rule/common ()", "2 × test.rule/middling ()", "1 × test.rule/also-rare ()", "1 × test.rule/rare ()"}
	if !slices.Equal(titles, want) {
		t.Errorf("got %q, want %q", titles, want)
	}
	if title := summary.Page().Title; title != "2 functions in 2 files" {
		t.Errorf("the title is %q", title)
	}
}
