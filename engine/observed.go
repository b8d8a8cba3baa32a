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
