package engine

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// InternalError is a fault of foldstep's own. It spoils one function only.
type InternalError struct {
	Function, Pass string
	Place          string // in foldstep's source
	Cause          any
}

func (e *InternalError) Error() string {
	where := e.Function
	if e.Pass != "" {
		where = e.Pass + " on " + where
	}
	return fmt.Sprintf("internal error in %s (%s): %v", where, e.Place, e.Cause)
}

// contain is deferred, and turns a panic into an InternalError.
func (t *tracer) contain(function string, err *error) {
	if cause := recover(); cause != nil {
		*err = &InternalError{Function: function, Pass: t.pass, Place: panicSite(), Cause: cause}
	}
}

// Contain does the same for work on a function outside any pass.
func Contain(function string, err *error) {
	if cause := recover(); cause != nil {
		*err = &InternalError{Function: function, Place: panicSite(), Cause: cause}
	}
}

func panicSite() string {
	var callers [16]uintptr
	const ownFrames = 3 // Callers, panicSite and contain
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers[:])])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
		}
	}
}
