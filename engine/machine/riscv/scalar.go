package riscv

import (
	"strconv"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/mir"
)

// scalarBinaryOps holds the operations on two XLEN-wide operands. Those with an immediate have their own names.
func scalarBinaryOps() map[string]machine.Op {
	ops := sharedOps()
	ops["SLT"] = machine.Lift(integer.LtS)
	ops["SLTU"] = machine.Lift(integer.LtU)
	ops["ORN"] = withSecondInverted(machine.Or)
	ops["XNOR"] = machine.Inverted(machine.Xor)
	ops["BSET"] = onBit(machine.Or)
	ops["BINV"] = onBit(machine.Xor)
	ops["BCLR"] = onBit(ops["ANDN"])
	ops["BEXT"] = func(a, b machine.Lane, width int) machine.Lane { return unsigned(srl(a, b, width), 1, width) }
	ops["CZERO_EQZ"] = zeroIf(integer.Eq)
	ops["CZERO_NEZ"] = zeroIf(integer.Ne)
	ops["PACK"] = func(a, b machine.Lane, width int) machine.Lane { return pack(a, b, width/2, width) }
	ops["PACKH"] = func(a, b machine.Lane, width int) machine.Lane { return pack(a, b, 8, width) }
	ops["ADD_UW"] = onLowWord(add)
	ops["SLLI_UW"] = onLowWord(sll)
	for n := 1; n <= 3; n++ {
		name := "SH" + strconv.Itoa(n) + "ADD"
		ops[name] = func(a, b machine.Lane, width int) machine.Lane {
			return add(sll(a, machine.Of(uint64(n)), width), b, width)
		}
		ops[name+"_UW"] = onLowWord(ops[name])
	}
	for _, name := range []string{"ADD", "SLL", "SRL", "SRA", "ROR", "MUL", "SUB", "DIV", "DIVU", "REM", "REMU", "ROL", "PACK"} {
		ops[name+"W"] = onWords(ops[name])
	}
	for _, name := range []string{"ADD", "SLL", "SRL", "SRA", "ROR"} {
		ops[name+"I"] = ops[name]
		ops[name+"IW"] = ops[name+"W"]
	}
	for _, name := range []string{"AND", "OR", "XOR", "SLT", "BSET", "BINV", "BCLR", "BEXT"} {
		ops[name+"I"] = ops[name]
	}
	ops["SLTIU"] = ops["SLTU"]
	return ops
}

// pack puts the low bits of b above those of a.
func pack(a, b machine.Lane, bits, width int) machine.Lane {
	return machine.Concat(machine.Scalar(bits, a.Field(0, bits)), machine.Scalar(bits, b.Field(0, bits))).Field(0,
		2*bits).ZeroExtend(2*bits, width)
}

func onBit(op machine.Op) machine.Op {
	return func(a, b machine.Lane, width int) machine.Lane { return op(a, sll(machine.Of(1), b, width), width) }
}

func onLowWord(op machine.Op) machine.Op {
	return func(a, b machine.Lane, width int) machine.Lane { return op(unsigned(a, 32, width), b, width) }
}

func onWords(op machine.Op) machine.Op {
	return func(a, b machine.Lane, width int) machine.Lane {
		return signed(op(a.Field(0, 32), b.Field(0, 32), 32), 32, width)
	}
}

func zeroIf(test integer.Op) machine.Op {
	return func(a, b machine.Lane, width int) machine.Lane {
		return machine.Select(machine.Apply(test, b, machine.Of(0), width), machine.Of(0), a, width)
	}
}

func arithmetic() scalarTable {
	t := scalarTable{
		"LUI":         upperImmediate,
		"SEXT_B":      extend(signed, 8),
		"SEXT_H":      extend(signed, 16),
		"ZEXT_H_RV32": extend(unsigned, 16),
		"ZEXT_H_RV64": extend(unsigned, 16),
		"REV8_RV32":   unary(integer.ReverseBytes, 32),
		"REV8_RV64":   unary(integer.ReverseBytes, 64),
		"ORC_B":       unary(combineBytes, 64),
		"PseudoAddTPRel": func(in instr) {
			in.setX(machine.Pointer, add(in.x(1, machine.Integer), in.x(2, machine.Control), in.XLEN), in.XLEN)
		},
	}
	t["AUIPC"] = pcRelative
	for _, name := range []string{"PseudoMovImm", "PseudoMovAddr", "PseudoLLA", "PseudoLGA"} {
		t[name] = func(in instr) { in.setX(machine.Integer, in.Scalar(1, machine.Integer, in.XLEN), in.XLEN) }
	}
	for name, op := range scalarBinaryOps() {
		t[name] = func(in instr) { in.setX(machine.Integer, in.binary(op, 1), in.XLEN) }
		t["PseudoCC"+name] = func(in instr) { in.choose(in.binary(op, 5), in.x(4, machine.Integer)) }
	}
	for name, op := range sharedUnaryOps() {
		t[name] = unary(op, 64)
		t[name+"W"] = unary(op, 32)
	}
	return t
}

// binary applies op to operand i and the next.
func (in instr) binary(op machine.Op, i int) machine.Lane {
	return op(in.x(i, machine.Integer), in.x(i+1, machine.Integer), in.XLEN)
}

// unary works on the whole register, or on as many bits as given if those are fewer.
func unary(op func(uint64, int) uint64, most int) func(instr) {
	return func(in instr) {
		width := min(most, in.XLEN)
		a := in.x(1, machine.Integer).Field(0, width)
		in.setX(machine.Integer, machine.Derive(op(a.Bits, width), a), width)
	}
}

// combineBytes sets all bits of each byte that has one set.
func combineBytes(a uint64, width int) (result uint64) {
	for low := 0; low < width; low += 8 {
		result |= integer.Bit(a>>low&0xff != 0) * 0xff << low
	}
	return result
}

func extend(by extension, from int) func(instr) {
	return func(in instr) { in.setX(machine.Integer, by(in.x(1, machine.Integer), from, in.XLEN), in.XLEN) }
}

func upperImmediate(in instr) {
	in.setX(machine.Integer, sll(in.x(1, machine.Integer), machine.Of(12), 32), 32)
}

// pcRelative gives the whole of a symbol's address, since no instruction has an address here. The low part that is added later counts as zero.
func pcRelative(in instr) {
	address := machine.Uncovered("AUIPC without a symbol")
	if in.Instr.Operands[1].Kind != mir.Immediate {
		address = in.x(1, machine.Integer)
	}
	in.setX(machine.Integer, address, in.XLEN)
}

// relocate takes the part of an address that the operand asks for. The thread pointer counts as zero.
func (in instr) relocate(op mir.Operand, address machine.Lane) machine.Lane {
	if op.Kind == mir.Reg || op.Kind == mir.Immediate {
		return address
	}
	switch relocation, name, _ := op.Address(); relocation {
	case "", "riscv-pcrel-hi":
		return address
	case "riscv-pcrel-lo":
		return machine.Of(0)
	case "riscv-got-hi":
		return in.Machine.State.Memory.OffsetTableEntry(name, machine.Scalar(in.XLEN, address))
	case "riscv-hi", "riscv-tprel-hi":
		return add(address, machine.Of(1<<11), 32).Field(12, 20)
	case "riscv-lo", "riscv-tprel-lo":
		return signed(address, 12, in.XLEN)
	}
	return machine.Uncovered(in.Instr.Opcode + " with a relocation")
}

func scalarMemory() scalarTable {
	t := scalarTable{}
	for letter, width := range map[string]int{"B": 8, "H": 16, "W": 32, "D": 64} {
		t["L"+letter] = load(signed, width)
		t["L"+letter+"U"] = load(unsigned, width)
		t["S"+letter] = func(in instr) {
			in.Store(in.address(), machine.Scalar(width, in.x(0, machine.Integer).Field(0, width)))
		}
		t["FL"+letter] = func(in instr) { in.Write(0, machine.Float, in.Load(in.address(), width, 1)) }
		t["FS"+letter] = func(in instr) { in.Store(in.address(), machine.Scalar(width, in.Scalar(0, machine.Float, width))) }
	}
	return t
}

func load(by extension, width int) func(instr) {
	return func(in instr) {
		in.setX(machine.Integer, by(in.Load(in.address(), width, 1).Lanes[0], width, in.XLEN), in.XLEN)
	}
}

func (in instr) address() machine.Lane {
	return add(in.x(1, machine.Pointer), in.x(2, machine.Integer), in.XLEN)
}
