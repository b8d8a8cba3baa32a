package riscv

import (
	"slices"

	"foldstep/engine/machine"
	"foldstep/engine/mir"
)

// csr is a status register as a list of fields, lowest first.
type csr []csrField

type csrField struct {
	register string
	width    int
}

var (
	flagsCSR    = csr{{fflags, 5}}
	roundingCSR = csr{{frm, 3}}
	floatCSR    = csr{{fflags, 5}, {frm, 3}}
	fixedCSR    = csr{{vxrm, 2}}
	lengthCSR   = csr{{vl, 32}}
	bytesCSR    = csr{{vlenb, 32}}
)

func numberedCSR(number int64) csr {
	return map[int64]csr{
		0x001: flagsCSR, 0x002: roundingCSR, 0x003: floatCSR,
		0x009: {{vxsat, 1}}, 0x00a: fixedCSR, 0x00f: {{vxsat, 1}, {vxrm, 2}},
		0xc20: lengthCSR, 0xc21: {{vtype, 8}}, 0xc22: bytesCSR,
	}[number]
}

func statusRegisters() scalarTable {
	t := scalarTable{
		"PseudoVSETVLI": setVL, "PseudoVSETIVLI": setVL, "PseudoVSETVLIX0": setVL, "PseudoVSETVLIX0X0": setVL,
		"SwapFRMImm": func(in instr) {
			in.setX(machine.Control, in.readCSR(roundingCSR), in.XLEN)
			in.writeCSR(roundingCSR, in.x(1, machine.Control))
		},
	}
	for name, c := range map[string]csr{
		"ReadFFLAGS": flagsCSR, "ReadFRM": roundingCSR, "ReadFCSR": floatCSR, "PseudoReadVL": lengthCSR, "PseudoReadVLENB": bytesCSR,
	} {
		t[name] = func(in instr) { in.setX(machine.Integer, in.readCSR(c), in.XLEN) }
	}
	for name, c := range map[string]csr{
		"WriteFFLAGS": flagsCSR, "WriteFRM": roundingCSR, "WriteFRMImm": roundingCSR,
		"WriteFCSR": floatCSR, "WriteFCSRImm": floatCSR, "WriteVXRMImm": fixedCSR,
	} {
		t[name] = func(in instr) { in.writeCSR(c, in.x(0, machine.Control)) }
	}
	replace := func(_, b machine.Lane, _ int) machine.Lane { return b }
	for name, op := range map[string]machine.Op{"CSRRW": replace, "CSRRS": machine.Or, "CSRRC": withSecondInverted(machine.And)} {
		t[name] = func(in instr) { in.changeCSR(op) }
		t[name+"I"] = t[name]
	}
	return t
}

func (in instr) changeCSR(op machine.Op) {
	c := numberedCSR(in.Imm(1))
	if c == nil {
		in.Decline()
		return
	}
	old := in.readCSR(c)
	if changed := op(old, in.x(2, machine.Control), in.XLEN); changed != old {
		in.writeCSR(c, changed)
	}
	in.setX(machine.Integer, old, in.XLEN)
}

func (in instr) readCSR(c csr) machine.Lane {
	var whole machine.Lane
	low := 0
	for _, field := range c {
		use := machine.Control
		if field.register == vl {
			use = machine.Length
		}
		part := unsigned(in.get(field.register, use), field.width, in.XLEN)
		whole = machine.Or(whole, sll(part, machine.Of(uint64(low)), in.XLEN), in.XLEN)
		low += field.width
	}
	return whole
}

func (in instr) writeCSR(c csr, whole machine.Lane) {
	low := 0
	for _, field := range c {
		part := unsigned(whole.Field(low, field.width), field.width, 64)
		in.set(field.register, machine.Control, part.Field(0, in.XLEN))
		if slices.Contains(in.Machine.Target.Sticky, field.register) {
			in.Machine.State.Sticky[field.register] = part
		}
		low += field.width
	}
}

// raise adds flags to a sticky register. The program may rely on them only if it is said to look.
func (in instr) raise(register string, flags machine.Lane, observed bool) {
	if flags == machine.Of(0) {
		return
	}
	in.set(register, machine.Control, machine.Or(in.get(register, machine.Control), flags, in.XLEN))
	if observed {
		in.Machine.State.Raise(register, flags)
	}
}

// mentions reports whether the instruction has the register as an operand with exactly these of the flags Def and Dead.
func (in instr) mentions(register string, flags mir.Flag) bool {
	return slices.ContainsFunc(in.Instr.Operands, func(op mir.Operand) bool {
		return op.Reg != nil && op.Reg.Name == register && op.Flags&(mir.Def|mir.Dead) == flags
	})
}

// follows reports whether the instruction is tied to a status register that holds something.
// In a slice that lacks the instruction which sets the register, the pseudo's own operands serve.
func (in instr) follows(register string) bool {
	_, set := in.Machine.State.Regs[register]
	return set && in.mentions(register, 0)
}
