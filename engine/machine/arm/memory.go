package arm

import (
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/mir"
	"foldstep/engine/target"
)

func memoryRows() rows {
	const modes = "{i12,i8,s,_PRE,_POST}"
	return rows{
		"t2LDR" + modes + " tLDR{r,pci} t2LDRpci": load(wordBits, false, bytewise),
		"t2LDRB" + modes + " tLDRB{i,r}":          load(8, false, bytewise),
		"t2LDRSB" + modes + " tLDRSB":             load(8, true, bytewise),
		"t2LDRH" + modes + " tLDRHr":              load(16, false, bytewise),
		"t2LDRSH" + modes + " tLDRSH":             load(16, true, bytewise),
		"t2LDRD{i8,_PRE,_POST}":                   load(64, false, bytewise),
		"tLDR{i,spi}":                             load(wordBits, false, scaled(4)),
		"tLDRHi":                                  load(16, false, scaled(2)),
		"t2STR" + modes + " tSTRr":                store(wordBits, bytewise),
		"t2STRB" + modes + " tSTRB{i,r}":          store(8, bytewise),
		"t2STRH" + modes + " tSTRHr":              store(16, bytewise),
		"t2STRD{i8,_PRE,_POST}":                   store(64, bytewise),
		"tSTR{i,spi}":                             store(wordBits, scaled(4)),
		"tSTRHi":                                  store(16, scaled(2)),

		"VLDRH":                  loadHalf,
		"VLDR{S,D}":              loadRegister(signAndSize(4)),
		"MQQ{,QQ}PRLoad":         loadRegister(bytewise),
		"VLDR_P0_{off,pre,post}": loadRegister(bytewise),
		"VSTRH":                  store(16, signAndSize(2)),
		"VSTR{S,D}":              storeRegister(signAndSize(4)),
		"MQQ{,QQ}PRStore":        storeRegister(bytewise),
		"VSTR_P0_{off,pre,post}": storePredicate,

		"t2{LDM,STM}{IA,DB}{,_UPD} t2LDMIA_RET tLDMIA{,_UPD} tSTMIA_UPD": transferList,
		"V{LDM,STM}{S,D}{IA,IA_UPD,DB_UPD}":                              transferList,
		"tPUSH tPOP{,_RET}":                                              transferStack,
	}
}

// An offsetCode turns an immediate into a number of bytes.
type offsetCode func(int) int

func bytewise(n int) int { return n }

func scaled(size int) offsetCode { return func(n int) int { return n * size } }

// signAndSize is VFP's code: eight bits of magnitude, and above them a bit for subtracting.
func signAndSize(size int) offsetCode {
	return func(n int) int { return n & 0xff * size * (1 - n>>7&2) }
}

// address reads a base from the nth source and an offset from those after it.
// It returns where the access goes, and a function that writes the base back if the instruction does so.
func (x *step) address(n int, code offsetCode) (at machine.Lane, writeBack func()) {
	base := x.scalar(n, machine.Pointer, wordBits)
	moved := base
	switch rest := x.sources() - n - 1; {
	case rest == 0:
	case x.Operand(x.source(n+1)).Kind != mir.Reg:
		moved = plus(base, code(x.immediate(n+1)))
	default:
		index := x.scalar(n+1, machine.Index, wordBits)
		if rest > 1 {
			index = index.Shift(integer.Shl, uint64(x.immediate(n+2)), wordBits)
		}
		moved = machine.Apply(integer.Add, base, index, wordBits)
	}
	writeBack = func() { x.writeBack(n, moved) }
	if name := x.Instr.Opcode; strings.HasSuffix(name, "_POST") || strings.HasSuffix(name, "_post") {
		return base, writeBack
	}
	return moved, writeBack
}

// writeBack sets the result that the nth source is tied to, if there is one.
func (x *step) writeBack(n int, address machine.Lane) {
	if result := x.Instr.Desc.Operands[x.source(n)].TiedTo; result >= 0 {
		x.setWord(result, machine.Pointer, address)
	}
}

func load(width int, signed bool, code offsetCode) semantics {
	return func(x *step) {
		at, writeBack := x.address(0, code)
		size := max(width, wordBits)
		x.setResult(extend(x.Load(at, width, 1).Lane(0), width, size, signed), size)
		writeBack()
	}
}

func store(width int, code offsetCode) semantics {
	return func(x *step) {
		words := max(width/wordBits, 1)
		at, writeBack := x.address(words, code)
		size := width / words
		x.Store(at, machine.Build(size, words, func(n int) machine.Lane { return x.scalar(n, machine.Integer, size) }))
		writeBack()
	}
}

func loadHalf(x *step) {
	at, _ := x.address(0, signAndSize(2))
	x.setFloat(x.Load(at, 16, 1).Lane(0), 16)
}

func loadRegister(code offsetCode) semantics {
	return func(x *step) {
		at, writeBack := x.address(0, code)
		x.loadOperand(0, at)
		writeBack()
	}
}

// loadOperand fills a register of any size from memory.
func (x *step) loadOperand(i int, at machine.Lane) {
	size := x.Size(i)
	if size < 8 {
		x.Decline()
		return
	}
	width := min(size, 64)
	x.Write(i, machine.Raw, x.Load(at, width, size/width))
}

func storeRegister(code offsetCode) semantics {
	return func(x *step) {
		at, _ := x.address(1, code)
		x.Store(at, x.ReadRaw(0))
	}
}

func storePredicate(x *step) {
	at, writeBack := x.address(1, bytewise)
	x.Store(at, machine.Scalar(wordBits, x.predicateWord(0)))
	writeBack()
}

func transferList(x *step) {
	end := x.transfer(x.scalar(0, machine.Pointer, wordBits), strings.Contains(x.Instr.Opcode, "DB"))
	x.writeBack(0, end)
	x.returnIfAsked()
}

func transferStack(x *step) {
	top := x.Get("$sp", machine.Shape{Use: machine.Pointer, Width: wordBits, Lanes: 1}).Lane(0)
	x.Set("$sp", machine.Pointer, machine.Scalar(wordBits, x.transfer(top, x.Instr.Is(target.MayStore))))
	x.returnIfAsked()
}

// transfer loads or stores the list of registers that ends the instruction, and returns the moved base.
func (x *step) transfer(base machine.Lane, downwards bool) machine.Lane {
	first, end := len(x.Instr.Desc.Operands)-1, len(x.Instr.Explicit())
	total := (end - first) * x.Size(first) / 8
	at, moved := base, plus(base, total)
	if downwards {
		at, moved = plus(base, -total), plus(base, -total)
	}
	for i := first; i < end; i++ {
		if x.Instr.Is(target.MayStore) {
			x.Store(at, x.ReadRaw(i))
		} else {
			x.loadOperand(i, at)
		}
		at = plus(at, x.Size(i)/8)
	}
	return moved
}

func (x *step) returnIfAsked() {
	if x.Instr.Is(target.Return) {
		x.Return()
	}
}
