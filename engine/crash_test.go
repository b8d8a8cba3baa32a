package engine

import (
	"context"
	"errors"
	"strings"
	"testing"

	"foldstep/engine/rule"
	"foldstep/engine/source"
)

type faultySource struct{}

func (faultySource) Functions() []source.Function {
	return []source.Function{{Name: "bad"}, {Name: "good"}}
}

func (faultySource) Stages(_ context.Context, function string, _ source.Variant) ([]source.Stage, error) {
	if function == "good" {
		return nil, nil
	}
	return []source.Stage{{Pass: "a-pass", Parse: func() (rule.Program, error) { panic("a fault") }}}, nil
}

func TestAFaultInOneFunctionLeavesTheOthers(t *testing.T) {
	var failures []error
	for _, err := range InParallel(t.Context(), faultySource{}.Functions(), func(ctx context.Context, f source.Function) (any, error) {
		return Trace(ctx, faultySource{}, f.Name, source.Variant{})
	}) {
		failures = append(failures, err)
	}
	fault, ok := errors.AsType[*InternalError](failures[0])
	if !ok || fault.Pass != "a-pass" || !strings.HasPrefix(fault.Place, "crash_test.go:") || failures[1] != nil {
		t.Errorf("got %v", failures)
	}
}
