package ir

import "foldstep/engine/trace"

// Frame is one level of a debug location.
type Frame struct {
	trace.Origin
	Column   int
	Function string // as the source names it
}

// Location is where code is written, and then each call that it was inlined at.
type Location []Frame

// LoopMetadata is what an !llvm.loop attachment says.
type LoopMetadata struct {
	Start Location       // of the for, while or do; empty if it is not given
	Hints map[string]int // by their names after "llvm.loop."; one without a value is 1
}

// DebugInfo reads a module's metadata. A reference is an attachment as Instr.Metadata has it, such as "!12".
type DebugInfo interface {
	Location(reference string) Location
	Loop(reference string) LoopMetadata
}
