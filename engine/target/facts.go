package target

import "strings"

// Facts is what generic code needs to know of a family, so that it need not ask which family it has.
type Facts struct {
	// AssumedTriple and AssumedFeature stand in where a file of MIR states no target.
	AssumedTriple, AssumedFeature string
	// ClangCPUFlag is the flag by which clang's driver takes the name of a processor.
	ClangCPUFlag string
	// AssemblyNames maps a register's name in assembly to that in MIR, where the two differ: a0 to $x10.
	AssemblyNames map[string]string
	// ByteMasks is set if a predicate register has a bit for each byte of a vector, rather than for each lane.
	ByteMasks bool

	vectorSizes []vectorSize // widest first
	dataLayout  func(archName, system string) string
	defaults    func(s *Subtarget, askedCPU string) defaults
}

// A vectorSize is the number of bits that a vector register has with a feature.
type vectorSize struct {
	feature string
	bits    int
}

// defaults is what follows from a triple and a processor, before any feature is asked for.
type defaults struct {
	cpu, tuneCPU string
	features     string // as in -mattr
}

// The data layout of the 64-bit targets, as far as it matters to the sizes and alignments of types.
const layout64 = "i64:64-i128:128-f80:128-S128"

var otherFacts = &Facts{
	ClangCPUFlag: "-mcpu=",
	dataLayout:   func(string, string) string { return layout64 },
}

// Facts returns the facts about the family.
func (a Arch) Facts() *Facts {
	switch a {
	case RISCV:
		return riscvFacts
	case ARM:
		return armFacts
	case X86:
		return x86Facts
	}
	return otherFacts
}

// DataLayout is the datalayout string that a module for the triple has if it states none.
func (s Settings) DataLayout() string {
	archName, system, _ := strings.Cut(s.Triple, "-")
	return s.Arch().Facts().dataLayout(archName, system)
}

// VectorBits is the size of a vector register, the least one if it is not fixed. It is 0 without vector registers.
func (s *Subtarget) VectorBits() int {
	for _, size := range s.Arch().Facts().vectorSizes {
		if s.Has(size.feature) {
			return size.bits
		}
	}
	return s.MinVLEN
}
