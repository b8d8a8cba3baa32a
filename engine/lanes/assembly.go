package lanes

import (
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/trace"
)

// assemblyTexts gives each machine instruction the line of assembly that it is printed as, or else its opcode.
// The two lists are in the same order, but a pseudo-instruction may have no line or several, and an
// alias such as mv has a name of its own. So they are aligned as a diff would, by their longest common subsequence.
func assemblyTexts(instrs []*mir.Instr, lines []*trace.Line) map[trace.Key]string {
	const maxPairs = 1 << 22
	texts := map[trace.Key]string{}
	for _, in := range instrs {
		texts[in.Key] = in.Opcode
	}
	if len(instrs)*len(lines) > maxPairs {
		return texts
	}
	// common[i][j] is the length of the longest common subsequence of instrs[i:] and lines[j:].
	common := make([][]int32, len(instrs)+1)
	common[len(instrs)] = make([]int32, len(lines)+1)
	stems := make([]string, len(lines))
	for j, line := range lines {
		stems[j] = stem(line.Opcode)
	}
	matches := func(in *mir.Instr, opcode string, j int) bool {
		samePlace := in.Origin.Line == lines[j].Origin.Line || in.Origin.Line == 0 || lines[j].Origin.Line == 0
		return samePlace && (strings.HasPrefix(opcode, stems[j]) || strings.HasPrefix(stems[j], opcode))
	}
	for i, in := range slices.Backward(instrs) {
		common[i] = make([]int32, len(lines)+1)
		opcode := opcodeStem(in)
		for j := range slices.Backward(lines) {
			common[i][j] = max(common[i+1][j], common[i][j+1])
			if matches(in, opcode, j) {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(instrs) && j < len(lines); {
		switch {
		case matches(instrs[i], opcodeStem(instrs[i]), j):
			texts[instrs[i].Key] = strings.Join(strings.Fields(lines[j].Text), " ")
			i++
			j++
		case common[i+1][j] >= common[i][j+1]:
			i++
		default:
			j++
		}
	}
	return texts
}

// mayBePrintedAs reports whether an instruction and a line come from one place, and start their names alike.
func opcodeStem(in *mir.Instr) string {
	opcode := in.Opcode
	for _, prefix := range []string{"Pseudo", "MVE_", "t2", "t"} {
		opcode = strings.TrimPrefix(opcode, prefix)
	}
	return stem(opcode)
}

// stem is the start of a name, in which an opcode and its mnemonic agree.
func stem(name string) string {
	const letters = 3
	return strings.ToLower(name[:min(letters, len(name))])
}
