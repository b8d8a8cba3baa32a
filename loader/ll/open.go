// Package ll reads textual LLVM IR.
package ll

import (
	"errors"

	"foldstep/engine"
)

// Open indexes a document.
func Open(*engine.Document) (engine.Source, error) { return nil, errors.ErrUnsupported }
