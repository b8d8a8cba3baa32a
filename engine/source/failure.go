package source

import "strings"

// Failure is an error that is not the input's fault and leaves a question
// unanswered: LLVM crashed or ran out of time, the disk is full, or a recording is cut.
type Failure struct {
	Cause string
	More  []string // the further lines of a tool's message, or what to do about it
}

func (f *Failure) Error() string {
	return strings.Join(append([]string{f.Cause}, f.More...), "\n")
}
