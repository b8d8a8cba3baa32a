package mir

// Frame is a function's stack frame.
type Frame struct {
	Size             int64
	LocalSize        int64 // of the block of local variables
	MaxAlignment     int
	MaxCallSize      int64 // of the arguments that one call passes on the stack
	HasCalls         bool
	AddressTaken     bool
	Objects, Fixed   map[int]StackObject // by id: %stack.N and %fixed-stack.N
	CalleeSavedKnown bool                // the prologue has been inserted
	// CalleeSaved replaces the calling convention's list, unless it is nil.
	CalleeSaved []*Register
}

// StackObject is a slot of the frame.
type StackObject struct {
	Offset, Size int64
	Alignment    int
	Type         string    // spill-slot, variable-sized; default or empty otherwise
	Scalable     bool      // Size counts in units of VLEN/64 bytes
	Immutable    bool      // the function never writes it
	Saves        *Register // the callee-saved register kept in it, or nil
	Restored     bool      // the epilogue puts that register back
}

// Constant is an entry of the constant pool.
type Constant struct {
	Value     string // as IR spells it, type first
	Alignment int
}
