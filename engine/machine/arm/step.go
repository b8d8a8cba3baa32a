package arm

import (
	"slices"
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

// step is one execution of an instruction.
type step struct {
	*run.Step
	opcode
	predicate
	status
}

var (
	zero      = machine.Of(0)
	one       = machine.Of(1)
	undefined = machine.Lane{Kind: machine.Undefined}
)

func execute(s *run.Step) bool {
	x := &step{Step: s, opcode: lookUp(s.Instr.Opcode)}
	if !x.conditionPasses() {
		x.skip()
		return true
	}
	if facts := s.Instr.Desc.MVE; facts != nil && facts.Predicate >= 0 {
		x.readPredicate(facts.Predicate)
		defer x.advanceBlock()
	}
	if x.run == nil {
		return false
	}
	x.run(x)
	x.writeStatus()
	x.describeLanes()
	return true
}

// conditionPasses goes by the instruction's own condition, which is the one that its IT block gives it.
func (x *step) conditionPasses() bool {
	i := slices.IndexFunc(x.Instr.Desc.Operands, func(op target.Operand) bool { return op.Condition })
	if i < 0 || x.Operand(i).IsImm(always) || x.Machine.Surveying {
		return true
	}
	passes := holds(x.Imm(i), x.flags())
	return x.Need(passes, "the condition") && passes.Bits != 0
}

// skip gives each virtual result the value that it is tied to.
func (x *step) skip() {
	for i, result := range x.Instr.Results() {
		from := x.tiedTo(i)
		if from < 0 && i == 0 {
			from = slices.IndexFunc(x.Instr.Operands, func(op mir.Operand) bool { return strings.Contains(op.Text, "tied-def 0") })
		}
		if result.Reg.Virtual() && from >= 0 {
			x.Write(i, machine.Raw, x.ReadRaw(from))
		}
	}
}

// tiedTo is the operand that shares a result's register, or -1.
func (x *step) tiedTo(result int) int {
	return slices.IndexFunc(x.Instr.Desc.Operands, func(op target.Operand) bool { return op.TiedTo == result })
}

// source is the index of the nth operand after the results.
func (x *step) source(n int) int { return x.Instr.Desc.Results + n }

// sources counts the operands between the results and the condition or predicate.
func (x *step) sources() int {
	desc := x.Instr.Desc
	end := slices.IndexFunc(desc.Operands, func(op target.Operand) bool { return op.Condition })
	switch {
	case desc.MVE != nil && desc.MVE.Predicate >= 0:
		end = desc.MVE.Predicate
	case end < 0:
		end = len(desc.Operands)
	}
	return end - desc.Results
}

// immediate is the nth source, which is an immediate.
func (x *step) immediate(n int) int { return int(x.Imm(x.source(n))) }

// within is immediate for one that must lie in a range.
func (x *step) within(n, least, most int) int {
	value := x.immediate(n)
	if value < least || value > most {
		x.Decline()
		return least
	}
	return value
}

// scalar reads the low bits of the nth source.
func (x *step) scalar(n int, use machine.Use, width int) machine.Lane {
	return x.Read(x.source(n), machine.Shape{Use: use, Width: width, Lanes: 1}).Field(0, width).WithRole(machine.Active)
}

// word reads the nth source as an integer.
func (x *step) word(n int) machine.Lane { return x.scalar(n, machine.Integer, wordBits) }

// pair reads two sources as the low and the high half of 64 bits.
func (x *step) pair(n int) machine.Lane { return join(wordBits, x.word(n), x.word(n+1)) }

func (x *step) setWord(result int, use machine.Use, value machine.Lane) {
	x.Write(result, use, machine.Scalar(wordBits, value.Field(0, wordBits).WithRole(machine.Active)))
}

// setResult writes the first result, or with a width of 64 the first two.
func (x *step) setResult(value machine.Lane, width int) {
	for i := range width / wordBits {
		x.setWord(i, machine.Integer, value.Field(i*wordBits, wordBits))
	}
}

// join makes one lane of several, the first lowest.
func join(width int, parts ...machine.Lane) machine.Lane {
	return machine.Vector{Width: width, Lanes: parts}.Field(0, width*len(parts)).WithRole(machine.Active)
}

func extend(a machine.Lane, from, to int, signed bool) machine.Lane {
	if signed {
		return a.SignExtend(from, to)
	}
	return a.ZeroExtend(from, to)
}

// plus adds a constant to a word.
func plus(a machine.Lane, n int) machine.Lane {
	return machine.Derive(uint64(uint32(a.Bits)+uint32(n)), a)
}

// copyOperand moves the last source to the result as it is.
func copyOperand(x *step) { x.Write(0, machine.Raw, x.ReadRaw(x.source(x.sources()-1))) }

func nothing(*step) {}
