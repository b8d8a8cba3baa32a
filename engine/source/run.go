package source

import (
	"context"

	"foldstep/engine/loops"
	"foldstep/engine/rule"
	"foldstep/engine/snapshot"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Watcher is a Source that runs LLVM's pipeline. Its Stages are those of its
// Run, to which engine.Stages adds the models.
type Watcher interface {
	Source
	Watch(ctx context.Context, function string, v Variant) (*Run, error)
}

// Run is one function's part in a watched compilation. Its stages are the caller's to change.
type Run struct {
	// Stages has each pass that changed the function, remarked on it or has a
	// model. The last is the assembly or LLVM's failure.
	Stages   []Stage
	Target   string          // as a header shows it
	Settings target.Settings // with the variant's flags
	LLVM     Release
	// FromSource is set if a front end made the first IR.
	FromSource bool
	// Probed is set if the probe watched. Text then costs no further run of LLVM.
	Probed bool
	// GraphsMissing is set if instruction selection built graphs that could not be seen.
	GraphsMissing bool
	// Visited has the graph around each visit that is marked Modelled, in order.
	Visited []VisitedGraph

	Details
}

// Release is a release of LLVM.
type Release struct {
	Major   int
	Version string // "22.1.8"
}

// VisitedGraph is the text of a graph on either side of the combiner's visit to a node.
type VisitedGraph struct {
	Node          string
	Before, After string
}

// Details gives what a run's stages do not hold, at some cost.
type Details interface {
	Reader
	// Text gives the function at a point as a module that a reader can open.
	Text(ctx context.Context, at snapshot.Point, form trace.Form) (string, error)
	// Attributes gives the function's own target attributes, and whether it is optimised for size.
	Attributes() (attributes target.Attributes, forSize bool)
	// LoopFacts gives what LLVM's analyses say of the loops that a pass gets.
	LoopFacts(pass string) []snapshot.LoopFacts
	// Loops gives the verdicts and costs of the function's loops.
	Loops(ctx context.Context) ([]loops.Loop, error)
	// Origins carries the source lines of a stage's code over to a reader's listing of the same code.
	Origins(read, observed *trace.Listing) map[trace.Key]trace.Origin
}

// Reader parses documents.
type Reader interface {
	Read(doc *Document, function string) (rule.Program, error)
}

// PassRunner is a Source whose file is the input of a single pass, which LLVM can run beside the model.
type PassRunner interface {
	Source
	Reader
	// RunPass gives the file as LLVM prints it before and after the pass. A
	// comparison uses both, so that no habit of the user's hand counts as a difference.
	RunPass(ctx context.Context, pass string) (before, after *Document, err error)
	LLVM() Release
}
