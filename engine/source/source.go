// Package source says what the engine may ask of a file, a compiler or a recording.
// The loaders implement it, and it knows no rule.
package source

import (
	"context"

	"foldstep/engine/rule"
	"foldstep/engine/snapshot"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Source is a text file, the installed LLVM or a recording. Its methods may be
// called from several goroutines at once. Callers get stages through engine.Stages.
type Source interface {
	Functions() []Function
	Stages(ctx context.Context, function string, v Variant) ([]Stage, error)
}

// Recording is a Source that holds finished traces, which stand even if the
// rules have changed since they were made.
type Recording interface {
	Source
	Holds(function string, v Variant) bool
	Recorded(function string, v Variant) (*trace.Trace, error)
}

// Function is an entry in a source's index.
type Function struct {
	Name      string // the symbol
	Demangled string // empty unless it differs
	// FirstLine and LastLine bound it in the user's file; 0 if not known.
	FirstLine int
	LastLine  int
}

// Document is a text that a reader can open with nothing else at hand, which
// is what lets a recording keep it.
type Document struct {
	Name     string
	Form     trace.Form
	Text     string
	Settings target.Settings
}

// Stage is one pass on one function.
type Stage struct {
	Pass   string
	Target string // as a header shows it
	// Document or Snapshots holds the model's input, and Parse reads the function
	// from it. All are nil if the model has nothing to run on.
	Document  *Document
	Snapshots *snapshot.Set
	Parse     func() (rule.Program, error)
	// Chained is set instead if the input is what the stage before left.
	Chained bool
	// Observed is what LLVM did, if it was watched.
	Observed *Observation
}
