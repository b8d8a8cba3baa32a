package dump

import (
	"slices"
	"strings"

	"foldstep/engine/trace"
)

// unprinted lists the machine instructions that are none in the assembly.
var unprinted = []string{
	"CFI_INSTRUCTION", "KILL", "IMPLICIT_DEF", "BUNDLE", "EH_LABEL", "MEMBARRIER", "FAKE_USE", "CONSTPOOL_ENTRY",
	"JUMPTABLE_TBB", "JUMPTABLE_TBH", "JUMPTABLE_ADDRS",
}

// LendOrigins gives assembly the origins that passes dropped and the draft has
// kept. It does so in the blocks whose instructions pair off with the machine code's.
func (d *Draft) LendOrigins(code *trace.Listing) *trace.Listing {
	if d == nil || d.form != trace.MIR || code.Form != trace.Assembly {
		return code
	}
	lent := &trace.Listing{Form: code.Form, Lines: slices.Clone(code.Lines)}
	machine := byBlock(d.lines)
	for number, block := range byBlock(code.Lines) {
		if len(block) != len(machine[number]) {
			continue
		}
		for k, i := range block {
			if from := machine[number][k]; d.dump.Lines[from].Origin != d.lines[from].Origin {
				line := *code.Lines[i]
				line.Origin, lent.Lines[i] = d.lines[from].Origin, &line
			}
		}
	}
	return lent
}

// byBlock gives the indexes of each block's instructions, by the number in "bb.3.name:", "# %bb.3:" or ".LBB0_3:".
func byBlock(lines []*trace.Line) map[string][]int {
	blocks, number := map[string][]int{}, ""
	for i, line := range lines {
		if line.Opcode != "" && !slices.Contains(unprinted, line.Opcode) {
			blocks[number] = append(blocks[number], i)
		}
		_, rest, found := strings.Cut(line.Text, "bb.")
		if strings.HasPrefix(strings.TrimPrefix(line.Text, "."), "LBB") {
			_, rest, found = strings.Cut(line.Text, "_")
		}
		if found && IsLabel(line) {
			number = strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789"))
		}
	}
	return blocks
}
