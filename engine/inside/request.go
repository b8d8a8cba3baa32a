package inside

import (
	"fmt"

	"foldstep/engine/trace"
)

// Place names the decisions to go into. Its zero value names none, and each
// field after Pass narrows the choice.
type Place struct {
	Pass string
	// Run counts, from 1, the times that the pass runs on the function or on one
	// of its loops, whether or not it changes anything. Zero means every run.
	Run int
	// OneCombine picks the combiner's visit that has the number Combine.
	OneCombine bool
	Combine    int
	// Graph, from 1, and Phase pick a part of instruction selection: a block's graph, and "legalize" or "select".
	Graph int
	Phase string
	// Line picks the decisions about code from that line of the source.
	Line trace.Origin
	// Subject picks the decisions about a value or a node: "%sum", "t9".
	Subject string
}

// AtCombine is the place of one visit of the combiner, in a pass of instruction selection.
func AtCombine(pass string, number int) Place {
	return Place{Pass: pass, OneCombine: true, Combine: number}
}

// String is empty for the zero Place. Equal strings mean equal places.
func (p Place) String() string {
	text := p.Pass
	if p.Run > 0 {
		text += fmt.Sprintf(" (run %d)", p.Run)
	}
	if p.OneCombine {
		text += fmt.Sprintf(" at combine %d", p.Combine)
	}
	if p.Graph > 0 {
		text += fmt.Sprintf(" in graph %d", p.Graph)
	}
	if p.Phase != "" {
		text += " at " + p.Phase
	}
	if p.Line.Line > 0 {
		text += " at " + p.Line.Short()
	}
	if p.Subject != "" {
		text += " at " + p.Subject
	}
	return text
}

// Force asks that one call at a Place get the opposite answer. Only a Truth can be forced.
type Force struct {
	Decision int    // a Decision's Number
	Call     int    // a Call's Number in it
	Function string // which that call is expected to be of
}

func (f Force) String() string {
	return fmt.Sprintf("%s (call %d.%d)", Unqualified(f.Function), f.Decision, f.Call)
}

// Activity is the kind of work that a decision of instruction selection is part of.
type Activity string

// The activities. The decisions of other passes have none.
const (
	Combining Activity = "combine"
	Lowering  Activity = "lower"
	Selecting Activity = "select"
)

// Decision is one call of a function in which a pass decides.
type Decision struct {
	Number   int // counts the decisions at the Place, from 0; those of a pass that is followed whole share one for each run
	Run      int // as in Place
	Activity Activity
	Combine  int // in instruction selection, the number of this visit of the combiner or of the next
	Graph    int // as in Place
	Phase    string
	Subject  Value // the node, instruction or loop that it is about
	*Call
}

// Result is what was seen at a Place.
type Result struct {
	Decisions []Decision
	// Runs counts the runs of the pass that were seen; 0 means that it does not run on the function.
	Runs int
	// Omitted counts the decisions at the place that were past the limit.
	Omitted int
	Notes   []string // on what could not be seen

	// Assembly is the function's, if answers were forced and LLVM got to the end.
	Assembly *trace.Listing
	// Failure is LLVM's last words if it did not.
	Failure []string
}

// Change is a fold that fired, or a node that was lowered, with the function that did it.
type Change struct {
	By            string // with its class
	Before, After Value  // After has no kind if it is not known
	Run, Graph    int    // as in Place
	Phase         string
}

// Unavailable is the error of a source that cannot step into LLVM. It says why, as the end of a sentence.
type Unavailable string

func (u Unavailable) Error() string { return "LLVM cannot be stepped into here: " + string(u) }
