package source

import (
	"context"
	"errors"

	"foldstep/engine/ir"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Experimenter is a Compiled that can compile many variants quickly, without watching them.
type Experimenter interface {
	Compiled
	LoopLister
	// Assemble gives a function's assembly. Its lines have origins only if placed is set,
	// since the line tables that give them can change the order of instructions.
	Assemble(ctx context.Context, function string, v Variant, placed bool) (*trace.Listing, error)
	// AssembleTogether is Assemble for variants that differ only in their modules and features, at much less than the
	// cost of each alone. If any of them fails, so does the whole. The error is ErrNotTogether if the compiler cannot do it.
	AssembleTogether(ctx context.Context, function string, variants []Variant, placed bool) ([]*trace.Listing, error)
	// Cut gives a function with what it needs of its file, as the optimiser or the back end gets it.
	// It is nil if the compilation has no such part. The optimiser gets the bodies of the callees, however large they are.
	Cut(ctx context.Context, function string, v Variant, entry Entry, callees ...string) (*Cut, error)
	// Remarks gives what one pass remarks on a function.
	Remarks(ctx context.Context, function string, v Variant, pass string) ([]trace.Remark, error)
	// Features lists all that the target has, whether or not they are on.
	Features(ctx context.Context) ([]Feature, error)
	// Command says how the user compiles the file.
	Command() Command
	// Standalone gives a variant of an IR file as a module and llc's flags, with which anyone can compile it.
	Standalone(v Variant) (module string, flags []string)
}

// ErrNotTogether is the error for variants that need a run of the compiler each.
var ErrNotTogether = errors.New("the variants cannot be compiled in one run")

// Cut is a module with one function of interest.
type Cut struct {
	Module
	// Definition is the part of Text that defines the function.
	Definition string
	// Parse reads the function, afresh on each call, so that it can be edited.
	Parse func() (*ir.Function, error)
}

// Feature is one of a target's features, with LLVM's description.
type Feature struct {
	Name, Help string
}

// Command is the user's compilation.
type Command struct {
	Clang    bool   // it starts from C or C++
	Target   string // as a header shows it
	Settings target.Settings
	Flags    []string // as the tool takes them
}
