package llvm

import (
	"context"

	"foldstep/engine"
)

func (b *builder) vsetvlis(context.Context) ([]engine.Stage, error) { return nil, nil }
