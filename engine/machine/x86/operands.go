package x86

import (
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
)

// instr is an instruction that is being executed.
type instr struct {
	*run.Step
	*form
	enabled machine.Vector // the mask, once it has been read
}

// Sources are counted from the end, so that it makes no difference whether a merge source comes first.
const (
	last = 1 + iota
	secondLast
	thirdLast
)

func (in *instr) sourceOperand(n int) int {
	if n > len(in.sources) {
		return -1
	}
	return in.sources[len(in.sources)-n]
}

// source reads a register, an immediate or memory.
func (in *instr) source(n int, use machine.Use, width, lanes int) machine.Vector {
	switch i := in.sourceOperand(n); {
	case i != in.memory:
		return in.Read(i, machine.Shape{Use: use, Width: width, Lanes: lanes})
	case in.broadcast:
		return machine.Splat(width, lanes, in.Load(in.address(), width, 1).Lanes[0])
	}
	return in.Load(in.address(), width, lanes)
}

func (in *instr) scalar(n int, use machine.Use, width int) machine.Lane {
	return in.source(n, use, width, 1).Lanes[0].WithRole(machine.Active)
}

// pair reads the last two sources. For an operation that cancels equal operands, a register that is given twice reads as zero.
func (in *instr) pair(use machine.Use, width, lanes int, isZeroIdiom bool) (a, b machine.Vector) {
	i, j := in.sourceOperand(secondLast), in.sourceOperand(last)
	if isZeroIdiom && i != in.memory && j != in.memory && in.Operand(i).Same(in.Operand(j)) {
		a = machine.Splat(width, lanes, machine.Of(0))
		return a, a
	}
	return in.source(secondLast, use, width, lanes), in.source(last, use, width, lanes)
}

// address is that of the memory operand.
func (in *instr) address() machine.Lane { return in.addressWith(in.addend(2, machine.Index)) }

// addressWith is address for an index that the caller has read.
func (in *instr) addressWith(index machine.Lane) machine.Lane {
	bits := in.Machine.Target.PointerBits
	use := machine.Pointer
	if !in.Instr.Is(accessesMemory) {
		use = machine.Integer
	}
	sum := machine.Add(in.addend(0, use), machine.Mul(index, machine.Of(uint64(in.Imm(in.memory+1))), bits), bits)
	if in.Operand(in.memory+4).Reg != nil {
		sum = machine.Add(sum, in.threadPointer(), bits)
	}
	return machine.Add(sum, in.displacement(), bits)
}

// addend is the base or the index of an address.
func (in *instr) addend(offset int, use machine.Use) machine.Lane {
	i := in.memory + offset
	if op := in.Operand(i); op.Kind == mir.Reg && (op.Reg == nil || op.Reg.Name == "$rip") {
		return machine.Of(0)
	}
	return in.Scalar(i, use, in.Machine.Target.PointerBits)
}

func (in *instr) displacement() machine.Lane {
	i, bits := in.memory+3, in.Machine.Target.PointerBits
	value := in.Scalar(i, machine.Integer, bits)
	relocation, name, _ := in.Operand(i).Address()
	if strings.HasSuffix(relocation, "tpoff") {
		value = machine.Sub(value, in.threadPointer(), bits)
	}
	switch relocation {
	case "", "x86-tpoff", "x86-ntpoff":
		return value
	case "x86-gotpcrel", "x86-gottpoff":
		return in.Machine.State.Memory.OffsetTableEntry(name, machine.Scalar(bits, value))
	}
	return machine.Uncovered(in.Instr.Opcode + " with a relocation")
}

// threadPointer is the base of $fs and $gs. The first word there points to itself.
func (in *instr) threadPointer() machine.Lane {
	base := in.Machine.State.Memory.Global("thread")
	in.Machine.State.Memory.Preset(base, machine.Values(in.Machine.Target.PointerBits, base))
	return machine.Of(base)
}

// put writes the result of a general instruction: to its first result, or if it has none to memory.
func (in *instr) put(lane machine.Lane, width int) {
	if in.Instr.Desc.Results == 0 {
		in.Store(in.address(), machine.Scalar(width, lane))
		return
	}
	in.putResult(0, lane, width)
}

func (in *instr) putResult(i int, lane machine.Lane, width int) {
	in.Write(i, machine.Integer, machine.Scalar(width, lane))
	if width == 32 {
		in.ClearAbove(i)
	}
}

// register is the name of the accumulator or the data register, given as "a" or "d", at a width.
func register(letter string, width int) string {
	switch width {
	case 8:
		return "$" + letter + "l"
	case 16:
		return "$" + letter + "x"
	case 32:
		return "$e" + letter + "x"
	}
	return "$r" + letter + "x"
}

func (in *instr) get(name string, use machine.Use, width int) machine.Lane {
	return in.Get(name, machine.Shape{Use: use, Width: width, Lanes: 1}).Lanes[0]
}

// set writes the accumulator or the data register.
func (in *instr) set(letter string, lane machine.Lane, width int) {
	if width == 32 {
		lane, width = lane.ZeroExtend(32, 64), 64
	}
	in.Set(register(letter, width), machine.Integer, machine.Scalar(width, lane))
}
