package target

// Reg is a physical register, by LLVM's number. 0 is $noreg.
type Reg uint16

// Property is a set of things that an opcode does.
type Property uint32

// The properties, as in LLVM's MCInstrDesc.
const (
	MayLoad Property = 1 << iota
	MayStore
	SideEffects
	MayRaise
	Call
	Return
	Branch
	IndirectBranch
	Barrier
	Terminator
	Variadic
	Meta
)

// Opcode describes an instruction. It is shared, and never changed.
type Opcode struct {
	Name         string
	Results      int
	Operands     []Operand // the explicit ones, results first
	ImplicitUses []Reg
	ImplicitDefs []Reg
	Properties   Property
	Size         int
	Vector       *Vector // nil unless it is a RISC-V pseudo with a SEW operand
}

// Is reports whether the opcode has any of the properties.
func (o *Opcode) Is(p Property) bool { return o.Properties&p != 0 }

// OperandKind is what may stand in an operand slot.
type OperandKind uint8

// The kinds of operand.
const (
	AnyOperand OperandKind = iota // also a VL, which is a register or an immediate
	RegisterOperand
	ImmediateOperand
)

// Operand describes an explicit operand.
type Operand struct {
	Kind         OperandKind
	Class        *Class // nil if the descriptor names none
	TiedTo       int    // the result it shares a register with, or -1
	EarlyClobber bool
}

// Vector holds the facts about a RISC-V vector pseudo. An operand index is -1 if there is no such operand.
type Vector struct {
	Base                                      string // VADD_VV; empty if there is none
	LMUL                                      int    // log2, -3 to 3
	Passthru, Mask, Rounding, VL, SEW, Policy int
	DependsOnVL, DependsOnMask                bool
	WritesMask                                bool
	Widening                                  int    // log2 of the result's width over SEW
	Masked, Unmasked                          string // the partner's name, if it has one
}

// Class is a register class.
type Class struct {
	Name string // as MIR prints it
	Bits int    // of one register; the minimum for a scalable one
}

// Table is the facts about one family. A nil Table knows nothing.
type Table struct {
	Arch Arch
}

// For returns the family's table, or nil for Other.
func For(Arch) *Table { return nil }

// Opcode returns the opcode of that name, or nil.
func (t *Table) Opcode(string) *Opcode { return nil }

// OpcodeNames lists all opcodes.
func (t *Table) OpcodeNames() []string { return nil }

// Reg returns the register that MIR prints as $name.
func (t *Table) Reg(string) (Reg, bool) { return 0, false }

// RegName is the inverse of Reg.
func (t *Table) RegName(Reg) string { return "" }

// Class returns the class of that name, or nil.
func (t *Table) Class(string) *Class { return nil }

// CommonClass is the largest class within both, or nil.
func (t *Table) CommonClass(_, _ *Class) *Class { return nil }

// WidestLegal is the largest legal class around c.
func (t *Table) WidestLegal(c *Class) *Class { return c }

// WithSubRegister is the largest class within c whose registers have the named
// part, and have it in the class part unless that is nil. It is nil if there is none.
func (t *Table) WithSubRegister(_ *Class, _ string, _ *Class) *Class { return nil }
