package ir

import (
	"strings"

	"foldstep/engine/trace"
)

// Instr is an instruction, and the value that it gives.
type Instr struct {
	Local
	SourceLine
	Op        Op
	Opaque    bool // the opcode has no structure for us
	Flags     Flags
	Predicate string // of a compare: ult, oeq
	Operands  []*Use
	Labels    []*Use // a terminator's successors, or where a phi's operands come from
	Elem      *Type  // what an alloca holds, or a getelementptr steps over
	Indices   []int  // of extractvalue and insertvalue
	Align     int    // in bytes; 0 if not given
	Ordering  string // of an atomic access: monotonic, seq_cst

	Callee *Use
	// Attributes and Result are a call's own, joined with those that its callee is declared with.
	// The former also hold the calling convention, as the word that names it.
	Attributes, Result Attributes
	Bundles            bool // the call has operand bundles

	Metadata map[string]string // the attachments, as written: dbg is "!12"
	Origin   trace.Origin
	Block    *Block // nil once it is erased

	// Text is what follows the "=". The places in it that name values are refs.
	Text       string
	refs       []*Use
	prev, next *Instr
	position   int // never falls along a block
}

// SourceLine is where a line stands in the user's text.
type SourceLine struct {
	Key    trace.Key
	Number int    // 0 if a rewrite made it
	Lead   string // the blank lines, comments and indentation in front
	Trail  string // the comment behind
}

// Refer notes that Text[start:end] names v. Places are noted from left to right.
func (in *Instr) Refer(v Value, start, end int, debug bool) *Use {
	use := &Use{Value: v, User: in, Debug: debug, start: start, end: end}
	use.link()
	in.refs = append(in.refs, use)
	return use
}

// Operand is the value of operand i.
func (in *Instr) Operand(i int) Value { return in.Operands[i].Value }

// Target is the block that label i names.
func (in *Instr) Target(i int) *Block { return in.Labels[i].Value.(*Block) }

// Targets lists the blocks that the labels name.
func (in *Instr) Targets() []*Block {
	blocks := make([]*Block, len(in.Labels))
	for i := range blocks {
		blocks[i] = in.Target(i)
	}
	return blocks
}

// CalleeName is the name of the function that is called directly, or empty.
func (in *Instr) CalleeName() string {
	if in.Callee != nil {
		if g, ok := in.Callee.Value.(*Global); ok {
			return g.Name
		}
	}
	return ""
}

// Intrinsic names the intrinsic that is called, without "llvm." and its type
// suffixes: vp.merge. It is empty for any other instruction.
func (in *Instr) Intrinsic() string {
	name, ok := strings.CutPrefix(in.CalleeName(), "llvm.")
	if !ok {
		return ""
	}
	name, _, _ = strings.Cut(name, ".triscv.vector.tuple") // a suffix that has dots in it
	for {
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 || !isTypeSuffix(name[dot+1:]) {
			return name
		}
		name = name[:dot]
	}
}

func isTypeSuffix(word string) bool {
	const digits = "0123456789"
	for _, vector := range [...]string{"nxv", "v"} {
		if rest, ok := strings.CutPrefix(word, vector); ok && strings.IndexAny(rest, digits) == 0 {
			return strings.LastIndexAny(rest, digits) == len(rest)-1 // v4i32, but not the v2i of arm.mve.pred.v2i
		}
	}
	switch family := strings.TrimRight(word, digits); family {
	case "i", "f", "p", "bf", "ppcf":
		return family != word
	}
	return false
}

// As returns v if it is an instruction with that opcode, and otherwise nil.
func As(v Value, op Op) *Instr {
	if in, ok := v.(*Instr); ok && in.Op == op {
		return in
	}
	return nil
}

// AsIntrinsic returns v if it is a call of that intrinsic, and otherwise nil.
func AsIntrinsic(v Value, name string) *Instr {
	if in := As(v, Call); in != nil && in.Intrinsic() == name {
		return in
	}
	return nil
}

// Next is the instruction below in the block, or nil.
func (in *Instr) Next() *Instr { return in.next.skipRecords() }

func (in *Instr) skipRecords() *Instr {
	for in != nil && in.Op == DebugRecord {
		in = in.next
	}
	return in
}

// Precedes reports whether in stands above another instruction of its block.
func (in *Instr) Precedes(other *Instr) bool {
	for at := in.next; at != nil && at.position == other.position; at = at.next {
		if at == other {
			return true
		}
	}
	return in.position < other.position
}

// Title is how a sentence names the instruction: by its result, else by its opcode.
func (in *Instr) Title() string {
	if in.Name != "" {
		return in.Name
	}
	return string(in.Op)
}
