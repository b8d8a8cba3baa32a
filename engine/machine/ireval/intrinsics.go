package ireval

import (
	"math"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/ssa"
)

// genericIntrinsic evaluates the intrinsics of all targets that are made of several shared operations.
func (m *Machine) genericIntrinsic(in *ir.Instr, op ssa.Operation) (result ssa.Value, covered bool) {
	if op.Name == "stacksave" {
		return op.Result.Filled(machine.Lane{Kind: machine.Frozen}), true
	}
	if len(op.Operands) == 0 {
		return result, false
	}
	x := op.Operands[0]
	switch name := op.Name; {
	case name == "objectsize", name == "is.constant": // the answer depends on how much has been optimised
		return op.Result.Filled(machine.Lane{Kind: machine.Frozen}), true
	case name == "test.start.loop.iterations":
		return structOf(op.Result, x, ssa.Int(1).Small(x.Unsigned().Sign())), true
	case name == "load.relative" && len(op.Operands) == 2:
		entry := m.apply("add", 0, x.Type, x, m.apply("sext", 0, x.Type, op.Operands[1]))
		return m.apply("add", 0, x.Type, x, m.apply("sext", 0, x.Type, m.Load(ssa.Int(32), entry.Lane()))), true
	case name == "experimental.memset.pattern" && len(op.Operands) >= 3:
		m.fill(x.Lane(), op.Operands[1], op.Operands[2].Lane())
		return result, true
	case name == "sincos":
		sin, covered := m.Apply(ssa.Operation{Name: "sin", Flags: op.Flags, Result: x.Type, Operands: op.Operands})
		return structOf(op.Result, sin, m.apply("cos", op.Flags, x.Type, x)), covered
	case name == "frexp" && len(in.Ty.Fields) == 2:
		fraction, exponent, covered := Frexp(x, m.typeOf(in.Ty.Fields[1]))
		return structOf(op.Result, fraction, exponent), covered
	case strings.HasPrefix(name, "vector.deinterleave") && len(in.Ty.Fields) > 0:
		parts := make([]ssa.Value, len(in.Ty.Fields))
		for n := range parts {
			parts[n] = m.typeOf(in.Ty.Fields[n]).Build(func(i int) ssa.Value { return x.Element(i*len(parts) + n) })
		}
		return structOf(op.Result, parts...), true
	}
	return result, false
}

func structOf(t ssa.Type, members ...ssa.Value) ssa.Value {
	return joined(t, len(members), func(i int) ssa.Value { return members[i] })
}

// Frexp splits a scalar into a fraction and a power of two. The exponent of an infinity or a NaN may be any.
func Frexp(x ssa.Value, exponentType ssa.Type) (fraction, exponent ssa.Value, covered bool) {
	format, covered := float.OfWidth(x.Type.Bits)
	if !covered || x.Type.Lanes > 1 || x.Type.BFloat {
		return fraction, exponent, false
	}
	lane := x.Lane()
	number, power := math.Frexp(format.Float64(lane.Bits))
	if math.IsNaN(number) || math.IsInf(number, 0) {
		lane = machine.Derive(lane.Bits, lane, machine.Lane{Kind: machine.Frozen})
	}
	fraction = x.Type.Filled(machine.Derive(format.FromFloat64(number), lane))
	return fraction, exponentType.Filled(machine.Derive(uint64(power), lane).Field(0, exponentType.Bits)), true
}

// fill stores a pattern so many times.
func (m *Machine) fill(address machine.Lane, pattern ssa.Value, count machine.Lane) {
	size := pattern.Type.Size() / 8
	if !m.Need(count, "the count of the pattern") {
		return
	}
	if count.Bits > uint64(mostBytes/max(size, 1)) {
		m.Stop(machine.Haltf(machine.OutOfSteps, "a pattern is stored %d times", count.Bits))
		return
	}
	m.Steps += int(count.Bits)
	for i := range int(count.Bits) {
		m.Store(pattern, beyond(address, i*size))
	}
}

// forget makes an object undefined, as both ends of its lifetime do.
func (m *Machine) forget(address machine.Lane) {
	if m.Host == nil || !address.Known() {
		return
	}
	if start, end, found := m.Host.Object(address.Bits); found && machine.OwnStack(start) {
		m.State.Memory.Forget(start, int(end-start))
	}
}
