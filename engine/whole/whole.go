// Package whole runs a whole function, at any stage of its compilation, on the same inputs as an earlier stage.
//
// The earlier stage is the reference, and is always IR. Running it draws a Case: each argument, each
// piece of memory and each callee's result is made up when it is first read, in the type that it is read
// as. An input that breaks one of the function's promises is discarded. Any other stage can then be
// run on the case, machine code through its calling convention, and its Outcome says how it differs.
package whole

import (
	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/run"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/mir"
	"foldstep/engine/source"
)

// Code is a function at one stage.
type Code struct {
	// IR is the function or, if MIR is set, the IR that the back end got, which gives the signature.
	IR  *ir.Function
	MIR *mir.Function
	// Globals has the variables that the code names, and Callees the bodies of the functions that it calls.
	Globals, Callees source.Definitions
}

// InModule is a function as a module has it. Its IR is nil if the module has no body for it.
func InModule(module source.Definitions, function string) (Code, error) {
	f, err := module.Function(function)
	return Code{IR: f, Globals: module, Callees: module}, err
}

// Final is a function's machine code, as it is about to be printed.
func Final(build *source.Build, function string) (Code, error) {
	f, err := build.Machine.MIR(function)
	if err != nil {
		return Code{}, err
	}
	return InBackEnd(build, function, f)
}

// InBackEnd is a function's machine code at any stage.
func InBackEnd(build *source.Build, function string, f *mir.Function) (Code, error) {
	code, err := InModule(build.Optimised, function)
	code.MIR, code.Globals = f, build.Machine
	return code, err
}

// Reference is the stage that others are held against. It and its cases are for one goroutine.
type Reference struct {
	Code
	// acrossOptimiser says that the other stages may have been through the optimiser. Calls of the module's
	// own functions and of malloc are then run, because the optimiser may have inlined or removed them.
	acrossOptimiser bool
	build           *source.Build

	symbols   *symbols
	aliasing  aliasRules
	effects   map[string]effects // by callee
	evalCache ireval.Cache
}

// NewReference takes IR as the reference for the stages of a build that come after it.
func NewReference(code Code, build *source.Build) *Reference {
	return &Reference{
		Code: code, acrossOptimiser: code.Globals != build.Optimised, build: build,
		symbols: newSymbols(build, code), aliasing: aliasRules{module: code.Globals}, effects: map[string]effects{},
	}
}

// Style is the sort of values that an input is made of.
type Style uint8

// The styles, from the easiest to read to the hardest.
const (
	Orderly Style = iota // 10, 11, 12 behind one pointer and 20, 21, 22 behind the next
	Small
	Mixed // mostly small, so that loops end and indices stay within bounds
	Wild  // edge cases and random bits
)

// Input decides all that is drawn. Equal inputs give equal cases.
type Input struct {
	Seed    uint64
	Style   Style
	VLEN    int
	LeastVL bool // a RISC-V core grants the least vl that the specification allows
	Overlap bool // pointers may point near each other
	// Given has the values that are not left to the seed, and Buffers what pointer arguments point at, by their names.
	Given   map[Key]machine.Vector
	Buffers map[string]machine.Vector
	// Limit is how many instructions the reference may run. Zero means DefaultLimit.
	Limit int
}

// DefaultLimit is how many instructions a reference runs before its input is discarded.
const DefaultLimit = 4000

// Key names a value that is drawn. One that has only a Name is an argument, and one with only an Address is in memory.
// With a Call it is the result of the callee Name, or what the callee left at the Address.
type Key struct {
	Name    string
	Call    int // from 1; negative for a callee that writes nothing, whose calls are counted apart
	Address uint64
}

// Cell is a value that was drawn.
type Cell struct {
	Key
	ssa.Value
}

// Watcher is told of each instruction once it has run. Either function may be nil.
// They see only the function itself, not its callees.
type Watcher struct {
	IR  func(m *ireval.Machine, in *ir.Instr)
	MIR func(*run.Step)
}

// Outcome is how the run of one stage went.
type Outcome struct {
	Result ssa.Value // empty if there is none
	Memory *machine.Memory
	Steps  int

	// Difference is nil if all that could be compared is as in the reference.
	Difference *Difference
	// FalseStatement is a clause that says which flag, attribute or alignment did not hold, if one did not.
	FalseStatement string
	// Obstacle is a clause that says what foldstep could not run or compare, if there was anything.
	Obstacle string
	// Blocks has the indices of the blocks that were entered.
	Blocks map[int]bool

	ranCallee bool
}

// Agrees reports whether the stage was run to its end, and did what the reference does.
func (o *Outcome) Agrees() bool { return o.Difference == nil && o.Obstacle == "" }
