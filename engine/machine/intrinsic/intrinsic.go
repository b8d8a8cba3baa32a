// Package intrinsic runs a target's own intrinsics, such as llvm.riscv.vadd, for the interpreter of IR.
//
// Nearly all of them are defined as one instruction. So a call is matched with that instruction,
// which the target's machine then runs, and there is only one statement of what it does.
package intrinsic

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// Call is one execution of an intrinsic.
type Call struct {
	Instr    *ir.Instr
	Function *ir.Function
	Operands []ssa.Value
	Results  []ssa.Type // one for each member of a struct, and none for void
	Core     *ssa.Core
}

// Run gives the results of a call, and reports whether the intrinsic is covered. It may stop the core.
func Run(c Call) (results []ssa.Value, covered bool) {
	family, name, _ := strings.Cut(c.Instr.Intrinsic(), ".")
	if target.Arch(family) != c.Core.Arch || c.Core.Arch == target.Other {
		return nil, false
	}
	if slices.ContainsFunc(c.Operands, func(v ssa.Value) bool { return !fitsLanes(v.Type) }) ||
		slices.ContainsFunc(c.Results, func(t ssa.Type) bool { return !fitsLanes(t) }) {
		return nil, false
	}
	switch c.Core.Arch {
	case target.RISCV:
		return c.runRISCV(name)
	case target.ARM:
		return c.runARM(name)
	}
	return c.runX86(name)
}

// fitsLanes reports whether a register can hold the elements of a type.
func fitsLanes(t ssa.Type) bool {
	return t.Lanes > 0 && slices.Contains([]int{1, 8, 16, 32, 64}, t.Bits)
}

func (c Call) table() *target.Table { return target.For(c.Core.Arch) }

// typeOf is the IR type of an operand.
func (c Call) typeOf(operand int) *ir.Type { return c.Instr.Operand(operand).Type() }

// integer is the value of an operand that IR requires to be a constant.
func (c Call) integer(operand int) int { return int(c.Operands[operand].Lane().Bits) }

// An argument fills one operand of an instruction: with a value, with an immediate or, if it has neither, with $noreg.
type argument struct {
	value       machine.Vector
	immediate   int64
	isImmediate bool
}

var noRegister argument

func immediate(n int) argument { return argument{immediate: int64(n), isImmediate: true} }

func register(v ssa.Value) argument { return argument{value: v.Vector} }

// execute runs one instruction, and returns what it leaves in its results.
// The arguments fill its explicit operands after the results.
func (c Call) execute(t *run.Target, opcode *target.Opcode, arguments ...argument) (results []machine.Vector, covered bool) {
	if opcode == nil || opcode.Results+len(arguments) != len(opcode.Operands) {
		return nil, false
	}
	f := mir.NewFunction(c.Function.Name, c.Function.Subtarget, 0)
	state := &machine.State{Regs: map[string]machine.Vector{}, Memory: c.Core.State.Memory, Sticky: map[string]machine.Lane{}}
	operands := make([]mir.Operand, len(opcode.Operands))
	for i, slot := range opcode.Operands {
		r := f.Register("%" + strconv.Itoa(i))
		if slot.Class != nil {
			r.Class = slot.Class.Name
		}
		if i < opcode.Results {
			operands[i] = mir.Use(r, mir.Def)
			continue
		}
		switch arg := arguments[i-opcode.Results]; {
		case arg.isImmediate:
			operands[i] = mir.Imm(arg.immediate)
		case arg.value.Size() == 0:
			operands[i] = mir.Use(nil, 0)
		default:
			operands[i] = mir.Use(r, 0)
			state.Regs[r.Name] = padded(arg.value, t.ClassBits(r.Class))
		}
	}
	in := f.New(opcode.Name, operands...)
	in.Origin = c.Instr.Origin
	in.Source.Number = c.Instr.Number
	block := &mir.Block{}
	f.AddBlock(block)
	f.Generated = c.Function.Generated
	block.Append(in)

	m := run.New(t, f, state, nil)
	m.Concrete = c.Core.Mode == ssa.Concrete
	step := m.Execute(in)
	if !step.Covered {
		return nil, false
	}
	c.report(step)
	for _, result := range operands[:opcode.Results] {
		results = append(results, state.Regs[result.Reg.Name])
	}
	return results, true
}

// padded fills a value up to the size of its register with undefined bits.
func padded(v machine.Vector, bits int) machine.Vector {
	if v.Size() >= bits {
		return v
	}
	return v.View(0, v.Width, bits/v.Width)
}

// report tells the core what an instruction did besides computing its results.
func (c Call) report(step *run.Step) {
	c.Core.Stop(step.Halt)
	if l := step.Layout; l.VL < l.Lanes || l.Mask.Width != 0 {
		c.Core.Layout = ssa.Layout{Lanes: l.Lanes, VL: l.VL, Mask: l.Mask}
	}
	if c.Core.OnAccess == nil {
		return
	}
	for _, access := range step.Accesses {
		c.Core.OnAccess(ssa.Int(8).Of(access.Size), access.Address, access.Write)
	}
}

// finish gives an instruction's results the types of the call's.
func (c Call) finish(registers []machine.Vector, covered bool) ([]ssa.Value, bool) {
	if !covered || len(registers) < len(c.Results) {
		return nil, false
	}
	results := make([]ssa.Value, len(c.Results))
	for i, t := range c.Results {
		results[i] = t.Hold(registers[i])
	}
	return results, true
}

// opcodesStartingWith lists the opcodes of a target whose names have a prefix.
func opcodesStartingWith(table *target.Table, prefix string) (opcodes []*target.Opcode) {
	for name := range table.OpcodesWithPrefix(prefix) {
		opcodes = append(opcodes, table.Opcode(name))
	}
	return opcodes
}

// matches remembers the opcode for each intrinsic, with its types, since finding it takes a search.
var matches sync.Map // matchKey to *target.Opcode

type matchKey struct {
	callee string
	vscale int
}

func (c Call) memoized(match func() *target.Opcode) *target.Opcode {
	// Text may leave the types out of a name, so they are part of the key.
	signature := c.Instr.CalleeName() + c.Instr.Ty.String()
	for i := range c.Operands {
		signature += c.typeOf(i).String()
	}
	key := matchKey{signature, c.Core.VScale}
	opcode, found := matches.Load(key)
	if !found {
		opcode, _ = matches.LoadOrStore(key, match())
	}
	return opcode.(*target.Opcode)
}
