package ireval

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/ssa"
)

// checkResult holds an instruction's result to its attributes and metadata.
func (m *Machine) checkResult(in *ir.Instr, v ssa.Value) ssa.Value {
	attributes := in.Result
	if in.Op == ir.Load {
		attributes = in.Metadata // !noundef and !nonnull mean what the attributes do
	}
	v = m.Checked(v, in.Ranges, attributes, in.Name)
	if m.Mode != ssa.Concrete || !slices.ContainsFunc(v.Vector.Lanes, isPoison) {
		return v
	}
	source := in.Name + " = " + withoutMetadata(in.Text)
	v.Vector = machine.Build(v.Vector.Width, len(v.Vector.Lanes), func(i int) machine.Lane { return v.Vector.Lanes[i].PoisonedBy(source) })
	return v
}

func withoutMetadata(text string) string {
	code, _, _ := strings.Cut(text, ", !")
	return code
}

// Checked holds a value to what its attributes promise: where it breaks one it is poison, and noundef allows none.
func (m *Machine) Checked(v ssa.Value, ranges []ir.Range, attributes ir.Attributes, name string) ssa.Value {
	if ranges != nil {
		v = poisonedUnless(v, func(element ssa.Value) bool {
			return slices.ContainsFunc(ranges, func(r ir.Range) bool { return r.Contains(element.Unsigned()) })
		})
	}
	if len(attributes) == 0 {
		return v
	}
	if m.Mode != ssa.Plain {
		v = m.checkPointerAndClass(v, attributes, name)
	}
	if i := slices.IndexFunc(v.Vector.Lanes, isIllDefined); i >= 0 && ir.Has(attributes, "noundef") {
		m.Violate("%s is noundef, but is %s", name, ssa.Describe(v.Vector.Lanes[i]))
	}
	return v
}

func (m *Machine) checkPointerAndClass(v ssa.Value, attributes ir.Attributes, name string) ssa.Value {
	if classes, stated := attributes["nofpclass"]; stated {
		format, isFloat := float.OfWidth(v.Type.Bits)
		excluded := floatClasses(classes)
		return poisonedUnless(v, func(element ssa.Value) bool {
			return !isFloat || ssa.FloatClass(format, element.Lane().Bits)&excluded == 0
		})
	}
	if v.Type.Use != machine.Pointer || v.Type.Lanes > 1 {
		return v
	}
	address := v.Lane().Bits
	if address == 0 && v.Lane().Known() && ir.Has(attributes, "dereferenceable") {
		m.Violate("%s is dereferenceable, but is null", name)
	}
	alignment, _ := strconv.ParseUint(attributes["align"], 10, 64)
	return poisonedUnless(v, func(ssa.Value) bool {
		return (address != 0 || !ir.Has(attributes, "nonnull")) && address%max(alignment, 1) == 0
	})
}

func poisonedUnless(v ssa.Value, holds func(element ssa.Value) bool) ssa.Value {
	return v.Type.Build(func(i int) ssa.Value {
		element := v.Element(i)
		if element.Lane().Kind == machine.Unknown || element.Lane().Kind == machine.Poison || holds(element) {
			return element
		}
		return element.Poisoned()
	})
}

// floatClassBits has the bits of ssa.FloatClass that each word of nofpclass stands for.
var floatClassBits = map[string]uint64{
	"snan": 0x1, "qnan": 0x2, "nan": 0x3, "ninf": 0x4, "pinf": 0x200, "inf": 0x204, "nnorm": 0x8, "pnorm": 0x100, "norm": 0x108,
	"nsub": 0x10, "psub": 0x80, "sub": 0x90, "nzero": 0x20, "pzero": 0x40, "zero": 0x60, "all": 0x3ff,
}

func floatClasses(words string) (classes uint64) {
	for word := range strings.FieldsSeq(words) {
		classes |= floatClassBits[word]
	}
	return classes
}

func isPoison(l machine.Lane) bool { return l.Kind == machine.Poison }

func isIllDefined(l machine.Lane) bool { return l.Kind == machine.Undefined || isPoison(l) }

func (m *Machine) checkAlignment(access *ir.Instr, address machine.Lane) {
	if m.Mode != ssa.Plain && access.Align > 0 && address.Known() && address.Bits%uint64(access.Align) != 0 {
		m.Violate("the address of `%s` is a multiple of only %d", withoutMetadata(access.Text), address.Bits&-address.Bits)
	}
}

// impliedFlags are the fast-math flags that a function's attributes, or the switches of llc, give all its operations.
func impliedFlags(f *ir.Function) (flags ir.Flags) {
	for name, implied := range map[string]ir.Flags{
		"unsafe-fp-math": ir.Fast &^ (ir.NNaN | ir.NInf), "no-nans-fp-math": ir.NNaN, "no-infs-fp-math": ir.NInf, "no-signed-zeros-fp-math": ir.NSZ,
	} {
		value, switched := f.Subtarget.Flag("enable-" + name)
		if f.Attributes[name] == "true" || switched && value != "false" && value != "0" {
			flags |= implied
		}
	}
	if value, _ := f.Subtarget.Flag("fp-contract"); value == "fast" {
		flags |= ir.Contract
	}
	return flags
}

func flushesSubnormals(f *ir.Function) bool {
	modes := f.Attributes["denormal-fp-math"] + f.Attributes["denormal-fp-math-f32"] + f.Attributes["denormal_fpenv"]
	return strings.Contains(modes, "preserve") || strings.Contains(modes, "positive")
}
