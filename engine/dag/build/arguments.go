package build

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/ir"
)

// A registerAllocator hands out the registers of a convention, in order.
type registerAllocator struct {
	*lowering
	free [banks][]string
}

// allocate gives a register for each part of a value. An empty name stands for the stack.
func (a *registerAllocator) allocate(t dag.Type, p passing) []string {
	if p.bank == floats && a.floatsUseIntegers && len(a.free[floats]) == 0 {
		p.bank = integers
	}
	free := &a.free[p.bank]
	switch {
	case a.alignsPairs && p.bank == integers && t.Bits() == 64:
		*free = (*free)[len(*free)%2:] // a pair starts at an even register
	case a.keepsScalarsWhole && !t.IsVector() && len(*free) < p.count:
		return make([]string, p.count)
	}
	names := make([]string, p.count)
	for i := range names {
		if len(*free) > 0 {
			names[i] = (*free)[0]
			*free = (*free)[min(len(*free), a.registersPerPart(p)):]
		}
	}
	return names
}

// registersPerPart is how many registers of its bank one part covers.
func (l *lowering) registersPerPart(p passing) int {
	if size := l.registerBits[p.bank]; size > 0 {
		return max(1, p.part.Size()/size)
	}
	return 1
}

// byReference reports whether a value is passed as the address of a copy.
func (l *lowering) byReference(p passing) bool {
	return p.bank == integers && l.maxIntegerParts > 0 && p.count > l.maxIntegerParts
}

// resultRegisters gives the registers of each member of a result, or nil if it goes through memory.
func (l *lowering) resultRegisters(types []dag.Type) (registers [][]string) {
	a := registerAllocator{l, l.results}
	for _, t := range types {
		names := a.allocate(t, l.passingOf(t))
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
	in := &argumentReader{builder: b, registerAllocator: registerAllocator{b.lowering, b.arguments},
		unknownReason: b.whyConventionUnknown()}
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
	p := b.passingOf(t)
	if p.unmodelled || hasAny(attributes, "byval", "inreg", "inalloca", "nest", "swiftself", "swifterror") {
		in.unknownReason = "foldstep does not model how this function's arguments are passed"
	}
	var parts []dag.Value
	if b.byReference(p) {
		address := in.receive(b.pointerType, nil)
		for i := range p.count {
			parts = append(parts, b.loadFixed(p.part, b.offset(address, i*p.part.Size()/8, 0), ""))
		}
	} else {
		for _, register := range in.allocate(t, p) {
			parts = append(parts, in.part(t, p, register))
		}
	}
	for _, part := range parts {
		markUnknown(part, "%s", in.unknownReason)
	}
	whole := b.assemble(t, p, parts, attributes)
	if ir.Has(attributes, "nofpclass") {
		return b.Make("AssertNoFPClass", t, whole, b.targetConstant("i32", classMask(attributes["nofpclass"])))
	}
	return whole
}

func (in *argumentReader) part(t dag.Type, p passing, register string) dag.Value {
	b := in.builder
	if register != "" {
		b.nextRegister++
		return b.copyFrom(b.Entry(), b.virtual(p.part, b.nextRegister-1))
	}
	if b.hasNarrowRegisters && p.bank == integers && t.IsInteger() {
		p.part = b.passingBetweenBlocks(t.Element()).part // x86 loads only the bytes that count
	}
	in.stackSlots++
	return b.loadFixed(p.part, b.slot(-in.stackSlots), fmt.Sprintf(" from %%fixed-stack.%d", in.stackSlots-1))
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
		"snan": 0x1, "qnan": 0x2, "ninf": 0x4, "nnorm": 0x8, "nsub": 0x10, "nzero": 0x20, "pzero": 0x40,
		"psub": 0x80, "pnorm": 0x100, "pinf": 0x200,
		"nan": 0x3, "inf": 0x204, "norm": 0x108, "sub": 0x90, "zero": 0x60, "all": 0x3ff,
	}
	for word := range strings.FieldsSeq(words) {
		mask |= classes[word]
	}
	return mask
}
