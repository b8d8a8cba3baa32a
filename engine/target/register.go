package target

import (
	"slices"
	"strings"
)

// Reg is a physical register, by LLVM's number. 0 is $noreg.
type Reg uint16

// Lanes is LLVM's lane mask: a bit for each smallest part of a register.
type Lanes uint64

// AllLanes covers a whole register.
const AllLanes = ^Lanes(0)

// Register describes a physical register. It is shared, and never changed.
type Register struct {
	Name     string // as MIR prints it, without the $
	Encoding int
	// Reserved and CalleeSaved hold for a plain function without a frame pointer,
	// on rv64 +v, thumbv8.1m.main +mve.fp or x86-64 with AVX-512.
	Reserved, CalleeSaved bool
	Units                 []Unit
	parts                 string
}

// Unit is an indivisible piece of the register file. Registers overlap if they share one.
type Unit struct {
	Number int
	Lanes  Lanes // where it lies in the register
}

// Part is a sub-register.
type Part struct {
	Index string // dsub_0, sub_vrm1_1
	Reg   Reg
	Lanes Lanes
}

type registerFile struct {
	all    []Register
	byName map[string]Reg
}

func (t *Table) decodeRegisters() *registerFile {
	count := t.records.count("reg") + 1
	file := &registerFile{all: append(make([]Register, 0, count), Register{Name: "noreg"}), byName: make(map[string]Reg, count)}
	file.byName["noreg"] = 0
	for _, f := range t.records.all("reg") {
		r := decodeRegister(f)
		file.byName[r.Name] = Reg(len(file.all))
		file.all = append(file.all, r)
	}
	return file
}

func decodeRegister(f *fields) Register {
	r := Register{Name: f.text(), Encoding: f.number()}
	is := f.flags()
	r.Reserved = is.has('r')
	r.CalleeSaved = is.has('s')
	units := f.text()
	r.Units = make([]Unit, 0, strings.Count(units, ":"))
	r.parts = f.text()
	for word := range strings.FieldsSeq(units) {
		unit, lanes, _ := strings.Cut(word, ":")
		r.Units = append(r.Units, Unit{number(unit), laneMask(lanes)})
	}
	return r
}

// relatives is a register's sub-registers and super-registers. They take longer to decode than a small file takes to
// trace, and few need them.
type relatives struct {
	parts  []Part
	supers []Reg
}

func (t *Table) decodeRelatives() []relatives {
	indices := []Part{{}}
	for _, f := range t.records.all("part") {
		indices = append(indices, Part{Index: f.text(), Lanes: laneMask(f.text())})
	}
	all := make([]relatives, len(t.Registers()))
	for super, r := range t.Registers() {
		all[super].parts = make([]Part, 0, strings.Count(r.parts, ":"))
		for word := range strings.FieldsSeq(r.parts) {
			index, reg, _ := strings.Cut(word, ":")
			part := indices[number(index)]
			part.Reg = Reg(number(reg))
			all[super].parts = append(all[super].parts, part)
			all[part.Reg].supers = append(all[part.Reg].supers, Reg(super))
		}
	}
	return all
}

func (t *Table) relativesOf(r Reg) relatives {
	if int(r) < len(t.Registers()) {
		return t.relatives()[r]
	}
	return relatives{}
}

// Parts lists every sub-register of r, however deep.
func (t *Table) Parts(r Reg) []Part { return t.relativesOf(r).parts }

// Supers lists every register that has r as a part.
func (t *Table) Supers(r Reg) []Reg { return t.relativesOf(r).supers }

// Registers lists all registers, indexed by Reg.
func (t *Table) Registers() []Register {
	if t == nil {
		return nil
	}
	return t.registers().all
}

// Register describes r. One that the table lacks has no name and overlaps nothing.
func (t *Table) Register(r Reg) *Register {
	if all := t.Registers(); int(r) < len(all) {
		return &all[r]
	}
	return &Register{}
}

// Reg returns the register that MIR prints as $name.
func (t *Table) Reg(name string) (Reg, bool) {
	if t == nil {
		return 0, false
	}
	r, ok := t.registers().byName[name]
	return r, ok
}

// RegName is the inverse of Reg.
func (t *Table) RegName(r Reg) string { return t.Register(r).Name }

// SubRegister returns the named part of r, or 0.
func (t *Table) SubRegister(r Reg, index string) Reg {
	for _, part := range t.Parts(r) {
		if part.Index == index {
			return part.Reg
		}
	}
	return 0
}

// Overlap reports whether writing one register changes the other.
func (t *Table) Overlap(a, b Reg) bool { return t.OverlapLanes(a, AllLanes, b) }

// OverlapLanes reports whether the given lanes of a overlap b.
func (t *Table) OverlapLanes(a Reg, lanes Lanes, b Reg) bool {
	others := t.Register(b).Units
	for _, unit := range t.Register(a).Units {
		if unit.Lanes&lanes != 0 && slices.ContainsFunc(others, func(other Unit) bool { return other.Number == unit.Number }) {
			return true
		}
	}
	return false
}

// Preserved lists, in order, the registers that a call's mask (csr_aapcs) keeps. It reports whether the mask is known.
func (t *Table) Preserved(mask string) ([]Reg, bool) {
	if t == nil {
		return nil, false
	}
	if known, ok := t.masks.Load(mask); ok {
		return known.([]Reg), true
	}
	record := t.records.find("mask", mask)
	if record == nil {
		return nil, false
	}
	preserved := numbers[Reg](record)
	t.masks.Store(strings.Clone(mask), preserved)
	return preserved, true
}
