package source

import (
	"foldstep/engine/inside"
	"foldstep/engine/trace"
)

// The names of the stages that are no pass of LLVM's.
const (
	InputStage    = "input"    // the function as the first pass gets it
	AssemblyStage = "assembly" // always the last, unless LLVM failed
	FailureStage  = trace.FailurePass
)

// Compiled is a Source that watches a compiler.
type Compiled interface {
	Source
	// Tools names the programs that are run, with their versions: "clang 22.1.8".
	Tools() []string
	// SourceFile gives the user's file, under the name that a line's Origin
	// has for it. It has no lines if it is bitcode.
	SourceFile() (name string, lines []string)
	// FunctionsAt lists the functions that a source line is part of, also by inlining.
	FunctionsAt(trace.Origin) []string
}

// Inliner is a Compiled that knows where the code of headers ends up.
type Inliner interface {
	// Callers lists the lines of the source file at which a function has a header's line inlined.
	Callers(function string, line trace.Origin) []trace.Origin
}

// Kind says what a stage of a watched compilation stands for.
type Kind string

// The kinds of stage.
const (
	PassRun     Kind = ""            // a pass of LLVM's
	Input       Kind = "input"       // the function as the first pass gets it
	Selection   Kind = "selection"   // the pass that turns IR into machine code
	Explanation Kind = "explanation" // an explaining pass of foldstep's
	Inside      Kind = "inside"      // the decisions of the pass that comes next, if a variant asks for them
	Assembly    Kind = "assembly"
	Failed      Kind = "failed" // the point at which LLVM got no further

	// These two are nested in the Selection or Failed stage before them.
	CombinerVisit Kind = "visit"           // a visit that the model has rules for
	BuiltInGraphs Kind = "built-in-graphs" // the model's own graphs, where LLVM's could not be seen
)

// Observation is what LLVM did in one stage. Stages share its parts, so nothing in it may be changed.
type Observation struct {
	Kind  Kind
	Title string // LLVM's long name for the pass
	Loop  string // the header of the loop that it ran on, if it is a loop pass
	Run   int    // counts the runs of the pass on the function, from 1
	// Code is the function as the pass left it, in lines without keys. The pass
	// started from the Code of the stage before: the same pointer, if it changed nothing.
	Code    *trace.Listing
	Remarks []trace.Remark
	Notes   []string
	Skipped bool // by a variant

	Changes   []inside.Change   // the folds that fired, in a pass whose folds are named
	Decisions []inside.Decision // of Inside, or of Selection: those that a variant asks for

	Failure  []string       // of Failed: LLVM's last words
	Baseline *trace.Listing // of a variant's Assembly: the real one
	Graphs   []Graph        // of Selection, or Failed within it: one for each block, if they could be seen
	Visited  string         // of CombinerVisit: the node

	// The rest is for a stage that the model runs on.
	// Origins places the lines of its input, if that is a text of LLVM's, whose line numbers mean nothing to the user.
	Origins map[trace.Key]trace.Origin
	Comparison
	VersionGap string // says that LLVM is not the modelled release
	// Unmodelled says why the model could not be run on a pass that it knows.
	Unmodelled string
}

// Nested reports whether the stage is part of the one before it.
func (o *Observation) Nested() bool { return o.Kind == CombinerVisit || o.Kind == BuiltInGraphs }

// Comparison is how the model's output stands to LLVM's.
type Comparison struct {
	Difference []string // the first few lines of it; empty if they agree
	Undecided  bool     // the model met something that it cannot tell, so a difference proves nothing
}

// Agreement sums the comparison up.
func (c Comparison) Agreement() trace.Agreement {
	switch {
	case len(c.Difference) == 0:
		return trace.Agrees
	case c.Undecided:
		return trace.Inconclusive
	}
	return trace.Disagrees
}

// Graph is the life of one block's SelectionDAG.
type Graph struct {
	Block  string
	Phases []Phase
	Note   string // why it ends early
}

// Phase is a run of the combiner, or the work between two runs. Its Delete edits keep their lines.
type Phase struct {
	Name    string
	Code    *trace.Listing  // what it starts from, if that is not what the edits before it leave
	Edits   []trace.Edit    // of a legaliser, or of selection
	Lowered []inside.Change // of a legaliser
	Visits  []Visit         // of a run
}

// Visit is the combiner's visit to one node.
type Visit struct {
	Number   int // the dagcombine counter's value, or Relegalized
	Node     string
	At       trace.Key
	Changed  bool // a modelled one has a stage of its own
	Skipped  bool
	Modelled bool
	By       string // the function of LLVM that changed the graph, if known
	Edits    []trace.Edit
}

// Relegalized stands for the number of what is no attempt, but legalisation between two.
const Relegalized = -1

// NodeKey is the key of the line of node tN. It stays clear of the keys that the model makes.
func NodeKey(n int) trace.Key { return trace.Key(1<<24 + n) }
