package x86

import (
	"encoding/binary"

	"golang.org/x/arch/x86/x86asm"
)

// Assembler writes machine code for a known address.
type Assembler struct {
	Start uint64
	Code  []byte
}

// Here is the address of the next instruction.
func (a *Assembler) Here() uint64 { return a.Start + uint64(len(a.Code)) }

// Emit appends an instruction.
func (a *Assembler) Emit(code ...byte) { a.Code = append(a.Code, code...) }

// EmitWith appends an instruction that ends in a 32-bit operand.
func (a *Assembler) EmitWith(operand uint32, code ...byte) {
	a.Code = binary.LittleEndian.AppendUint32(append(a.Code, code...), operand)
}

// EmitTo appends an instruction that ends in the distance to an address.
func (a *Assembler) EmitTo(address uint64, code ...byte) {
	a.EmitWith(uint32(address-(a.Here()+uint64(len(code))+4)), code...)
}

// The conditions of SkipIf.
const (
	Below    = 0x72
	NotBelow = 0x73
	Equal    = 0x74
	NotEqual = 0x75
)

// SkipIf appends the instructions of body, fewer than 128 bytes, after a conditional jump over them.
func (a *Assembler) SkipIf(condition byte, body func()) {
	a.Emit(condition, 0)
	start := len(a.Code)
	body()
	a.Code[start-1] = byte(len(a.Code) - start)
}

// Jump appends a jump, of JumpSize bytes.
func (a *Assembler) Jump(address uint64) { a.EmitTo(address, 0xe9) }

// JumpSize is how much of a function's start a hook overwrites.
const JumpSize = 5

// Prologue is the instructions that a jump at a function's start would cover.
type Prologue []displaced

type displaced struct {
	code      []byte
	condition byte // of a conditional jump
	distance  int  // the offset in code of a distance, or 0
	target    int  // what that distance or the jump leads to, from the function's start
}

// PrologueOf gives the first instructions of a function, or nil if they cannot run from another place.
func PrologueOf(code []byte) (p Prologue) {
	size := 0
	for size < JumpSize {
		in, ok := decode(code[size:])
		if !ok || in.Op == x86asm.CALL || in.Op == x86asm.RET || in.Op == x86asm.JMP {
			return nil
		}
		d := displaced{code: append([]byte(nil), code[size:][:in.Len]...)}
		size += in.Len
		if relative, jumps := in.Args[0].(x86asm.Rel); jumps {
			d.condition, d.target = conditionOf(d.code, in), size+int(relative)
		} else if in.PCRel == 4 {
			d.distance, d.target = in.PCRelOff, size+int(int32(binary.LittleEndian.Uint32(d.code[in.PCRelOff:])))
		}
		p = append(p, d)
	}
	if !p.onlySavesRegisters() && mayJumpInto(code, size) {
		return nil
	}
	return p
}

// onlySavesRegisters holds for the usual prologue, which no loop can begin within.
func (p Prologue) onlySavesRegisters() bool {
	for _, d := range p {
		const push = 0x50
		if len(d.code) > 2 || d.code[len(d.code)-1]&^7 != push || len(d.code) == 2 && d.code[0] != 0x41 {
			return false
		}
	}
	return true
}

// mayJumpInto reports whether any bytes, read as a jump, lead into the first size bytes.
// That is much quicker than decoding them, and errs only on the safe side.
func mayJumpInto(code []byte, size int) bool {
	for i, b := range code {
		target := 0
		switch {
		case (b&0xf0 == 0x70 || b == 0xeb) && i+2 <= len(code):
			target = i + 2 + int(int8(code[i+1]))
		case (b&0xf0 == 0x80 || b == 0xe9) && i+5 <= len(code):
			target = i + 5 + int(int32(binary.LittleEndian.Uint32(code[i+1:])))
		}
		if 0 < target && target < size {
			return true
		}
	}
	return false
}

// Resume appends the prologue of the function at an address, and a jump to the rest of it.
func (a *Assembler) Resume(p Prologue, function uint64) {
	rest := function
	for _, d := range p {
		rest += uint64(len(d.code))
		target := function + uint64(d.target)
		if d.condition != 0 {
			a.EmitTo(target, 0x0f, 0x80|d.condition&0x0f)
			continue
		}
		a.Emit(d.code...)
		if d.distance > 0 {
			binary.LittleEndian.PutUint32(a.Code[len(a.Code)-len(d.code)+d.distance:], uint32(target-a.Here()))
		}
	}
	a.Jump(rest)
}
