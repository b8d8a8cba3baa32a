package engine

import (
	"context"
	"errors"
)

// Observation is what LLVM did in one stage.
type Observation struct{}

func (t *tracer) runObserved(context.Context, []Stage) error {
	return errors.ErrUnsupported
}

// Compiled is a Source that watches a compiler.
type Compiled interface {
	Source
	// Tools names the programs that are run, with their versions: "clang 22.1.8".
	Tools() []string
	// SourceFile gives the user's file, under the name that a line's Origin
	// has for it. It has no lines if it is bitcode.
	SourceFile() (name string, lines []string)
}
