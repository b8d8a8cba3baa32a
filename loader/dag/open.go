// Package dag reads SelectionDAG debug text.
package dag

import (
	"errors"

	"foldstep/engine"
)

// Open indexes a document.
func Open(*engine.Document) (engine.Source, error) { return nil, errors.ErrUnsupported }
