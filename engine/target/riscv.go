package target

import (
	"cmp"
	"math/bits"
	"strconv"
	"strings"
)

// RISCVNames has the names that assembly gives to $x0 to $x31.
var RISCVNames = strings.Fields("zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6")

var riscvFacts = &Facts{
	AssumedTriple:  "riscv64",
	AssumedFeature: "+v",
	ClangCPUFlag:   "-mcpu=",
	AssemblyNames:  riscvAssemblyNames(),
	dataLayout:     riscvLayout,
	defaults:       riscvDefaults,
}

func riscvAssemblyNames() map[string]string {
	names := make(map[string]string, len(RISCVNames))
	for number, name := range RISCVNames {
		names[name] = "$x" + strconv.Itoa(number)
	}
	return names
}

func riscvLayout(archName, _ string) string {
	if strings.HasPrefix(archName, "riscv32") {
		return "p:32:32-i64:64-S128"
	}
	return layout64
}

func riscvDefaults(s *Subtarget, cpu string) defaults {
	if cpu == "" || cpu == "generic" {
		cpu = "generic-rv" + strconv.Itoa(s.PointerBits())
	}
	return defaults{cpu: cpu, tuneCPU: cmp.Or(s.Attributes["tune-cpu"], cpu)}
}

const (
	vectorBlockBits = 64 // what vscale counts
	largestVLEN     = 65536
)

// boundVLEN takes each bound from its switch, else from vscale_range, else from the zvl features.
func (s *Subtarget) boundVLEN() {
	low, high, ranged := strings.Cut(s.Attributes["vscale_range"], ",")
	if !ranged {
		high = low
	}
	least := s.vlenBound("riscv-v-vector-bits-min", low)
	for vlen := 32; vlen <= largestVLEN; vlen *= 2 {
		if s.Has("zvl" + strconv.Itoa(vlen) + "b") {
			least = max(least, vlen)
		}
	}
	s.MinVLEN = least
	s.MaxVLEN = max(least, cmp.Or(s.vlenBound("riscv-v-vector-bits-max", high), largestVLEN))
}

// vlenBound is one bound as a power of two, or 0 if none is set that LLVM would use.
func (s *Subtarget) vlenBound(flag, vscale string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(vscale))
	n *= vectorBlockBits
	if value, given := s.Flag(flag); given {
		n, _ = strconv.Atoi(value)
	}
	if n < vectorBlockBits || n > largestVLEN {
		return 0
	}
	return 1 << (bits.Len(uint(n)) - 1)
}
