package history

import (
	"foldstep/engine/fold"
	"foldstep/engine/trace"
)

// Kind says what a step did to a line's code.
type Kind int

// The kinds of change. Each names the fields of Change that it sets.
const (
	Appears    Kind = iota // in a new form: Form, After, Serving, Hosts. If the assembly has none of those: Other, Calls
	Replaced               // Before, After; one may be empty
	Rewritten              // Fold
	FoldedInto             // Before lives on in After, which belongs to Other
	Reused                 // Before is dropped, since After, which belongs to Other, computes the same
	Merged                 // Before and the same code on another path become After, which may belong to Other
	Inlined                // Before called the functions in Calls

	Narrowed         // After, From, To
	Widened          // After, From, To
	Retyped          // After, From, To
	PredicateChanged // After, From, To; one of the two may be empty
	FlagsGained      // After, To
	FlagsLost        // After, From
	Realigned        // After, From, To
	ConstantsChanged // After, From, To

	Hoisted   // After, From, To, Loop, Calls
	Sunk      // After, From, To, Loop, Calls
	Moved     // to another block, neither up nor down: After, From, To
	MovedUp   // in its block, past the memory accesses or calls in Before
	MovedDown // likewise

	Spilled  // After stores the line's result in the slots To; Calls, Loop
	Reloaded // After reads an operand from the slots From; Loop

	// The rest are minor.
	Promoted  // Before loaded and stored variables that now are values
	Relinked  // only unconditional branches come or go
	Commuted  // Fold
	Reordered // in its block, and past no access that matters
	Rewired   // it reads other values
	Renamed   // only registers, copies, liveness or numbers differ
)

// Change is one thing that a step did to a line's code.
type Change struct {
	Kind          Kind
	Before, After []*trace.Line
	From, To      string       // types, predicates, flags, alignments, blocks or stack slots
	Other         trace.Origin // another source line that is concerned
	Fold          *fold.Fold
	Loop          bool     // it leaves a loop, or spills or reloads in one
	Calls         []string // the functions whose calls it passes, or across which it is spilled

	Form    trace.Form
	Serving []*trace.Line // constants, extensions, spills and reloads that have no line of their own
	Hosts   []*trace.Line // instructions of other lines that it has been folded into
}

func (c Change) isMinor() bool { return c.Kind >= Promoted }
