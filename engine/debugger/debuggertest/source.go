// Package debuggertest gives hand-built traces to the tests of the debugger and its screen.
package debuggertest

import (
	"context"
	"errors"
	"slices"

	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Source is a recording of some traces. A trace without steps stands for a function that cannot be read.
type Source []*trace.Trace

// Functions lists one function for each trace.
func (s Source) Functions() (functions []source.Function) {
	for _, t := range s {
		functions = append(functions, source.Function{Name: t.Function})
	}
	return functions
}

// Stages fails, as there is no input behind the traces.
func (Source) Stages(context.Context, string, source.Variant) ([]source.Stage, error) {
	return nil, errors.New("the input is not at hand")
}

// Holds reports whether there is a real trace of the function.
func (s Source) Holds(function string, v source.Variant) bool {
	return s.find(function) >= 0 && v.String() == ""
}

// Recorded gives it.
func (s Source) Recorded(function string, _ source.Variant) (*trace.Trace, error) {
	return s[s.find(function)], nil
}

func (s Source) find(function string) int {
	return slices.IndexFunc(s, func(t *trace.Trace) bool { return t.Function == function && len(t.Steps) > 0 })
}
