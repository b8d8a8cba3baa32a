// Package x86 reads and writes the little of x86-64 machine code that tracing a process takes.
package x86

import (
	"bytes"

	"golang.org/x/arch/x86/x86asm"

	"foldstep/loader/inside/ptrace"
)

// SiteKind says what an instruction does that a tracer may want to see.
type SiteKind int

// The kinds of site.
const (
	Call SiteKind = iota
	Jump          // may leave the function, as a call in tail position does
	Load          // reads a global variable, or takes its address
)

// Site is an instruction of a function.
type Site struct {
	Kind          SiteKind
	Address, Next uint64
	// Target is the address called, jumped to or read. It is 0 if it is known only when the instruction runs.
	Target uint64

	operand   x86asm.Arg
	condition byte // the opcode of a conditional jump, or 0
}

var endBranch = []byte{0xf3, 0x0f, 0x1e, 0xfa}

// decode also knows endbr64, and takes it for a nop.
func decode(code []byte) (x86asm.Inst, bool) {
	if bytes.HasPrefix(code, endBranch) {
		return x86asm.Inst{Op: x86asm.NOP, Len: len(endBranch)}, true
	}
	in, err := x86asm.Decode(code, 64)
	return in, err == nil && in.Op != 0
}

// Sites lists the sites of the function at an address. It gives none unless it
// can read every instruction, since a breakpoint within one would corrupt it.
func Sites(code []byte, address uint64) (sites []Site) {
	for offset := 0; offset < len(code); {
		in, ok := decode(code[offset:])
		if !ok {
			return nil
		}
		site := Site{Address: address + uint64(offset), Next: address + uint64(offset+in.Len), operand: in.Args[0]}
		relative, direct := in.Args[0].(x86asm.Rel)
		if direct {
			site.Target = site.Next + uint64(relative)
		}
		switch {
		case in.Op == x86asm.CALL:
			sites = append(sites, site)
		case direct && site.Target-address < uint64(len(code)):
		case direct || in.Op == x86asm.JMP:
			site.Kind, site.condition = Jump, conditionOf(code[offset:], in)
			sites = append(sites, site)
		default:
			if variable, reads := globalRead(in); reads {
				site.Kind, site.Target = Load, site.Next+uint64(variable)
				sites = append(sites, site)
			}
		}
		offset += in.Len
	}
	return sites
}

// conditionOf gives a conditional jump's opcode, whose low bits are the condition.
func conditionOf(code []byte, in x86asm.Inst) byte {
	if in.Op == x86asm.JMP {
		return 0
	}
	return code[in.PCRelOff-1]
}

func globalRead(in x86asm.Inst) (displacement int32, reads bool) {
	for i, argument := range in.Args {
		if memory, ok := argument.(x86asm.Mem); ok && memory.Base == x86asm.RIP {
			return int32(memory.Disp), i > 0 || in.Op != x86asm.MOV
		}
	}
	return 0, false
}

// Destination is where the call or jump leads, in a process that stands at it.
func (s Site) Destination(p *ptrace.Process) uint64 {
	if s.condition != 0 && !holds(s.condition, p.Flags) {
		return s.Next
	}
	switch operand := s.operand.(type) {
	case x86asm.Reg:
		return s.value(&p.Registers, operand)
	case x86asm.Mem:
		base, index := s.value(&p.Registers, operand.Base), s.value(&p.Registers, operand.Index)
		return p.Word(base + index*uint64(operand.Scale) + uint64(int32(operand.Disp)))
	}
	return s.Target
}

func (s Site) value(r *ptrace.Registers, register x86asm.Reg) uint64 {
	switch {
	case register == x86asm.RIP:
		return s.Next
	case register < x86asm.RAX || register > x86asm.R15:
		return 0
	}
	return [...]uint64{r.RAX, r.RCX, r.RDX, r.RBX, r.RSP, r.RBP, r.RSI, r.RDI, r.R8, r.R9, r.R10, r.R11, r.R12, r.R13, r.R14, r.R15}[register-x86asm.RAX]
}

// holds evaluates a jump's condition. Conditions come in pairs, and the lowest bit negates.
func holds(opcode byte, flags uint64) bool {
	flag := func(bit int) bool { return flags>>bit&1 == 1 }
	carry, parity, zero, sign, overflow := flag(0), flag(2), flag(6), flag(7), flag(11)
	less := sign != overflow
	return [...]bool{overflow, carry, zero, carry || zero, sign, parity, less, less || zero}[opcode>>1&7] != (opcode&1 == 1)
}

// FieldsRead gives the offsets at which a member function reads whole words of its object, going
// by the register that holds the object at first, and those of the virtual functions that it calls.
func FieldsRead(code []byte) (fields, virtualCalls []uint64) {
	for len(code) > 0 {
		in, ok := decode(code)
		if !ok {
			return nil, nil
		}
		if memory, ok := in.Args[1].(x86asm.Mem); ok && in.Op == x86asm.MOV && memory.Base == x86asm.RDI && in.MemBytes == 8 {
			fields = append(fields, uint64(memory.Disp))
		}
		if memory, ok := in.Args[0].(x86asm.Mem); ok && in.Op == x86asm.CALL && memory.Base != x86asm.RIP {
			virtualCalls = append(virtualCalls, uint64(memory.Disp))
		}
		code = code[in.Len:]
	}
	return fields, virtualCalls
}
