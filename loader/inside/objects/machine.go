package objects

import (
	"fmt"
	"strings"

	"foldstep/engine/inside"
)

// The offsets of fields, which are the same from LLVM 19 to 23.
const (
	instrParent       = 24 // in a MachineInstr
	instrLocation     = 56
	blockSource       = 16 // in a MachineBasicBlock
	blockNumber       = 24
	blockParent       = 32
	functionSubtarget = 16  // in a MachineFunction, which starts with its llvm::Function
	intervalRegister  = 112 // in a LiveInterval
)

// BeginMachine tells the reader of the function's MachineFunction, if that is what the address holds.
func (r *Reader) BeginMachine(address uint64) {
	if r.process.Word(address) == r.function {
		r.machineFunction = address
	}
}

func (r *Reader) isMachineBlock(address uint64) bool {
	return r.function != 0 && r.process.Word(r.process.Word(address+blockParent)) == r.function
}

func (r *Reader) machineBlock(address uint64) inside.Value {
	if !r.isMachineBlock(address) {
		return inside.Value{}
	}
	return inside.Value{Kind: inside.Block, Text: fmt.Sprintf("%%bb.%d", int32(r.uint32At(address+blockNumber)))}
}

// BlockTitle is a MachineBasicBlock's number, and the name of the IR block that it is from: "%bb.2 for.body".
func (r *Reader) BlockTitle(block uint64) string {
	title := r.machineBlock(block).Text
	if source := r.process.Word(block + blockSource); r.isValue(source) {
		title += " " + r.Name(source)
	}
	return oneLine(title)
}

func (r *Reader) isMachineInstr(address uint64) bool {
	return r.isMachineBlock(r.process.Word(address + instrParent))
}

func (r *Reader) machineInstr(address uint64) inside.Value {
	if !r.isMachineInstr(address) {
		return inside.Value{}
	}
	return r.remembered(address, func() inside.Value {
		const standalone, skipOperands, skipLocation, newLine, instrInfo = 0, 0, 1, 0, 0
		text := r.printed(printInstruction, address, r.slotTracker(), standalone, skipOperands, skipLocation, newLine, instrInfo)
		for _, tail := range []string{" :: ", ", implicit", ", debug-instr-number"} {
			text, _, _ = strings.Cut(text, tail)
		}
		value := definedBy(oneLine(operandFlags.Replace(text)))
		if value.Definition != "" {
			value.Text, _, _ = strings.Cut(value.Text, ":") // the register's class
		}
		value.Origin = r.originOf(r.process.Word(address + instrLocation))
		return value
	})
}

var operandFlags = strings.NewReplacer("killed ", "", "renamable ", "", "dead ", "", "early-clobber ", "", "nofpexcept ", "")

const virtualRegister = 1 << 31

func (r *Reader) register(number uint32) inside.Value {
	const mostPhysical = 1 << 16
	switch {
	case number&virtualRegister != 0:
		return inside.Value{Kind: inside.Register, Text: fmt.Sprintf("%%%d", number&^virtualRegister)}
	case number == 0 || number >= mostPhysical || r.machineFunction == 0:
		return inside.Value{}
	}
	return r.remembered(uint64(number), func() inside.Value { return r.physicalRegister(number) })
}

// physicalRegister has LLVM print a MachineOperand that is made for the purpose.
func (r *Reader) physicalRegister(number uint32) inside.Value {
	subtarget := r.process.Word(r.machineFunction + functionSubtarget)
	getRegisterInfo := r.VirtualFunction(subtarget, "getRegisterInfo")
	if getRegisterInfo == 0 {
		return inside.Value{}
	}
	registerInfo, err := r.process.Call(getRegisterInfo, subtarget)
	if err != nil {
		return inside.Value{}
	}
	operand := r.scratch + scratchArgument
	r.process.WriteWords(operand, uint64(number)<<32, 0, 0, 0)
	name := r.printed(printRegister, operand, registerInfo, 0)
	if name == "" {
		return inside.Value{}
	}
	return inside.Value{Kind: inside.Register, Text: oneLine(name)}
}

func (r *Reader) liveInterval(address uint64) inside.Value {
	const mostVirtual = 1 << 24
	if number := r.uint32At(address + intervalRegister); number-virtualRegister < mostVirtual {
		return r.register(number)
	}
	return inside.Value{}
}
