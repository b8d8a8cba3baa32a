package target

import (
	"iter"
	"slices"
	"strings"
)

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
	Commutable
	Predicable
	VariadicResults // the operands past the declared ones are written
)

// propertyLetters spells the properties in the tables, in the order above.
const propertyLetters = "lsefcrbixtvmupd"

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
	MVE          *MVE    // nil unless it is in ARM's MVE domain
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
	Condition    bool // one of ARM's pair of condition code and flags register
	OptionalDef  bool // ARM's S bit: $cpsr or $noreg
}

// Vector holds the facts about a RISC-V vector pseudo. An operand index is -1 if there is no such operand.
// Mask is the operand of class vmv0, so a merge and an add with carry have one too.
type Vector struct {
	Base                                      string // VADD_VV; empty if there is none
	LMUL                                      int    // log2, -3 to 3
	Passthru, Mask, Rounding, VL, SEW, Policy int
	DependsOnVL, DependsOnMask                bool
	ReadsPastVL                               bool // a source lane may lie beyond the VL
	UsesMaskPolicy                            bool
	FixedPoint                                bool // the rounding operand is for vxrm, not frm
	WritesMask                                bool
	Widening                                  int    // log2 of the result's width over SEW
	Masked, Unmasked                          string // the partner's name, if it has one
}

// MVE holds the facts about an instruction of ARM's M-profile vector extension.
type MVE struct {
	// Predicate is the index of the then/else code, or -1. After it come the mask register,
	// the loop counter and, if Merging, the source of the inactive lanes.
	Predicate      int
	Merging        bool
	TailPredicable bool
	KeepsHalf      bool // writes every other half-lane and keeps the rest
	Reduces        bool // across the lanes, into a scalar
	DoubleWidth    bool
	LaneBits       int // of the wide side, if there are two widths
}

// Opcode returns the opcode of that name, or nil.
func (t *Table) Opcode(name string) *Opcode {
	if t == nil {
		return nil
	}
	if known, ok := t.opcodes.Load(name); ok {
		return known.(*Opcode)
	}
	record := t.records.find("op", name)
	if record == nil {
		return nil
	}
	name = strings.Clone(name) // the caller's may keep a whole file alive
	known, _ := t.opcodes.LoadOrStore(name, t.decodeOpcode(name, record))
	return known.(*Opcode)
}

// OpcodeNames lists all opcodes, sorted.
func (t *Table) OpcodeNames() []string { return t.keys("op") }

// OpcodesWithPrefix yields the names of the opcodes that start with a prefix, sorted.
func (t *Table) OpcodesWithPrefix(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(t.records.seek("op\t" + prefix)) {
			f := &fields{line}
			kind, name := f.text(), f.text()
			if kind != "op" || !strings.HasPrefix(name, prefix) || !yield(name) {
				return
			}
		}
	}
}

func (t *Table) decodeOpcode(name string, record *fields) *Opcode {
	operands := t.records.find("operands", record.text())
	effects := t.records.find("effects", record.text())
	o := &Opcode{Name: name, Results: operands.number(), Size: effects.number()}
	for _, word := range operands.words() {
		o.Operands = append(o.Operands, t.decodeOperand(word))
	}
	for _, letter := range effects.text() {
		o.Properties |= 1 << strings.IndexRune(propertyLetters, letter)
	}
	o.ImplicitUses = numbers[Reg](effects)
	o.ImplicitDefs = numbers[Reg](effects)
	switch key := record.text(); {
	case key == "":
	case t.Arch == RISCV:
		o.Vector = decodeVector(o, t.records.find("vector", key), record.text())
	default:
		o.MVE = decodeMVE(t.records.find("mve", key))
	}
	return o
}

func (t *Table) decodeOperand(word string) Operand {
	f := &fields{strings.ReplaceAll(word, ":", "\t")}
	is, class := f.flags(), f.number()
	o := Operand{TiedTo: f.number(), EarlyClobber: is.has('e'), Condition: is.has('p'), OptionalDef: is.has('o')}
	if class >= 0 {
		o.Class = t.classes()[class]
	}
	switch {
	case is.has('r'):
		o.Kind = RegisterOperand
	case is.has('i'):
		o.Kind = ImmediateOperand
	}
	return o
}

func decodeVector(o *Opcode, f *fields, base string) *Vector {
	is := f.flags()
	v := &Vector{
		Base: base, LMUL: f.number(), Widening: f.number(),
		Passthru: -1, Mask: -1, Rounding: f.number(), VL: f.number(), SEW: f.number(), Policy: f.number(),
		DependsOnVL: is.has('v'), DependsOnMask: is.has('m'), WritesMask: is.has('w'), FixedPoint: is.has('x'),
		ReadsPastVL: is.has('r'), UsesMaskPolicy: is.has('k'),
	}
	sources := o.Operands[o.Results:]
	if sources[0].TiedTo == 0 {
		v.Passthru = o.Results
	}
	if i := slices.IndexFunc(sources, func(s Operand) bool { return s.Class != nil && s.Class.Name == "vmv0" }); i >= 0 {
		v.Mask = o.Results + i
	}
	switch stem := strings.TrimSuffix(o.Name, "_TIED"); {
	case !is.has('p'):
	case strings.Contains(o.Name, "_MASK"):
		v.Unmasked = strings.Replace(o.Name, "_MASK", "", 1)
	default:
		v.Masked = stem + "_MASK" + o.Name[len(stem):]
	}
	return v
}

func decodeMVE(f *fields) *MVE {
	is := f.flags()
	return &MVE{
		Predicate: f.number(), LaneBits: f.number(), Merging: is.has('m'),
		TailPredicable: is.has('t'), KeepsHalf: is.has('h'), Reduces: is.has('r'), DoubleWidth: is.has('d'),
	}
}
