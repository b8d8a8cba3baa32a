package build

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
	"foldstep/engine/target"
)

// An registerAllocator hands out the registers of a convention, in order.
type registerAllocator struct {
	*lowering
	free [banks][]string
}

// allocate gives a register for each part of a value. An empty name stands for the stack.
func (a *registerAllocator) allocate(t dag.Type, c passing) []string {
	if c.bank == floats && a.arch == target.RISCV && len(a.free[floats]) == 0 {
		c.bank = integers
	}
	free := &a.free[c.bank]
	switch {
	case a.arch == target.ARM && c.bank == integers && t.Bits() == 64:
		*free = (*free)[len(*free)%2:] // a pair starts at an even register
	case a.arch == target.X86 && !t.IsVector() && len(*free) < c.count:
		return make([]string, c.count)
	}
	names := make([]string, c.count)
	for i := range names {
		if len(*free) > 0 {
			names[i] = (*free)[0]
			*free = (*free)[min(len(*free), a.registersPerPart(c)):]
		}
	}
	return names
}

// registersPerPart is how many registers of its bank one part covers.
func (m *lowering) registersPerPart(c passing) int {
	switch {
	case m.arch == target.RISCV && c.bank == vectors:
		return max(1, c.part.Size()/64)
	case m.arch == target.ARM && c.bank == floats:
		return max(1, c.part.Size()/32)
	}
	return 1
}

// byReference reports whether a value is passed as the address of a copy.
func (m *lowering) byReference(c passing) bool {
	return m.arch == target.RISCV && c.bank == integers && c.count > 2
}

// resultRegisters gives the registers of each member of a result, or nil if it goes through memory.
func (m *lowering) resultRegisters(types []dag.Type) (registers [][]string) {
	a := registerAllocator{m, m.results}
	for _, t := range types {
		names := a.allocate(t, m.passingOf(t))
		if slices.Contains(names, "") {
			return nil
		}
		registers = append(registers, names)
	}
	return registers
}

// argumentReader reads the arguments of the function.
type argumentReader struct {
	*builder
	registerAllocator
	stackSlots    int
	unknownReason string // about every argument from here on
}

func (b *builder) receiveArguments() {
	in := &argumentReader{builder: b, registerAllocator: registerAllocator{b.lowering, b.arguments}, unknownReason: b.whyConventionUnknown()}
	if results := b.memberTypes(b.Content); results != nil && b.resultRegisters(results) == nil {
		b.resultAddress = in.receive(b.pointerType, nil)
	}
	for _, arg := range b.Args {
		var members []dag.Value
		for _, t := range b.memberTypes(arg.Ty) {
			members = append(members, in.receive(t, arg.Attributes))
		}
		if len(members) > 0 {
			b.define(arg, members)
		}
	}
}

func (in *argumentReader) receive(t dag.Type, attributes ir.Attributes) dag.Value {
	b := in.builder
	c := b.passingOf(t)
	if c.unmodelled || hasAny(attributes, "byval", "inreg", "inalloca", "nest", "swiftself", "swifterror") {
		in.unknownReason = "foldstep does not model how this function's arguments are passed"
	}
	var parts []dag.Value
	if b.byReference(c) {
		address := in.receive(b.pointerType, nil)
		for i := range c.count {
			parts = append(parts, b.loadFixed(c.part, b.offset(address, i*c.part.Size()/8, 0), ""))
		}
	} else {
		for _, register := range in.allocate(t, c) {
			parts = append(parts, in.part(t, c, register))
		}
	}
	for _, part := range parts {
		markUnknown(part, "%s", in.unknownReason)
	}
	whole := b.assemble(t, c, parts, attributes)
	if ir.Has(attributes, "nofpclass") {
		return b.Make("AssertNoFPClass", t, whole, b.targetConstant("i32", classMask(attributes["nofpclass"])))
	}
	return whole
}

func (in *argumentReader) part(t dag.Type, c passing, register string) dag.Value {
	b := in.builder
	if register != "" {
		b.nextRegister++
		return b.copyFrom(b.Entry(), b.virtual(c.part, b.nextRegister-1))
	}
	if b.arch == target.X86 && c.bank == integers && t.IsInteger() {
		c.part = b.passingBetweenBlocks(t.Element()).part // x86 loads only the bytes that count
	}
	in.stackSlots++
	return b.loadFixed(c.part, b.slot(-in.stackSlots), fmt.Sprintf(" from %%fixed-stack.%d", in.stackSlots-1))
}

// loadFixed reads memory that the function never writes, so it needs no place in the chain.
func (b *builder) loadFixed(t dag.Type, address dag.Value, from string) dag.Value {
	return b.load(t, b.Entry(), address, &dag.Memory{Type: t, Operand: fmt.Sprintf("(load (s%d)%s)", t.Size(), from)})
}

func hasAny(attributes ir.Attributes, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return ir.Has(attributes, name) })
}

// classMask encodes the words of a nofpclass attribute.
func classMask(words string) (mask int) {
	classes := map[string]int{
		"snan": 0x1, "qnan": 0x2, "ninf": 0x4, "nnorm": 0x8, "nsub": 0x10, "nzero": 0x20, "pzero": 0x40, "psub": 0x80, "pnorm": 0x100, "pinf": 0x200,
		"nan": 0x3, "inf": 0x204, "norm": 0x108, "sub": 0x90, "zero": 0x60, "all": 0x3ff,
	}
	for word := range strings.FieldsSeq(words) {
		mask |= classes[word]
	}
	return mask
}
