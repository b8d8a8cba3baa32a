package source

import (
	"context"

	"foldstep/engine/inside"
)

// Inspector is a Source that can step into the compiler.
type Inspector interface {
	// Inside compiles the variant, and gives the decisions at v.Inside with the
	// answers in v.Forced forced. The error is an inside.Unavailable where the
	// host or the build of LLVM does not allow it.
	Inside(ctx context.Context, function string, v Variant) (*inside.Result, error)
}
