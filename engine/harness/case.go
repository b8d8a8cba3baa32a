// Package harness cuts out the code on either side of a step, and runs it on chosen inputs.
// The lanes pane draws what it gives, and the check compares it.
package harness

import (
	"sync"

	"foldstep/engine/machine/run"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Kind is how much code a case holds.
type Kind uint8

// The kinds of case.
const (
	Slice Kind = iota // what a step touches, and what feeds that
	Loop              // an ARM loop with its start
	Whole             // a function
)

// Side is the code before a step, or after it.
type Side uint8

// The sides.
const (
	Before Side = iota
	After
)

func (s Side) String() string { return [...]string{"before", "after"}[s] }

// Case is the code around one step. Many goroutines may use it at once.
type Case struct {
	Kind      Kind
	Form      trace.Form
	Subtarget *target.Subtarget // may be nil
	// Step is the one that a finding belongs to. The steps of a loop share a case.
	Step int
	// Subject is the line that the step is about, and Focus those worth drawing.
	Subject trace.Key
	Focus   []trace.Key
	// Rewrite is set if there is a side after the step.
	Rewrite bool
	// UnknownReason says why the sides cannot be compared, if they cannot.
	UnknownReason string
	// Predicated is set for a loop that has become tail-predicated.
	Predicated bool

	// cuts are the ways to cut the code out, the most faithful first. The first that runs is used.
	cuts []cut

	mutex    sync.Mutex
	profiles map[int]*profile // by VLEN
}

// A cut is code that can be run by itself.
type cut interface {
	// survey says what can be known of the code without running it.
	survey(vlen int) outline
	// run runs one side, and fills in how that went.
	run(side Side, r *Run)
}

// outline is what a cut expects of its inputs.
type outline struct {
	inputs    []run.Input
	aliases   map[string]string // other names for inputs, which the code copies them from or to
	constants []int64           // that inputs may be compared with
	lanes     int               // of the subject, or of one iteration; 0 leaves it to a first run
	repeats   bool              // a length counts the work of a loop, and is no vl
	fragile   map[string]bool   // the inputs that may be poison
}

// The bounds of VLEN, in bits.
const (
	LeastVLEN   = 32
	MostVLEN    = 65536
	DefaultVLEN = 128
)

// Scalable reports whether VLEN matters to the code.
func (s *Case) Scalable() bool { return s.Subtarget != nil && s.Subtarget.MinVLEN > 0 }

// VLEN is the asked one or, for 0, the usual one among those that the code is compiled for.
func (s *Case) VLEN(asked int) int { return ChooseVLEN(s.Subtarget, asked) }

// Allows reports whether the code is compiled to run at a VLEN.
func (s *Case) Allows(vlen int) bool { return AllowsVLEN(s.Subtarget, vlen) }

// ChooseVLEN is the asked one or, for 0, the usual one among those that a subtarget allows. The subtarget may be nil.
func ChooseVLEN(sub *target.Subtarget, asked int) int {
	switch {
	case asked != 0:
		return asked
	case sub != nil && sub.MinVLEN > 0:
		return max(sub.MinVLEN, min(DefaultVLEN, sub.MaxVLEN))
	}
	return DefaultVLEN
}

// AllowsVLEN reports whether code for a subtarget, which may be nil, must work at a VLEN.
func AllowsVLEN(sub *target.Subtarget, vlen int) bool {
	return sub == nil || sub.MinVLEN == 0 || sub.MinVLEN <= vlen && vlen <= sub.MaxVLEN
}

// Arch is the family of the target.
func (s *Case) Arch() target.Arch {
	if s.Subtarget == nil {
		return target.Other
	}
	return s.Subtarget.Arch()
}
