// Package mir holds LLVM's machine IR: its data, edits, printing and analyses.
package mir

import (
	"iter"

	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Function is a machine function. It is changed only through the methods of
// this package, which keep use counts, order and the journal right.
type Function struct {
	Name           string
	Target         *target.Table // nil if foldstep has none for it
	Subtarget      *target.Subtarget
	Blocks         []*Block // in layout order
	Alignment      int      // in bytes; 0 if not given
	TracksLiveness bool
	Frame          Frame
	Constants      map[int]Constant
	JumpTables     map[int][]*Block
	// IR is the text of the IR function that this one was made from, or empty if the file has none.
	IR string
	// Generated is set if the user never saw its text, so that only origins tell them where an instruction is.
	Generated bool
	subject   subject
	// Below is the blank and comment lines that end the body.
	Below string

	registers map[string]*Register
	lastKey   trace.Key
	edited    bool
	journal   *trace.Journal
	annotate  annotator
}

// NewFunction starts a function. Lines that are read are keyed by their number,
// so keys for new lines start above lastLine.
func NewFunction(name string, subtarget *target.Subtarget, lastLine int) *Function {
	return &Function{
		Name: name, Target: target.For(subtarget.Arch()), Subtarget: subtarget,
		registers: map[string]*Register{}, lastKey: trace.Key(lastLine),
	}
}

// Edited reports whether anything has changed since the function was read.
func (f *Function) Edited() bool { return f.edited }

// Instrs yields all instructions in layout order.
func (f *Function) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for _, block := range f.Blocks {
			for in := range block.Instrs() {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// Find returns the instruction on a line of the listing, or nil.
func (f *Function) Find(key trace.Key) *Instr {
	for in := range f.Instrs() {
		if in.Key == key {
			return in
		}
	}
	return nil
}

func (f *Function) newKey() trace.Key {
	f.lastKey++
	return f.lastKey
}
