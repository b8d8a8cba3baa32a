package llvm

import (
	"context"
	"errors"
	"time"

	"foldstep/engine"
	"foldstep/engine/target"
)

// Request is a compilation to watch.
type Request struct {
	// Path names a C, C++, .ll or .bc file, whose extension gives its language.
	Path string
	// Text, unless nil, is compiled in place of what the file holds.
	Text []byte
	// Settings come from foldstep's flags and the RUN line.
	Settings target.Settings
	// ClangFlags are the allowed flags of a clang RUN line, as clang spells them.
	ClangFlags []string
	// UserFlags were typed after "--".
	UserFlags []string
	// Progress is told what is being waited for, and "" when the wait is over.
	// It may be nil, and is called from any goroutine.
	Progress func(string)
	// TimeLimit bounds each run of a tool. Zero means DefaultTimeLimit.
	TimeLimit time.Duration
}

// DefaultTimeLimit is how long one run of a tool may take.
const DefaultTimeLimit = 5 * time.Minute

// Open lists the functions of a file. The result is also an engine.Compiled.
func (t *Toolchain) Open(context.Context, Request) (engine.Source, error) {
	return nil, errors.ErrUnsupported
}
