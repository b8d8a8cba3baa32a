package source

import "context"

// Reproducer is a compilation that someone else can repeat: one file and one command.
type Reproducer struct {
	Tool  string // llc, opt or clang
	Flags []string
	Name  string // of the file, whose extension says what it holds
	Text  string
	// Reducible is set for IR, which llvm-reduce reads.
	Reducible bool
}

// Crash is how LLVM broke down.
type Crash struct {
	Message        string // LLVM's own, or else the signal; without the program's name
	Pass, Function string // that it was working on, if it says so
	Log            []string
}

// Installation is one LLVM on this machine.
type Installation interface {
	Version() string
	// Open gives a reproducer as a source that is watched.
	Open(ctx context.Context, r Reproducer) (Source, error)
	// Compile runs a reproducer, and gives what it prints or else how it crashed. It is an error if the input is refused.
	Compile(ctx context.Context, r Reproducer) (output string, crash *Crash, err error)
}

// Reporter is the user's compilation and the tools around it, as far as a bug report needs them.
type Reporter interface {
	Installation
	// Original is the user's own file and command.
	Original() Reproducer
	// Reproducers lists forms of the compilation that may show the same as the original, the simplest
	// first. Each has only what the function needs, unless that is "".
	Reproducers(ctx context.Context, function string) ([]Reproducer, error)
	// Reduce has llvm-reduce shrink the text while a claim holds, which another process of
	// foldstep tests. If its time runs out, it gives the smallest text so far, and finished is false.
	Reduce(ctx context.Context, r Reproducer, claim any) (text string, finished bool, err error)
	// Others lists the other installations.
	Others() []Installation
	// FileCheck holds a program's output against the checks in a test.
	FileCheck(ctx context.Context, test, output string) error
}
