// Package compare finds how two compilations of a function differ: in their
// instructions, in the steps that made those differ, and in the rules' decisions.
package compare

import (
	"slices"

	"foldstep/engine/trace"
)

// Side is one of the two compilations. It indexes what is kept for both.
type Side int

// The sides.
const (
	A Side = iota
	B
)

// Other is the opposite side.
func (s Side) Other() Side { return B - s }

func (s Side) String() string { return [...]string{"A", "B"}[s] }

// Result is how two traces differ.
type Result struct {
	Traces [2]*trace.Trace
	// Form is that of A's final code. Code is its diff to B's, or nil if the instructions are the same.
	Form trace.Form
	Code []trace.Row
	// Input is the diff of the code that the two start from, or nil. It is only sought if Code differs.
	Input []trace.Row
	// Partings are the steps that made Code differ, the earliest first.
	Partings  []Parting
	Decisions []Difference
}

// Differs reports whether the instructions or a decision do.
func (r *Result) Differs() bool { return r.Code != nil || len(r.Decisions) > 0 }

// Traces compares two traces. They may be of different functions, or from different releases.
func Traces(a, b *trace.Trace) *Result {
	runs := [2]*run{readRun(a), readRun(b)}
	r := &Result{Traces: [2]*trace.Trace{a, b}, Form: runs[A].final.Form, Decisions: decisions(a, b)}
	r.Code = Code(runs[A].final, runs[B].final, a.Function, b.Function)
	if r.Code == nil {
		if r.Form == trace.Assembly {
			// A decision that only one side had to take has left no trace.
			r.Decisions = slices.DeleteFunc(r.Decisions, Difference.oneSided)
		}
		return r
	}
	r.Input = Code(runs[A].input, runs[B].input, a.Function, b.Function)
	r.Partings = partings(runs, r.Code)
	return r
}

// Final is the code that a trace ends with: its assembly, if it has any.
func Final(t *trace.Trace) *trace.Listing { return readRun(t).final }
