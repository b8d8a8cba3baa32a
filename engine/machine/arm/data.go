package arm

import (
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

func dataRows() rows {
	return rows{
		"t2ADD{ri,ri12,rr,rs,spImm,spImm12} tADD{i3,i8,rr,hirr} t2CMN{ri,zrr,zrs} tCMNz":   arithmetic(add),
		"t2SUB{ri,ri12,rr,rs,spImm,spImm12} tSUB{i3,i8,rr} t2CMP{ri,rr,rs} tCMP{i8,r,hir}": arithmetic(subtract),

		"t2ADC{ri,rr,rs} tADC": arithmetic(addCarrying),
		"t2SBC{ri,rr,rs} tSBC": arithmetic(subtractBorrowing),
		"t2RSB{ri,rr,rs} tRSB": arithmetic(subtractReversed),
		"tADD{spi,rSPi}":       addWords(4),
		"tADD{rSP,spr}":        addToStack,
		"tSUBspi":              addWords(-4),

		"t2{AND,TST}{ri,rr,rs} tAND tTST": logical(machine.And),
		"t2{EOR,TEQ}{ri,rr,rs} tEOR":      logical(machine.Xor),
		"t2ORR{ri,rr,rs} tORR":            logical(machine.Or),
		"t2BIC{ri,rr,rs} tBIC":            logical(andNot),
		"t2ORN{ri,rr,rs}":                 logical(orNot),

		"t2MOV{i,r,CCi} tMOV{i8,Sr}":     move(false),
		"t2MVN{i,r,s,CCi} tMVN":          move(true),
		"tMOVr t2MOVCCr":                 copyOperand,
		"t2MOV{,CC}i32imm t2MOV{,CC}i16": moveConstant,
		"t2LEApcrel{,JT} tLEApcrel{,JT}": moveConstant,
		"t2MOVTi16":                      moveTop,
		"{t2,t}LSL{ri,rr} t2MOVCClsl":    shift(shiftLeft),
		"{t2,t}LSR{ri,rr} t2MOVCClsr":    shift(shiftRight),
		"{t2,t}ASR{ri,rr} t2MOVCCasr":    shift(shiftSigned),
		"t2ROR{ri,rr} tROR t2MOVCCror":   shift(rotate),
		"t2RRX":                          rotateWithCarry,
		"t2CSEL":                         conditionalSelect(false, 0),
		"t2CSINC":                        conditionalSelect(false, 1),
		"t2CSINV":                        conditionalSelect(true, 0),
		"t2CSNEG":                        conditionalSelect(true, 1),

		"t2CLZ":       unary(func(a uint64) uint64 { return integer.LeadingZeros(a, wordBits) }),
		"t2RBIT":      unary(func(a uint64) uint64 { return integer.ReverseBits(a, wordBits) }),
		"{t2,t}REV":   unary(func(a uint64) uint64 { return integer.ReverseBytes(a, wordBits) }),
		"{t2,t}REV16": unary(func(a uint64) uint64 { return a&0x00ff00ff<<8 | a>>8&0x00ff00ff }),
		"{t2,t}REVSH": unary(func(a uint64) uint64 { return integer.SignExtend(integer.ReverseBytes(a, 16), 16, wordBits) }),

		"t2SXT{,A}B tSXTB": extension(8, wordBits, true),
		"t2UXT{,A}B tUXTB": extension(8, wordBits, false),
		"t2SXT{,A}H tSXTH": extension(16, wordBits, true),
		"t2UXT{,A}H tUXTH": extension(16, wordBits, false),
		"t2SXT{,A}B16":     extension(8, 16, true),
		"t2UXT{,A}B16":     extension(8, 16, false),
		"t2SBFX":           extractField(true),
		"t2UBFX":           extractField(false),
		"t2BF{C,I}":        insertField,
		"t2PKHBT":          pack(shiftLeft, 0x0000ffff),
		"t2PKHTB":          pack(shiftSigned, 0xffff0000),
		"t2SSAT":           saturate(true),
		"t2USAT":           saturate(false),
	}
}

// An addition gives the three things that an arithmetic instruction adds up.
type addition func(x *step, a, b machine.Lane) (p, q, carry machine.Lane)

func add(_ *step, a, b machine.Lane) (p, q, carry machine.Lane) { return a, b, zero }

func subtract(_ *step, a, b machine.Lane) (p, q, carry machine.Lane) {
	return a, machine.Not(b, wordBits), one
}

func subtractReversed(x *step, a, b machine.Lane) (p, q, carry machine.Lane) {
	return subtract(x, b, a)
}

func addCarrying(x *step, a, b machine.Lane) (p, q, carry machine.Lane) {
	return a, b, x.flags().Field(flagC, 1)
}

func subtractBorrowing(x *step, a, b machine.Lane) (p, q, carry machine.Lane) {
	return addCarrying(x, a, machine.Not(b, wordBits))
}

func arithmetic(terms addition) semantics {
	return func(x *step) {
		a, b := x.word(0), zero
		if x.sources() > 1 {
			b = x.flexibleOperand(1).value
		}
		p, q, carry := terms(x, a, b)
		sum, flags := addWithCarry(p, q, carry, wordBits)
		if x.Instr.Desc.Results > 0 {
			x.setResult(sum, wordBits)
		}
		if x.setsFlags() {
			x.setFlags(flags)
		}
	}
}

func addWords(scale int) semantics {
	return func(x *step) { x.setResult(plus(x.word(0), scale*x.immediate(1)), wordBits) }
}

func addToStack(x *step) {
	at, _ := x.address(0, bytewise)
	x.setWord(0, machine.Pointer, at)
}

type bitwiseOp func(a, b machine.Lane, width int) machine.Lane

func andNot(a, b machine.Lane, width int) machine.Lane {
	return machine.And(a, machine.Not(b, width), width)
}

func orNot(a, b machine.Lane, width int) machine.Lane {
	return machine.Or(a, machine.Not(b, width), width)
}

func logical(op bitwiseOp) semantics {
	return func(x *step) {
		a, b := x.word(0), x.flexibleOperand(1)
		b.value = op(a, b.value, wordBits)
		x.finishLogical(b)
	}
}

// finishLogical writes a result that leaves the V flag alone.
func (x *step) finishLogical(result shifted) {
	if x.Instr.Desc.Results > 0 {
		x.setResult(result.value, wordBits)
	}
	if x.setsFlags() || x.Instr.Opcode == "tMOVSr" {
		old := x.flags()
		carry := machine.Select(result.carries, result.carry, old.Field(flagC, 1), 1)
		x.setFlags(join(1, old.Field(flagV, 1), carry, isZero(result.value), result.value.Field(wordBits-1, 1)))
	}
}

// firstOperand passes over the value that a MOVCC pseudo keeps if its condition fails.
func (x *step) firstOperand() int { return int(integer.Bit(strings.Contains(x.Instr.Opcode, "CC"))) }

func move(inverted bool) semantics {
	return func(x *step) {
		result := x.flexibleOperand(x.firstOperand())
		if inverted {
			result.value = machine.Not(result.value, wordBits)
		}
		x.finishLogical(result)
	}
}

// constant reads an immediate, or the part of an address that its relocation asks for.
func (x *step) constant(n int) machine.Lane {
	switch relocation, _, _ := x.Operand(x.source(n)).Address(); relocation {
	case "":
		return x.word(n)
	case "arm-lo16":
		return x.word(n).Field(0, 16)
	case "arm-hi16":
		return x.word(n).Field(16, 16)
	}
	x.Decline()
	return zero
}

func moveConstant(x *step) { x.setResult(x.constant(x.firstOperand()), wordBits) }

func moveTop(x *step) {
	x.setResult(join(16, x.word(0).Field(0, 16), x.constant(1).Field(0, 16)), wordBits)
}

func shift(kind shiftKind) semantics {
	return func(x *step) {
		n := x.firstOperand()
		x.finishLogical(kind.apply(x.word(n), x.scalar(n+1, machine.Index, wordBits).Field(0, 8)))
	}
}

func rotateWithCarry(x *step) { x.finishLogical(x.throughCarry(x.word(0))) }

func conditionalSelect(invert bool, increment int) semantics {
	return func(x *step) {
		chosen, other := x.word(0), x.word(1)
		if invert {
			other = machine.Not(other, wordBits)
		}
		x.setResult(machine.Select(holds(x.Imm(x.source(2)), x.flags()), chosen, plus(other, increment), wordBits), wordBits)
	}
}

func unary(op func(uint64) uint64) semantics {
	return func(x *step) {
		a := x.word(0)
		x.setResult(machine.Derive(op(a.Bits), a), wordBits)
	}
}
