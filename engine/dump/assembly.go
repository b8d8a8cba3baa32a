package dump

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/trace"
)

// unprinted lists the machine instructions that are none in the assembly.
var unprinted = []string{
	"CFI_INSTRUCTION", "KILL", "IMPLICIT_DEF", "BUNDLE", "EH_LABEL", "MEMBARRIER", "FAKE_USE", "CONSTPOOL_ENTRY",
	"JUMPTABLE_TBB", "JUMPTABLE_TBH", "JUMPTABLE_ADDRS",
}

// printedKeys is where the keys of printed machine instructions start, clear of those that a draft gives out.
const printedKeys trace.Key = 1 << 25

// PrintedFrom gives the key of the machine instruction that a line of assembly was printed from, if that is known.
func PrintedFrom(line *trace.Line) (instruction trace.Key, known bool) {
	return line.Key - printedKeys, line.Key > printedKeys
}

// LendOrigins links assembly to the machine code in the draft, and corrects its origins. The draft has kept those
// that passes dropped. An instruction that never had one, such as the load of a constant, gets that of its first
// reader, or else none. In LLVM's line table it counts as whatever stands above it.
func (d *Draft) LendOrigins(code *trace.Listing) *trace.Listing {
	if d == nil || d.form != trace.MIR || code.Form != trace.Assembly {
		return code
	}
	lent := &trace.Listing{Form: code.Form, Lines: slices.Clone(code.Lines)}
	served := servedOrigins(*d.Listing())
	for i, from := range pairAssembly(d.dump.Lines, code.Lines) {
		line, instruction := *code.Lines[i], d.lines[from]
		line.Key = printedKeys + instruction.Key
		if !strings.Contains(instruction.Text, " frame-setup ") { // the prologue counts as the function's first line
			line.Origin = cmp.Or(instruction.Origin, served[instruction.Key])
		}
		lent.Lines[i] = &line
	}
	return lent
}

// LendLinks gives the lines of other assembly the keys and origins of their counterparts in code. A draft that
// goes from that to code then ends with the links to the machine code, also on the lines that the two share.
func LendLinks(code, other *trace.Listing) *trace.Listing {
	lent := &trace.Listing{Form: other.Form, Lines: slices.Clone(other.Lines)}
	draft := NewDraft(other)
	for i, from := range match(other.Form, other.Lines, code.Lines, draft.texts, draft.normalised(code.Lines)).old {
		if _, isLinked := PrintedFrom(code.Lines[i]); isLinked && from != unmatched {
			line := *other.Lines[from]
			line.Key, line.Origin = code.Lines[i].Key, code.Lines[i].Origin
			lent.Lines[from] = &line
		}
	}
	return lent
}

// servedOrigins gives each instruction that has no origin the origin of the first that reads its result.
func servedOrigins(code trace.Listing) map[trace.Key]trace.Origin {
	flow := NewDataflow(NewFlow(code), Reader{})
	served := map[trace.Key]trace.Origin{}
	for _, b := range flow.Blocks {
		for _, reader := range b.Instructions {
			if reader.Origin.Line == 0 {
				continue
			}
			for queue := []*trace.Line{reader}; len(queue) > 0; queue = queue[1:] {
				for _, producer := range flow.SoleProducers(queue[0]) {
					if producer.Origin.Line == 0 && served[producer.Key].Line == 0 && !flow.Read(producer).IsFrame() {
						served[producer.Key] = reader.Origin
						queue = append(queue, producer)
					}
				}
			}
		}
	}
	return served
}

// pairAssembly maps the index of each line of assembly to that of its machine instruction. Where
// one of those is printed as several, the lines around it that have its origin stay unpaired.
func pairAssembly(machine, assembly []*trace.Line) map[int]int {
	pairs := map[int]int{}
	pairOff := func(printed, from []int) {
		if len(printed) == len(from) {
			for k, i := range printed {
				pairs[i] = from[k]
			}
		}
	}
	machineBlocks := byBlock(machine)
	for number, block := range byBlock(assembly) {
		if len(block) == len(machineBlocks[number]) {
			pairOff(block, machineBlocks[number])
			continue
		}
		printedRuns, printedLines := runs(assembly, block)
		machineRuns, machineLines := runs(machine, machineBlocks[number])
		Align(printedLines, machineLines, func(i, j int) { pairOff(printedRuns[i], machineRuns[j]) })
	}
	return pairs
}

// runs groups instructions as a line table does: a new group starts at each that has another source line.
func runs(lines []*trace.Line, block []int) (groups [][]int, sourceLines []string) {
	current := -1
	for _, i := range block {
		if line := lines[i].Origin.Line; line != current && (line > 0 || current < 0) {
			current = line
			groups, sourceLines = append(groups, nil), append(sourceLines, strconv.Itoa(line))
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], i)
	}
	return groups, sourceLines
}

// byBlock gives the indexes of each block's instructions, by the number in "bb.3.name:", "# %bb.3:" or ".LBB0_3:".
func byBlock(lines []*trace.Line) map[string][]int {
	blocks, number := map[string][]int{}, ""
	for i, line := range lines {
		if line.Opcode != "" && !slices.Contains(unprinted, line.Opcode) {
			blocks[number] = append(blocks[number], i)
		}
		if !IsLabel(line) {
			continue
		}
		_, rest, found := strings.Cut(line.Text, "bb.")
		if strings.HasPrefix(strings.TrimPrefix(line.Text, "."), "LBB") {
			_, rest, found = strings.Cut(line.Text, "_")
		}
		if found {
			number = strings.TrimSuffix(rest, strings.TrimLeft(rest, digits))
		}
	}
	return blocks
}
