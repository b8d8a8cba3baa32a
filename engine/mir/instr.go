package mir

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// Instr is a machine instruction.
type Instr struct {
	Opcode   string
	Desc     *target.Opcode  // nil if LLVM 22 has no such opcode
	Flags    []string        // frame-setup, nofpexcept, nsw
	Operands []Operand       // results first, implicit ones last
	Trailer  string          // what follows the operands: "debug-location !7"
	Memory   string          // what follows "::"; see Accesses
	Bundled  bool            // it is inside the bundle that an instruction above opens
	Assembly *InlineAssembly // nil unless it is inline assembly
	Origin   trace.Origin

	Block      *Block // nil once erased
	Prev, Next *Instr // within the block
	Key        trace.Key
	Source     SourceLine

	position      int64
	markedDeleted bool
}

// SourceLine is how a line was written. It is empty for a line that a rewrite made.
type SourceLine struct {
	Number  int
	Above   string // the blank and comment lines before it, and its indentation
	Text    string // dropped when the line is edited
	Comment string // the rest of the line
}

// Is reports whether the opcode has any of the properties. An opcode that is
// not known may read, write and do anything.
func (in *Instr) Is(p target.Property) bool {
	if in.Desc == nil {
		return p&(target.MayLoad|target.MayStore|target.SideEffects) != 0
	}
	return in.Desc.Is(p) || in.Assembly != nil && in.Assembly.Properties&p != 0
}

// MayRaise reports whether the instruction may set a floating-point exception flag that matters.
func (in *Instr) MayRaise() bool { return in.Is(target.MayRaise) && !in.HasFlag("nofpexcept") }

// HasFlag reports whether a word stands before the opcode.
func (in *Instr) HasFlag(flag string) bool { return slices.Contains(in.Flags, flag) }

// IsDebug reports whether the instruction only informs a debugger.
func (in *Instr) IsDebug() bool { return strings.HasPrefix(in.Opcode, "DBG_") }

// Explicit is the operands before the first implicit one.
func (in *Instr) Explicit() []Operand {
	if i := slices.IndexFunc(in.Operands, func(op Operand) bool { return op.Is(Implicit) }); i >= 0 {
		return in.Operands[:i]
	}
	return in.Operands
}

// Results is the operands that are printed before the equals sign.
func (in *Instr) Results() []Operand {
	n := 0
	for n < len(in.Operands) && in.Operands[n].Flags&(Def|Implicit) == Def {
		n++
	}
	return in.Operands[:n]
}

// Mentions reports whether any operand is exactly r.
func (in *Instr) Mentions(r *Register) bool { return in.Defines(r) || in.Reads(r) }

// Defines reports whether an operand writes exactly r.
func (in *Instr) Defines(r *Register) bool { return in.operandOf(r, Def) >= 0 }

// Reads reports whether an operand reads exactly r.
func (in *Instr) Reads(r *Register) bool { return in.FirstRead(r) >= 0 }

// FirstRead is the index of the first operand that reads exactly r, or -1.
func (in *Instr) FirstRead(r *Register) int { return in.operandOf(r, 0) }

func (in *Instr) operandOf(r *Register, def Flag) int {
	for i := range in.Operands {
		if op := &in.Operands[i]; r != nil && op.Reg == r && op.Flags&Def == def {
			return i
		}
	}
	return -1
}

// Precedes reports whether in comes before another instruction of its block.
func (in *Instr) Precedes(other *Instr) bool { return in.position < other.position }

// Name is what a step calls the instruction: its first result, or else its opcode.
func (in *Instr) Name() string {
	if results := in.Results(); len(results) > 0 && results[0].Reg != nil {
		return results[0].Reg.Name
	}
	return in.Opcode
}

// Place finishes a phrase such as "the store": "on line 17".
func (in *Instr) Place() string {
	if in.Block != nil && in.Block.Function.Generated {
		return in.Origin.Place(in.Block.Function.subjectOrigin(), in.Block.String())
	}
	if in.Source.Number == 0 {
		return "that the pass added"
	}
	return fmt.Sprintf("on line %d", in.Source.Number)
}
