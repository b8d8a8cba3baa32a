package source

import (
	"context"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
	"foldstep/engine/mir"
	"foldstep/engine/trace"
)

// Builder is a Source that can give the code of a compilation in a form that can be run.
type Builder interface {
	// Build compiles the file. If LLVM fails, the error is a *Failure.
	Build(ctx context.Context, v Variant) (*Build, error)
}

// Build is the whole file at the main points of one compilation. Many goroutines may use it at once.
type Build struct {
	// Input is the module as the front end leaves it. It is nil if no optimiser runs.
	Input Definitions
	// Interprocedural has the module after each time that the optimiser has used
	// what it knows of a static function's callers, in order.
	Interprocedural []Definitions
	// Optimised is the module that the back end gets.
	Optimised Definitions
	// Machine is the machine code just before it is printed, and the IR that goes with it.
	Machine MachineCode
}

// Definitions is a module of IR. What it returns is shared, and must not be changed.
type Definitions interface {
	// Function is nil if the module has no body for it.
	Function(name string) (*ir.Function, error)
	// Global describes a function or variable, with the whole of its first value in Init. That of an
	// alias is what it stands for. It is nil if the module does not have the name.
	Global(name string) *ir.Global
	// Type reads a type as an attribute spells it. It is nil if that fails.
	Type(spelling string) *ir.Type
	// Metadata lists the operands of a node such as !7, as they are written.
	Metadata(node string) []string
	// ReadIR reads the listing of a function at some step, as if it stood in this module.
	ReadIR(function string, code *trace.Listing) (*ir.Function, error)
}

// MachineCode is a module that has been compiled.
type MachineCode interface {
	Definitions
	// MIR reads a function afresh.
	MIR(function string) (*mir.Function, error)
	// ReadMIR reads the listing of a function at some step.
	ReadMIR(function string, code *trace.Listing) (*mir.Function, error)
	// ReadGraph reads the listing of a graph at some step. A listing does not say which node is the root.
	ReadGraph(code *trace.Listing) (*dag.Graph, error)
}
