package llvm

import (
	"context"

	"foldstep/engine"
)

func (b *builder) gates(context.Context) ([]engine.Stage, error) { return nil, nil }
