package compare

import (
	"slices"
	"strings"
	"testing"

	"foldstep/engine/trace"
)

// traceOf reads "%a+ %b- %c.": applied, rejected, routine.
func traceOf(text string) *trace.Trace {
	t := &trace.Trace{}
	for i, word := range strings.Fields(text) {
		subject, mark := word[:len(word)-1], word[len(word)-1]
		step := trace.Step{Kind: trace.Decision, Rule: "test.rule", Subject: subject, Verdict: trace.Rejected, Routine: mark == '.', End: i + 1}
		if mark == '+' {
			step.Verdict = trace.Applied
		}
		t.Steps = append(t.Steps, step)
	}
	return t
}

func TestAlignment(t *testing.T) {
	for _, c := range []struct {
		name, a, b string
		want       []Difference
	}{
		{"by subject, not by number", "%a+ %b-", "%new. %b- %a+", nil},
		{"a changed verdict", "%a+ %b- %c+", "%a+ %b+ %c+", []Difference{{1, 1}}},
		{"routine against applied", "%a.", "%a+", []Difference{{0, 0}}},
		{"one side only", "%a+ %gone-", "%a+ %x. %come+", []Difference{{1, trace.NoStep}, {trace.NoStep, 2}}},
		{"renumbered values", "%4+ %7- %9+", "%5+ %8+ %10+", []Difference{{1, 1}}},
	} {
		if got := decisions(traceOf(c.a), traceOf(c.b)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
