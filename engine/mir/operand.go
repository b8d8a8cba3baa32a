package mir

import (
	"strconv"
	"strings"
)

// Kind is what an operand holds.
type Kind uint8

// The kinds of operand.
const (
	Opaque        Kind = iota // only Text is known: metadata, a float, a predicate
	Reg                       // Reg, with Flags and SubReg
	Immediate                 // Imm
	Label                     // Block
	StackSlot                 // Imm is the id in Frame.Objects
	FixedSlot                 // Imm is the id in Frame.Fixed
	ConstantIndex             // Imm is the id in Constants; see Address
	JumpTable                 // Imm is the id in JumpTables
	SubRegIndex               // SubReg
	Symbol                    // a global or an external name; see Address
	RegisterMask              // Text names the registers that a call keeps
)

// Flag is a set of a register operand's flags.
type Flag uint16

// The flags. An implicit-def has Implicit and Def.
const (
	Def Flag = 1 << iota
	Implicit
	Internal
	Dead
	Killed
	Undef
	EarlyClobber
	Renamable
	DebugUse
	PrintsClass // the text gives the register's class here
)

// FlagWords is how MIR spells the flags, in the order that it prints them.
var FlagWords = []struct {
	Word string
	Flag Flag
}{
	{"implicit-def", Implicit | Def}, {"implicit", Implicit}, {"def", Def}, {"internal", Internal},
	{"dead", Dead}, {"killed", Killed}, {"undef", Undef}, {"early-clobber", EarlyClobber},
	{"renamable", Renamable}, {"debug-use", DebugUse},
}

// Operand is one operand of an instruction.
type Operand struct {
	Kind   Kind
	Flags  Flag
	Reg    *Register // nil for $noreg and for the other kinds
	Imm    int64
	Block  *Block
	SubReg string
	// Text is what follows a register or an immediate, such as "(tied-def 0)"
	// or " /* e32 */". For the other kinds it is the whole operand.
	Text string
}

// Use is an operand that reads or, with Def, writes a register.
func Use(r *Register, flags Flag) Operand { return Operand{Kind: Reg, Reg: r, Flags: flags} }

// Imm is an immediate operand.
func Imm(value int64) Operand { return Operand{Kind: Immediate, Imm: value} }

// CommentedImm is an immediate with the comment that llc would put after it.
func CommentedImm(value int64, comment string) Operand {
	return Operand{Kind: Immediate, Imm: value, Text: " /* " + comment + " */"}
}

// Is reports whether the operand has any of the flags.
func (op Operand) Is(flags Flag) bool { return op.Flags&flags != 0 }

// IsImm reports whether the operand is that immediate.
func (op Operand) IsImm(value int64) bool { return op.Kind == Immediate && op.Imm == value }

// Same reports whether two operands name the same thing, whatever their flags.
func (op Operand) Same(other Operand) bool {
	return op.Kind == other.Kind && op.Reg == other.Reg && op.Imm == other.Imm && op.SubReg == other.SubReg &&
		op.Block == other.Block && (op.Kind == Reg || op.Kind == Immediate || op.Kind == Label || op.Text == other.Text)
}

// String is the operand as a sentence would name it: without flags or comment.
func (op Operand) String() string {
	switch {
	case op.Kind == Immediate:
		return strconv.FormatInt(op.Imm, 10)
	case op.Kind != Reg:
		return op.Text
	case op.SubReg != "":
		return op.Reg.String() + "." + op.SubReg
	}
	return op.Reg.String()
}

// Address takes "target-flags(riscv-lo) @table + 4" apart: riscv-lo, @table, 4.
func (op Operand) Address() (relocation, name string, offset int64) {
	name = op.Text
	if rest, flagged := strings.CutPrefix(name, "target-flags("); flagged {
		relocation, name, _ = strings.Cut(rest, ") ")
	}
	if i := max(strings.LastIndex(name, " + "), strings.LastIndex(name, " - ")); i > 0 {
		if n, err := strconv.ParseInt(strings.ReplaceAll(name[i:], " ", ""), 10, 64); err == nil {
			name, offset = name[:i], n
		}
	}
	return relocation, name, offset
}
