package ir

import (
	"iter"
	"strconv"

	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Function is a function definition. It is a rule.Program.
type Function struct {
	*Global
	SourceLine
	Header    string     // from "define" to "{"
	Footer    SourceLine // of the "}"
	Args      []*Arg
	Variadic  bool
	Blocks    []*Block
	Layout    *Layout
	Subtarget *target.Subtarget
	// Generated is set if the user never saw its text, so that only origins tell them where an instruction is.
	Generated bool
	// NewDeclarations are the intrinsics that rewrites have called, in order of first need.
	NewDeclarations []Declaration

	edited  bool
	journal *trace.Journal
	keys    trace.Key
	names   *nameTable
}

// Declaration is a function that the module has to declare.
type Declaration struct{ Name, Text string }

// Block is a basic block.
type Block struct {
	Local
	SourceLine
	Index       int
	Labelled    bool // the text has a line for its label
	Function    *Function
	first, last *Instr
}

// NewKey gives a key that no line of the function has had.
func (f *Function) NewKey() trace.Key {
	f.keys++
	return f.keys
}

// AddBlock puts a block at the end of a function that is being read.
func (f *Function) AddBlock(b *Block) {
	b.Ty = Label
	b.Function = f
	b.Index = len(f.Blocks)
	b.Key = f.NewKey()
	f.Blocks = append(f.Blocks, b)
}

// Append puts an instruction at the end of a block that is being read.
func (b *Block) Append(in *Instr) {
	in.Block = b
	in.Key = b.Function.NewKey()
	in.prev = b.last
	in.position = int(in.Key)
	if b.last == nil {
		b.first = in
	} else {
		b.last.next = in
	}
	b.last = in
}

// First is the block's first instruction.
func (b *Block) First() *Instr { return b.first.skipRecords() }

// Terminator is the block's last instruction.
func (b *Block) Terminator() *Instr { return b.last }

// Instrs gives the block's instructions from the top, without debug records.
// The current one may be erased; what is inserted right below it is passed over.
func (b *Block) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := b.First(); in != nil; {
			next := in.Next()
			if in.Block != nil && !yield(in) {
				return
			}
			in = next
		}
	}
}

// Instrs gives the instructions of all blocks, in the order of the text.
func (f *Function) Instrs() iter.Seq[*Instr] { return InstrsOf(f.Blocks) }

// InstrsOf gives the instructions of some blocks, in their order.
func InstrsOf(blocks []*Block) iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for _, b := range blocks {
			for in := range b.Instrs() {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// Find returns the instruction on a line, or nil.
func (f *Function) Find(key trace.Key) *Instr {
	for in := range f.Instrs() {
		if in.Key == key {
			return in
		}
	}
	return nil
}

// Successors lists where the block may go, once for each edge.
func (b *Block) Successors() []*Block { return b.last.Targets() }

// Predecessors lists the blocks that may go to b, once for each edge.
func (b *Block) Predecessors() []*Block {
	var blocks []*Block
	for use := range b.Uses() {
		if use.User.Op.IsTerminator() {
			blocks = append(blocks, use.User.Block)
		}
	}
	return blocks
}

// Edited reports whether the function has changed since it was read.
func (f *Function) Edited() bool { return f.edited }

func (f *Function) noteChanged(in *Instr) {
	if in.Key != trace.NoKey && f.Footer.Key != trace.NoKey {
		f.edited = true
		f.journal.Changed(in.Key, in)
	}
}

func (in *Instr) insertAbove(below *Instr) {
	b, f := below.Block, below.Block.Function
	in.Block = b
	in.Key = f.NewKey()
	in.position = below.position
	in.prev, in.next, below.prev = below.prev, below, in
	above := b.Key
	switch {
	case in.prev != nil:
		in.prev.next = in
		above = in.prev.Key
	case b.Labelled:
		b.first = in
	case b.Index > 0:
		b.first = in
		above = f.Blocks[b.Index-1].last.Key
	default:
		b.first = in
		above = f.Key
	}
	f.edited = true
	f.journal.Inserted(in.Key, in, above)
}

// ReplaceWith hands an instruction's uses to another value, and erases it.
func (in *Instr) ReplaceWith(v Value) {
	in.ReplaceUses(v)
	in.Erase()
}

// Erase takes out an instruction that is no terminator. Whatever still names it reads poison.
func (in *Instr) Erase() {
	b := in.Block
	in.Block = nil
	in.ReplaceUses(Poison(in.Ty))
	for _, use := range in.refs {
		use.unlink()
	}
	in.next.prev = in.prev
	if in.prev == nil {
		b.first = in.next
	} else {
		in.prev.next = in.next
	}
	b.Function.edited = true
	b.Function.journal.Deleted(in.Key)
}

// nameTable hands out the names of new values.
type nameTable struct {
	taken          map[string]bool
	number, suffix int
}

// freshName is an unused name like the one wanted. If none is, it is a number above
// all others, so that the user's values keep theirs until the function is printed.
func (f *Function) freshName(wanted string) string {
	if f.names == nil {
		f.names = &nameTable{taken: map[string]bool{}}
		for l := range f.locals() {
			if n, ok := numberOf(l.Name); ok {
				f.names.number = max(f.names.number, n+1)
			} else {
				f.names.taken[l.Name] = true
			}
		}
	}
	if wanted == "" {
		f.names.number++
		return "%" + strconv.Itoa(f.names.number-1)
	}
	name := "%" + wanted
	for f.names.taken[name] {
		f.names.suffix++
		name = "%" + wanted + strconv.Itoa(f.names.suffix)
	}
	f.names.taken[name] = true
	return name
}

func numberOf(name string) (int, bool) {
	if len(name) < 2 || name[1] < '0' || name[1] > '9' {
		return 0, false
	}
	n, err := strconv.Atoi(name[1:])
	return n, err == nil
}

// locals gives the arguments, blocks and instructions in the order of the text.
func (f *Function) locals() iter.Seq[*Local] {
	return func(yield func(*Local) bool) {
		for _, arg := range f.Args {
			if !yield(&arg.Local) {
				return
			}
		}
		for in := range f.Instrs() {
			if in == in.Block.First() && !yield(&in.Block.Local) {
				return
			}
			if !yield(&in.Local) {
				return
			}
		}
	}
}
