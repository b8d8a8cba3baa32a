package objects

import (
	"strings"

	"foldstep/engine/inside"
)

// contextOf follows a Value to its Type, and that to its LLVMContext.
func (r *Reader) contextOf(value uint64) uint64 {
	const valueType = 8
	return r.process.Word(r.process.Word(value + valueType))
}

func (r *Reader) isValue(address uint64) bool {
	return r.context != 0 && r.contextOf(address) == r.context
}

// Name is the name of an llvm::Value, such as a function.
func (r *Reader) Name(value uint64) string {
	length := r.scratch + scratchResult
	name := r.call(valueName, value, length)
	return r.text(name, r.process.Word(length))
}

// NumberValues fixes the numbers of unnamed values as they are now, so that they stay those of the last listing.
func (r *Reader) NumberValues() {
	r.slotTracker()
	r.call(localSlot, r.scratch+scratchSlots, r.call(firstBlockOf, r.function))
}

// slotTracker saves LLVM from numbering the whole module for each thing that it prints.
func (r *Reader) slotTracker() uint64 {
	slots := r.scratch + scratchSlots
	if !r.slots {
		r.call(newSlots, slots, r.call(moduleOf, r.function), 0)
		r.call(numberFunction, slots, r.function)
		r.slots = true
	}
	return slots
}

// A valueKey tells an object from one that had its address before.
type valueKey struct{ address, firstWord, secondWord uint64 }

func (r *Reader) remembered(address uint64, read func() inside.Value) inside.Value {
	key := valueKey{address, r.process.Word(address), r.process.Word(address + 8)}
	value, known := r.values[key]
	if !known {
		value = read()
		r.values[key] = value
	}
	return value
}

// value reads an llvm::Value.
func (r *Reader) value(address uint64) inside.Value {
	if !r.isValue(address) {
		return inside.Value{}
	}
	return r.remembered(address, func() inside.Value {
		if r.call(isInstruction, address) == 0 {
			return inside.Value{Kind: inside.Instruction, Text: r.operand(address)}
		}
		text, _, _ := strings.Cut(r.printed(printValue, address, r.slotTracker(), 0), ", !")
		value := definedBy(strings.ReplaceAll(oneLine(text), "<badref>", "%new"))
		value.Origin = r.originOf(r.call(instructionPlace, address))
		return value
	})
}

func (r *Reader) operand(value uint64) string {
	return oneLine(r.printed(printOperand, value, 0, r.slotTracker()))
}

// definedBy splits an instruction's text into the value that it defines and the rest. One that defines none is its own name.
func definedBy(text string) inside.Value {
	name, definition, defines := strings.Cut(text, " = ")
	if !defines {
		return inside.Value{Kind: inside.Instruction, Text: text}
	}
	return inside.Value{Kind: inside.Instruction, Text: name, Definition: definition}
}

func (r *Reader) block(address uint64) inside.Value {
	if !r.isValue(address) {
		return inside.Value{}
	}
	return r.remembered(address, func() inside.Value { return inside.Value{Kind: inside.Block, Text: r.operand(address)} })
}

func (r *Reader) irType(address uint64) inside.Value {
	if r.context == 0 || r.process.Word(address) != r.context {
		return inside.Value{}
	}
	return r.remembered(address, func() inside.Value {
		return inside.Value{Kind: inside.Type, Text: oneLine(r.printed(printType, address, 0, 1))}
	})
}

func (r *Reader) irOpcode(number uint32) inside.Value {
	const longest = 16
	name, _, _ := strings.Cut(r.text(r.call(opcodeName, uint64(number)), longest), "\x00")
	if name == "" || strings.HasPrefix(name, "<") {
		return inside.Value{}
	}
	return inside.Value{Kind: inside.Opcode, Text: oneLine(name)}
}

// loopBlocks lists the blocks of a Loop or a MachineLoop, the header first.
func (r *Reader) loopBlocks(loop uint64) (blocks []uint64) {
	const vector, mostBlocks = 32, 1 << 12
	first, end := r.process.Word(loop+vector), r.process.Word(loop+vector+8)
	if end-first > 8*mostBlocks {
		return nil
	}
	for at := first; at < end; at += 8 {
		blocks = append(blocks, r.process.Word(at))
	}
	return blocks
}

// FunctionOfLoop is the llvm::Function that a Loop is in.
func (r *Reader) FunctionOfLoop(loop uint64) uint64 {
	blocks := r.loopBlocks(loop)
	if len(blocks) == 0 {
		return 0
	}
	return r.call(functionOfBlock, blocks[0])
}

func (r *Reader) loop(address uint64, readBlock func(uint64) inside.Value) inside.Value {
	loop := inside.Value{Kind: inside.Loop}
	for _, block := range r.loopBlocks(address) {
		part := readBlock(block)
		if part.Kind == "" {
			return inside.Value{}
		}
		loop.Parts = append(loop.Parts, part)
	}
	if len(loop.Parts) == 0 {
		return inside.Value{}
	}
	loop.Text = "loop " + loop.Parts[0].Text
	return loop
}
