package source

import (
	"context"

	"foldstep/engine/loops"
)

// LoopLister is a Source that can give every loop of its file a verdict and a cost, from one plain compilation.
type LoopLister interface {
	Loops(ctx context.Context, v Variant) ([]loops.Loop, error)
}
