package x86

import "golang.org/x/arch/x86/x86asm"

// Use is what a caller does with a function's result. A mangled name does not give the result's type, and this comes close.
type Use int

// The uses.
const (
	Unused   Use = iota
	Returned     // as the caller's own result
	Byte         // a bool, or a small enumeration
	Int          // also a bool that is only copied, which compilers do with 32 bits
	Word         // a pointer, or 64 bits
)

// Memory is what ResultUse reads code from.
type Memory interface {
	Read(address uint64, into []byte) bool
}

// ResultUse looks at the instructions from a call's return address on.
func ResultUse(code Memory, address uint64) Use {
	const lookAhead, longest, result = 24, 15, 0
	var holders [16]bool // the registers that hold the result
	holders[result] = true
	copied := Unused
	for range lookAhead {
		var text [longest]byte
		code.Read(address, text[:])
		in, ok := decode(text[:])
		address += uint64(in.Len)
		relative, direct := in.Args[0].(x86asm.Rel)
		switch {
		case in.Op == x86asm.JMP && direct:
			address += uint64(relative)
			continue
		case in.Op == x86asm.RET && holders[result]:
			return Returned
		case !ok, in.Op == x86asm.RET, in.Op == x86asm.CALL, in.Op == x86asm.JMP:
			return copied
		}
		target, _, writesRegister := numberOf(in.Args[0])
		overwrites := writesRegister && onlyWritesFirst(in)
		use := useOf(in, overwrites, &holders)
		switch {
		case use == Int && in.Op == x86asm.MOV && overwrites:
			holders[target], copied = true, Int
		case use == Byte && comparesWithEnumerator(in):
			return Int
		case use != Unused:
			return use
		case overwrites:
			holders[target] = false
		}
	}
	return copied
}

// useOf says how an instruction reads the result, if it does.
func useOf(in x86asm.Inst, overwrites bool, holders *[16]bool) Use {
	if in.Op == x86asm.NOP || overwrites && in.Op == x86asm.XOR {
		return Unused
	}
	for i, argument := range in.Args {
		if memory, ok := argument.(x86asm.Mem); ok {
			argument = memory.Base
		}
		if number, width, ok := numberOf(argument); ok && holders[number] && (i > 0 || !overwrites) {
			return width
		}
	}
	return Unused
}

// comparesWithEnumerator holds for a test that would make no sense on a bool.
func comparesWithEnumerator(in x86asm.Inst) bool {
	constant, hasConstant := in.Args[1].(x86asm.Imm)
	return hasConstant && constant != 0 && constant != 1
}

func onlyWritesFirst(in x86asm.Inst) bool {
	switch in.Op {
	case x86asm.MOV, x86asm.MOVZX, x86asm.MOVSX, x86asm.MOVSXD, x86asm.LEA, x86asm.POP, x86asm.MOVD, x86asm.MOVQ:
		return true
	case x86asm.XOR:
		return in.Args[0] == in.Args[1]
	}
	return x86asm.SETA <= in.Op && in.Op <= x86asm.SETS
}

// numberOf gives a general register's number, whatever part of it is named.
func numberOf(argument x86asm.Arg) (number int, width Use, ok bool) {
	r, _ := argument.(x86asm.Reg)
	switch {
	case x86asm.AL <= r && r <= x86asm.BL:
		return int(r - x86asm.AL), Byte, true
	case x86asm.SPB <= r && r <= x86asm.R15B:
		return int(r-x86asm.SPB) + 4, Byte, true
	case x86asm.AX <= r && r <= x86asm.R15W:
		return int(r - x86asm.AX), Int, true
	case x86asm.EAX <= r && r <= x86asm.R15L:
		return int(r - x86asm.EAX), Int, true
	case x86asm.RAX <= r && r <= x86asm.R15:
		return int(r - x86asm.RAX), Word, true
	}
	return 0, Unused, false
}
