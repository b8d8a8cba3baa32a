package x86

import (
	"strconv"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

const accessesMemory = target.MayLoad | target.MayStore

// sized holds general instructions whose mnemonic ends in their width.
type sized map[string]func(in *instr, width int)

func (ops sized) table() table {
	t := table{}
	for name, op := range ops {
		for _, width := range []int{8, 16, 32, 64} {
			t[name+strconv.Itoa(width)] = func(in *instr) { op(in, width) }
		}
	}
	return t
}

func moves() table {
	return mergeTables(sized{
		"MOV":   func(in *instr, width int) { in.put(in.scalar(last, machine.Integer, width), width) },
		"MOVZX": extendOp(machine.Lane.ZeroExtend), "MOVSX": extendOp(machine.Lane.SignExtend),
		"MOVBE": swapBytes, "BSWAP": swapBytes,
		"LEA": loadAddress, "LEA64_": func(in *instr, _ int) { loadAddress(in, 32) },
		"CMOV": func(in *instr, width int) {
			kept := in.scalar(thirdLast, machine.Integer, width)
			moved := in.scalar(secondLast, machine.Integer, width)
			in.put(machine.Select(in.condition(in.sourceOperand(last)), moved, kept, width), width)
		},
	}.table(), table{
		"MOV32r0": smallConstant(0), "MOV32r1": smallConstant(1), "MOV32r_1": smallConstant(integer.Ones(32)),
		"MOV32ri64": func(in *instr) { in.put(in.scalar(last, machine.Integer, 32), 64) },
		"SETCC":     func(in *instr) { in.put(in.condition(in.sourceOperand(last)).ZeroExtend(1, 8), 8) },
		"SETB_C32r": broadcastCarry(32), "SETB_C64r": broadcastCarry(64),
		"CWD": extendIntoDataRegister(16), "CDQ": extendIntoDataRegister(32), "CQO": extendIntoDataRegister(64),
		"CBW": widenAccumulator(8), "CWDE": widenAccumulator(16), "CDQE": widenAccumulator(32),
		"PUSH32": push, "PUSH64": push, "PUSH32i": push, "PUSH32i8": push, "PUSH64i8": push, "PUSH64i32": push,
		"POP32r": pop, "POP64r": pop,
	})
}

// smallConstant is a pseudo that becomes an XOR, and so clobbers the flags.
func smallConstant(bits uint64) func(*instr) {
	return func(in *instr) {
		in.put(machine.Of(bits), 32)
		in.setFlags(allFlags(undefined))
	}
}

func extendOp(by func(machine.Lane, int, int) machine.Lane) func(*instr, int) {
	return func(in *instr, width int) {
		from, _ := strconv.Atoi(in.suffix)
		from = min(from, width)
		in.put(by(in.scalar(last, machine.Integer, from), from, width), width)
	}
}

func swapBytes(in *instr, width int) {
	bytes := machine.Scalar(width, in.scalar(last, machine.Integer, width)).As(8)
	in.put(machine.Build(8, width/8, func(i int) machine.Lane { return bytes.Lanes[width/8-1-i] }).Field(0, width), width)
}

func loadAddress(in *instr, width int) {
	in.put(in.addressWith(in.addend(2, machine.Integer)).Field(0, width), width)
}

func broadcastCarry(width int) func(*instr) {
	return func(in *instr) {
		in.put(in.flag(carry).SignExtend(1, width), width)
		in.setFlags(allFlags(undefined))
	}
}

func extendIntoDataRegister(width int) func(*instr) {
	return func(in *instr) {
		in.set("d", topBit(in.get(register("a", width), machine.Integer, width), width).SignExtend(1, width), width)
	}
}

func widenAccumulator(width int) func(*instr) {
	return func(in *instr) {
		in.set("a", in.get(register("a", width), machine.Integer, width).SignExtend(width, 2*width), 2*width)
	}
}

// moveStack moves the stack pointer by some words, and returns it as it was and is.
func (in *instr) moveStack(words int) (was, is machine.Lane) {
	bits := in.Machine.Target.PointerBits
	was = in.get(stackPointer, machine.Pointer, bits)
	is = machine.Add(was, machine.Of(uint64(words*bits/8)&integer.Ones(bits)), bits)
	in.Set(stackPointer, machine.Pointer, machine.Scalar(64, is))
	return was, is
}

func push(in *instr) {
	value := in.source(last, machine.Raw, in.Machine.Target.PointerBits, 1)
	_, top := in.moveStack(-1)
	in.Store(top, value)
}

func pop(in *instr) {
	top, _ := in.moveStack(+1)
	bits := in.Machine.Target.PointerBits
	in.put(in.Load(top, bits, 1).Lanes[0], bits)
}

func control() table {
	t := table{}
	for _, size := range []string{"1", "2", "4"} {
		t["JMP_"+size] = func(in *instr) { in.Jump(0) }
		t["JCC_"+size] = func(in *instr) { in.JumpIf(in.condition(1), 0) }
	}
	for _, name := range []string{"CALL32m", "CALL64m", "TCRETURNmi", "TCRETURNmi64", "TAILJMPm", "TAILJMPm64"} {
		t[name] = callThroughMemory
	}
	for _, name := range []string{"NOOP", "ENDBR32", "ENDBR64", "LFENCE", "MFENCE", "SFENCE", "PAUSE", "PREFETCHT0", "PREFETCHNTA"} {
		t[name] = func(*instr) {}
	}
	for _, name := range []string{"JMP32", "JMP64"} {
		t[name] = func(in *instr) { in.JumpThroughTable(in.scalar(last, machine.Integer, in.Machine.Target.PointerBits)) }
	}
	t["TRAP"] = func(in *instr) { in.Stop(machine.Haltf(machine.UndefinedBehaviour, "it traps")) }
	return t
}

func callThroughMemory(in *instr) {
	if symbol := in.Operand(in.memory + 3); symbol.Kind == mir.Symbol {
		if relocation, name, _ := symbol.Address(); relocation == "x86-gotpcrel" {
			in.CallTo(name)
			return
		}
	}
	callee := in.Load(in.address(), in.Machine.Target.PointerBits, 1).Lanes[0]
	in.CallAt(callee)
}
