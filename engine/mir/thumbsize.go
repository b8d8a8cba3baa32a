package mir

import (
	"strconv"
	"strings"
)

const (
	maxThumbBytes = 4 // bytes
	// asmStatement is what LLVM reckons for a statement of inline assembly: a wide instruction and its IT.
	asmStatement = 6
)

// ThumbSize is the room that LLVM reckons for a Thumb instruction.
func ThumbSize(in *Instr) Size {
	if in.Desc == nil {
		return Size{Bytes: maxThumbBytes}
	}
	switch in.Opcode {
	case "SPACE":
		return Size{Bytes: in.sizeOperand(1)}
	case "CONSTPOOL_ENTRY", "JUMPTABLE_INSTS", "JUMPTABLE_ADDRS", "JUMPTABLE_TBB", "JUMPTABLE_TBH":
		return Size{Bytes: in.sizeOperand(2)}
	case "INLINEASM", "INLINEASM_BR":
		return Size{Bytes: in.assemblyBytes(), MayShrink: true}
	case "t2LEApcrel", "t2LDRpci", "t2B", "t2Bcc", "tBcc", "t2BR_JT":
		return Size{Bytes: in.Desc.Size, MayShrink: true}
	case "tBR_JTr":
		return Size{Bytes: in.Desc.Size, MayShrink: true, AlignAfter: 4}
	}
	return Size{Bytes: in.Desc.Size}
}

func (in *Instr) sizeOperand(index int) int {
	if index >= len(in.Operands) {
		return 0
	}
	return int(uint32(in.Operands[index].Imm))
}

func (in *Instr) assemblyBytes() (total int) {
	if in.Assembly == nil {
		return 0
	}
	text := strings.NewReplacer(`\0A`, "\n", ";", "\n", `\09`, " ", `\0D`, " ").Replace(in.Assembly.Text)
	for statement := range strings.Lines(text) {
		statement, _, _ = strings.Cut(statement, "@")
		switch words := strings.Fields(statement); {
		case len(words) == 0:
		case len(words) == 2 && words[0] == ".space" && isNumber(words[1]):
			n, _ := strconv.Atoi(words[1])
			total += max(0, n)
		default:
			total += asmStatement
		}
	}
	return total
}

func isNumber(text string) bool {
	_, err := strconv.ParseInt(text, 10, 32)
	return err == nil
}
