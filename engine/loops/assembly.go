package loops

import (
	"slices"
	"strings"

	"foldstep/engine/ir"
)

// Block is a basic block of the assembly, with what LLVM's comments say of it.
type Block struct {
	Label        string // "BB0_3", also for a block that needs no label
	IRName       string // of the IR block that it comes from; may be empty
	Header       string // the Label of the header of the innermost loop around it; empty outside loops
	Depth        int    // of that loop
	Instructions []Instruction
}

// Instruction is one instruction of the assembly.
type Instruction struct {
	Mnemonic, Operands string
	Place              Place
	Spill, Reload      bool // by the register allocator's own comment
	// Setting is the last vsetvli or vsetivli above it in the text, as its operands; only RISC-V has one.
	Setting string
}

func (in Instruction) String() string {
	if in.Operands == "" {
		return in.Mnemonic
	}
	return in.Mnemonic + " " + in.Operands
}

// EndsHardwareLoop holds for Arm's le and letp, where they count in lr.
func (in Instruction) EndsHardwareLoop() bool {
	return (in.Mnemonic == "le" || in.Mnemonic == "letp") && strings.HasPrefix(in.Operands, "lr")
}

// machineCode is the blocks of the assembly that belong to one loop and to none inside it.
type machineCode []*Block

func (code machineCode) instructions() (all []Instruction) {
	for _, b := range code {
		all = append(all, b.Instructions...)
	}
	return all
}

func (code machineCode) headers() (labels []string) {
	for _, b := range code {
		if b.Label == b.Header {
			labels = append(labels, b.Label)
		}
	}
	return labels
}

// assignBlocks gives each loop of the IR its blocks of the assembly. It also returns the machine loops that no loop of the IR accounts for.
func assignBlocks(f *ir.Function, nest *ir.Cycles, blocks []*Block) (codeOf map[*ir.Cycle]machineCode, generated []machineCode) {
	loopNamed := map[string]*ir.Cycle{}
	for _, b := range f.Blocks {
		loopNamed[b.BareName()] = nest.CycleOf(b)
	}
	var headers []string
	machineLoops := map[string]machineCode{}
	for _, b := range blocks {
		if b.Header == "" {
			continue
		}
		if machineLoops[b.Header] == nil {
			headers = append(headers, b.Header)
		}
		machineLoops[b.Header] = append(machineLoops[b.Header], b)
	}

	codeOf = map[*ir.Cycle]machineCode{}
	for _, header := range headers {
		code := machineLoops[header]
		if l := code.origin(loopNamed); l != nil {
			codeOf[l] = append(codeOf[l], code...)
		} else {
			generated = append(generated, code)
		}
	}

	// A loop that is irreducible by now, or shares its header with another, has no comments of its own.
	unmarked := map[*ir.Cycle]bool{}
	for _, l := range nest.All {
		unmarked[l] = codeOf[l] == nil
	}
	for l, code := range codeOf {
		codeOf[l] = slices.DeleteFunc(code, func(b *Block) bool { return unmarked[loopNamed[b.IRName]] && b.Label != b.Header })
	}
	for _, b := range blocks {
		if l := loopNamed[b.IRName]; unmarked[l] && b.Label != b.Header {
			codeOf[l] = append(codeOf[l], b)
		}
	}
	return codeOf, generated
}

// origin returns the loop of the IR that a machine loop comes from: that of its header, or else of another block. It may be nil.
func (code machineCode) origin(loopNamed map[string]*ir.Cycle) (found *ir.Cycle) {
	for _, b := range code {
		l := loopNamed[b.IRName]
		switch {
		case l == nil:
		case b.Label == b.Header:
			return l
		case found == nil:
			found = l
		}
	}
	return found
}
