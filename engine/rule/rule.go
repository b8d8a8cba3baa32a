// Package rule declares rules and guards, and records each attempt to apply
// one. The code that decides is thereby the code that explains.
package rule

import (
	"fmt"

	"foldstep/engine/trace"
)

// Rules speak in these terms, and need no second import for them.
type (
	// Guard is a condition that a rule needs.
	Guard = trace.Guard
	// Finding is what a guard saw.
	Finding = trace.Finding
)

// The kinds of guard.
const (
	Correctness   = trace.Correctness
	Profitability = trace.Profitability
	Limitation    = trace.Limitation
)

// The release of LLVM that the rules follow.
const (
	MajorRelease = 22
	Release      = "LLVM 22.1"
)

// Rule describes one rewrite. The reference and the breakpoints come from it.
type Rule struct {
	ID        string
	Summary   string   // what it does, in one sentence
	Candidate string   // what it looks at, as a noun phrase: "every vmerge.vvm"
	Effect    string   // how the code changes
	Guards    []*Guard // in LLVM's order
	Models    string   // LLVM's function that it follows: "RISCVVectorPeephole::foldVMergeToMask"
	// SubjectIsFree is set if what the rule looks at becomes no instruction, so that a refusal by itself costs nothing.
	SubjectIsFree bool
	// SecondChance is the id of a later pass's rule that may do the same to the same subject. If it does, a refusal here has no effect.
	SecondChance string
	Next         bool // newer than the modelled release
}

// Program is a function in one of the three forms.
type Program interface {
	// Listing gives the code as it stands, and starts to note changes to it.
	Listing() *trace.Listing
	// Edits gives the changes since the last call of either method.
	Edits() []trace.Edit
}

// Subject is what a step is about.
type Subject struct {
	Name string
	At   trace.Key
}

// Holds is the finding that a condition is met.
func Holds(format string, args ...any) Finding {
	return Finding{Status: trace.Holds, Text: fmt.Sprintf(format, args...)}
}

// Fails is the finding that a condition is not met.
func Fails(format string, args ...any) Finding {
	return Finding{Status: trace.Fails, Text: fmt.Sprintf(format, args...)}
}

// CannotTell is the finding that the model does not know, and why.
func CannotTell(format string, args ...any) Finding {
	return Finding{Status: trace.CannotTell, Text: fmt.Sprintf(format, args...)}
}
