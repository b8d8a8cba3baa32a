package source

import "foldstep/engine/trace"

// The stages of an observed compilation that are no pass of LLVM's.
const (
	InputStage    = "input"    // the function as the first pass gets it
	AssemblyStage = "assembly" // always the last, unless LLVM failed
	FailureStage  = "failure"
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

// Observation is what LLVM did in one stage. Stages share its parts, so nothing in it may be changed.
type Observation struct {
	Title string `json:"title,omitzero"` // LLVM's long name for the pass
	Loop  string `json:"loop,omitzero"`  // the header of the loop that it ran on, if it is a loop pass
	// Code is the function as the pass left it, in lines without keys. The pass
	// started from the Code of the stage before: the same pointer, if it changed nothing.
	Code    *trace.Listing `json:"code,omitzero"`
	Remarks []Remark       `json:"remarks,omitzero"`
	Notes   []string       `json:"notes,omitzero"`
	Skipped bool           `json:"skipped,omitzero"` // by a variant
	Failure []string       `json:"failure,omitzero"` // LLVM's last words, if it got no further

	// Baseline is the real assembly, in the last stage of a variant.
	Baseline *trace.Listing `json:"baseline,omitzero"`

	// Graphs are the blocks of instruction selection, if the probe watched it.
	Graphs []Graph `json:"graphs,omitzero"`
	// Nested is set on a stage that is part of the instruction selection before
	// it: a visit to the node that Visited names, or else the built-in graphs.
	Nested  bool   `json:"nested,omitzero"`
	Visited string `json:"visited,omitzero"`

	// The rest is for a stage that the model runs on.
	// Origins places the lines of its input, if that is a text of LLVM's, whose line numbers mean nothing to the user.
	Origins map[trace.Key]trace.Origin `json:"origins,omitzero"`
	Comparison
	VersionGap string `json:"versionGap,omitzero"` // says that LLVM is not the modelled release
}

// Comparison is how the model's output stands to LLVM's.
type Comparison struct {
	Difference []string `json:"difference,omitzero"` // the first few lines of it; empty if they agree
	Undecided  bool     `json:"undecided,omitzero"`  // the model met something that it cannot tell, so a difference proves nothing
}

// Graph is the life of one block's SelectionDAG.
type Graph struct {
	Block  string  `json:"block,omitzero"`
	Phases []Phase `json:"phases,omitzero"`
	Note   string  `json:"note,omitzero"` // why it ends early
}

// Phase is a run of the combiner, or the work between two runs. Its Delete edits keep their lines.
type Phase struct {
	Name   string         `json:"name,omitzero"`
	Code   *trace.Listing `json:"code,omitzero"`     // what it starts from, if that is not what the edits before it leave
	Edits  []trace.Edit   `json:"edits,omitzero"`    // of a legaliser, or of selection
	Visits []Visit        `json:"attempts,omitzero"` // of a run
}

// Visit is the combiner's visit to one node.
type Visit struct {
	Number   int          `json:"number,omitzero"` // the dagcombine counter's value, or Relegalized
	Node     string       `json:"node,omitzero"`
	At       trace.Key    `json:"at,omitzero"`
	Changed  bool         `json:"changed,omitzero"` // a modelled one has a stage of its own
	Skipped  bool         `json:"skipped,omitzero"`
	Modelled bool         `json:"modelled,omitzero"`
	Edits    []trace.Edit `json:"edits,omitzero"`
}

// Relegalized stands for the number of what is no attempt, but legalisation between two.
const Relegalized = -1

// NodeKey is the key of the line of node tN. It stays clear of the keys that the model makes.
func NodeKey(n int) trace.Key { return trace.Key(1<<24 + n) }

// Remark is one of LLVM's optimisation remarks.
type Remark struct {
	Origin  trace.Origin `json:"origin,omitzero"`
	Text    string       `json:"text,omitzero"`
	Routine bool         `json:"routine,omitzero"` // of a kind that nearly every function gets
}
