package intrinsic

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"foldstep/engine/machine"
	"foldstep/engine/machine/arm"
	"foldstep/engine/machine/integer"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

var armMachine = sync.OnceValue(arm.New)

// mveMaskBits is the size of MVE's predicate, which has a bit for each byte of a vector.
const mveMaskBits = mir.VectorBits / 8

// runARM takes a name such as mve.add.predicated or qadd.
func (c Call) runARM(name string) ([]ssa.Value, bool) {
	name, predicated := strings.CutSuffix(name, ".predicated")
	if results, covered := c.runMVEDirectly(name); covered {
		return results, true
	}
	form, listed := armForms()[name]
	// A predicated vidup has its inactive lanes first, unlike all others.
	if !listed || len(c.Operands) < form.operandCount() || predicated && strings.HasSuffix(name, "dup") {
		return nil, false
	}
	opcode := c.table().Opcode(c.opcodeName(form.opcode))
	if opcode == nil {
		return nil, false
	}
	arguments := c.armSources(form, opcode)
	switch {
	case opcode.MVE != nil && opcode.MVE.Predicate >= 0:
		arguments = append(arguments, c.vectorPredicate(opcode.MVE, predicated)...)
	case opcode.MVE == nil:
		arguments = append(arguments, immediate(mir.CondAL), noRegister)
	}
	registers, covered := c.execute(armMachine(), opcode, arguments...)
	switch {
	case covered && form.reversedResults:
		slices.Reverse(registers)
	case covered && len(c.Results) == 1 && len(registers) == 2: // an i64 comes in two halves
		registers = []machine.Vector{machine.Concat(registers...)}
	}
	return c.finish(registers, covered)
}

func (c Call) armSources(form armForm, opcode *target.Opcode) (arguments []argument) {
	for n, i := range form.sources {
		if slot := opcode.Results + n; slot < len(opcode.Operands) && opcode.Operands[slot].Class == nil {
			arguments = append(arguments, immediate(int(c.Operands[i].Signed().Int64())))
		} else {
			arguments = append(arguments, register(c.Operands[i]))
		}
	}
	return arguments
}

// vectorPredicate gives the operands that end an MVE instruction. In the call, the source of the inactive lanes follows the mask.
func (c Call) vectorPredicate(desc *target.MVE, predicated bool) []argument {
	arguments := []argument{immediate(mir.VPTNone), noRegister, noRegister}
	inactive := noRegister
	if at := slices.IndexFunc(c.Operands, func(v ssa.Value) bool { return v.Type.Bits == 1 && v.Type.Lanes > 1 }); predicated && at >= 0 {
		arguments[0] = immediate(mir.VPTThen)
		arguments[1] = argument{value: byteMask(c.Operands[at].Vector)}
		if at+1 < len(c.Operands) {
			inactive = register(c.Operands[at+1])
		}
	}
	if desc.Merging {
		arguments = append(arguments, inactive)
	}
	return arguments
}

// byteMask repeats each lane of a mask for each of the bytes that it stands for.
func byteMask(lanes machine.Vector) machine.Vector {
	return machine.Build(1, mveMaskBits, func(i int) machine.Lane { return lanes.Lane(i * len(lanes.Lanes) / mveMaskBits) })
}

// runMVEDirectly covers the intrinsics that are not one instruction, or whose values do not fit its registers as they are.
func (c Call) runMVEDirectly(name string) ([]ssa.Value, bool) {
	if len(c.Operands) == 0 {
		return nil, false
	}
	first := c.Operands[0]
	switch {
	case name == "mve.vst2q", name == "mve.vst4q":
		return nil, c.storeInterleaved()
	case len(c.Results) == 0:
		return nil, false
	case strings.HasPrefix(name, "mve.vctp"):
		mask := machine.Build(1, c.Results[0].Lanes, func(i int) machine.Lane {
			return machine.Apply(integer.LtU, machine.Of(uint64(i)), first.Lane(), 32)
		})
		return c.finish([]machine.Vector{mask}, true)
	case name == "mve.pred.v2i":
		return c.finish([]machine.Vector{machine.Concat(byteMask(first.Vector), machine.Values(mveMaskBits, 0))}, true)
	case name == "mve.pred.i2v":
		return c.finish([]machine.Vector{laneMask(first.Vector, c.Results[0].Lanes)}, true)
	case name == "mve.vreinterpretq":
		return c.finish([]machine.Vector{first.Vector}, true)
	case name == "mve.vld2q", name == "mve.vld4q":
		return c.loadInterleaved(), true
	}
	return nil, false
}

// laneMask is the inverse of byteMask. IR cannot express a lane of which only some bytes are active, so that is unknown.
func laneMask(bits machine.Vector, lanes int) machine.Vector {
	bytes := max(1, mveMaskBits/lanes)
	return machine.Build(1, lanes, func(i int) machine.Lane {
		field := bits.Field(i*bytes, bytes)
		if field.Known() && field.Bits != 0 && field.Bits != integer.Ones(bytes) {
			return machine.Uncovered("a predicate that splits a lane")
		}
		return field.Field(0, 1)
	})
}

func (c Call) loadInterleaved() (results []ssa.Value) {
	t, count := c.Results[0], len(c.Results)
	all := c.Core.Load(t.Of(t.Lanes*count), c.Operands[0].Lane())
	for n := range count {
		results = append(results, t.Build(func(i int) ssa.Value { return all.Element(i*count + n) }))
	}
	return results
}

// storeInterleaved runs one stage of an interleaving store. The operands are the address, the vectors and the stage.
func (c Call) storeInterleaved() (covered bool) {
	last := len(c.Operands) - 1
	if last < 2 {
		return false
	}
	var vectors []machine.Vector
	for _, operand := range c.Operands[1:last] {
		vectors = append(vectors, operand.Vector)
	}
	opcode := c.table().Opcode(fmt.Sprintf("MVE_VST%d%d_%d", len(vectors), c.integer(last), vectors[0].Width))
	_, covered = c.execute(armMachine(), opcode, argument{value: machine.Concat(vectors...)}, register(c.Operands[0]))
	return covered
}
