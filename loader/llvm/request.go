package llvm

import (
	"bytes"
	"cmp"
	"time"

	"foldstep/engine/target"
)

// Request is a compilation to watch.
type Request struct {
	Path string
	Text []byte // what is compiled, whatever the file holds
	// With none of these three set, the text is IR or bitcode.
	Source bool // it is C or C++
	MIR    bool
	Rust   bool

	// Settings come from foldstep's flags and the RUN line.
	Settings target.Settings
	// ClangFlags are the allowed flags of a clang RUN line, as clang spells them.
	ClangFlags []string
	// UserFlags were typed after "--".
	UserFlags []string
	// Dir is the folder that the user's flags are relative to, if that is not the current one. Path is not relative to it.
	Dir string
	// Label is added to the header, after the target.
	Label string
	// Wanted names functions, as the user does, that are about to be asked for. They are watched while the file is opened.
	Wanted []string
	// ForExperiments is set if functions will be cut out of the file, and not watched in it. What the cuts need is made while it is opened.
	ForExperiments bool
	// WithoutLoops is set if its loops will not be asked for. It then opens sooner, and takes another compilation if they are after all.
	WithoutLoops bool
	// TimeLimit bounds each run of a tool. Zero means DefaultTimeLimit.
	TimeLimit time.Duration

	// Progress is told what is being waited for, and "" when the wait is over.
	// It may be nil, and is called from any goroutine.
	Progress func(string)
	// Note is told what the user should know about the compilation, while it is being opened. It may be nil.
	Note func(string)

	// madeFrom is the user's own text, if Text is IR that another compiler made of it.
	madeFrom []byte
}

// DefaultTimeLimit is how long one run of a tool may take.
const DefaultTimeLimit = 5 * time.Minute

func (r Request) withDefaults() Request {
	if r.Progress == nil {
		r.Progress = func(string) {}
	}
	if r.Note == nil {
		r.Note = func(string) {}
	}
	r.TimeLimit = cmp.Or(r.TimeLimit, DefaultTimeLimit)
	return r
}

// IsBitcode goes by the first bytes.
func IsBitcode(text []byte) bool {
	return bytes.HasPrefix(text, []byte("BC\xc0\xde")) || bytes.HasPrefix(text, []byte("\xde\xc0\x17\x0b"))
}
