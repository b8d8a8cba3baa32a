package target

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Attributes are a function's IR attributes. "target-cpu"="x" is target-cpu: x,
// vscale_range(2,4) is vscale_range: 2,4, and optnone has an empty value.
type Attributes map[string]string

// Subtarget is what one function is compiled for.
type Subtarget struct {
	Settings
	Attributes Attributes
	// MinVLEN and MaxVLEN bound a RISC-V vector register, in bits. They are 0 without a vector extension.
	MinVLEN, MaxVLEN int

	features map[string]bool
}

const (
	vectorBlockBits = 64 // what vscale counts
	largestVLEN     = 65536
)

// Subtarget resolves the settings for a function with these attributes. As in llc,
// the function's own CPU wins over -mcpu, while -mattr is applied after its own features.
func (s Settings) Subtarget(attributes Attributes) *Subtarget {
	sub := &Subtarget{Settings: s, Attributes: attributes}
	table := For(s.Arch())
	if table == nil {
		return sub
	}
	cpu, tuneCPU, fromTriple := sub.defaults(cmp.Or(attributes["target-cpu"], s.CPU))
	changes := slices.Concat([]string{fromTriple, attributes["target-features"]}, s.Features)
	sub.features = table.resolveFeatures(cpu, tuneCPU, changes)
	if sub.Has("zve32x") {
		sub.boundVLEN()
	}
	return sub
}

// defaults gives the processors and the features that follow from the triple.
func (s *Subtarget) defaults(asked string) (cpu, tuneCPU, features string) {
	cpu, tuneCPU = cmp.Or(asked, "generic"), s.Attributes["tune-cpu"]
	switch s.Arch() {
	case RISCV:
		if cpu == "generic" {
			cpu = fmt.Sprint("generic-rv", s.PointerBits())
		}
		return cpu, cmp.Or(tuneCPU, cpu), ""
	case ARM:
		return cpu, cpu, armFeatures(s.archName(), cpu)
	}
	if asked == "x86-64" {
		asked = "generic"
	}
	features = "+32bit-mode"
	if s.PointerBits() == 64 {
		features = "+64bit-mode,+sse2"
	}
	return cpu, cmp.Or(tuneCPU, asked, "i586"), features
}

// armFeatures reads a name like thumbv8.1m.main, whose architecture counts unless a processor is named.
func armFeatures(arch, cpu string) string {
	var features []string
	if _, version, ok := strings.Cut(arch, "v"); ok && cpu == "generic" {
		for name := range For(ARM).features() {
			if plain := strings.ReplaceAll(name, "-", ""); plain == "armv"+version || plain == "armv"+version+"a" {
				features = append(features, "+"+name)
			}
		}
	}
	if strings.HasPrefix(arch, "thumb") {
		features = append(features, "+thumb-mode,+v4t")
	}
	return strings.Join(features, ",")
}

// boundVLEN takes each bound from its switch, else from vscale_range, else from the zvl features.
func (s *Subtarget) boundVLEN() {
	low, high, ranged := strings.Cut(s.Attributes["vscale_range"], ",")
	if !ranged {
		high = low
	}
	least := s.vectorBits("riscv-v-vector-bits-min", low)
	for vlen := 32; vlen <= largestVLEN; vlen *= 2 {
		if s.Has("zvl" + strconv.Itoa(vlen) + "b") {
			least = max(least, vlen)
		}
	}
	s.MinVLEN = least
	s.MaxVLEN = max(least, cmp.Or(s.vectorBits("riscv-v-vector-bits-max", high), largestVLEN))
}

// vectorBits is one bound as a power of two, or 0 if none is set that LLVM would use.
func (s *Subtarget) vectorBits(flag, vscale string) int {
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

// Has reports whether a feature is on, by LLVM's name for it, tuning features included.
func (s *Subtarget) Has(feature string) bool { return s.features[feature] }

// PointerBits is 32 or 64.
func (s *Subtarget) PointerBits() int {
	if name := s.archName(); name == "" || strings.Contains(name, "64") || name == "s390x" {
		return 64
	}
	return 32
}

// vectorFeatures are what a header mentions, best first.
var vectorFeatures = []string{"v", "zve64d", "zve64f", "zve64x", "zve32f", "zve32x", "mve.fp", "mve", "neon", "avx512f", "avx2", "avx", "sse4.2"}

// String is the short form for a header: "rv64 +v", "thumbv8.1m.main +mve.fp".
func (s *Subtarget) String() string {
	name := strings.Replace(s.archName(), "riscv", "rv", 1)
	if i := slices.IndexFunc(vectorFeatures, s.Has); i >= 0 {
		return name + " +" + vectorFeatures[i]
	}
	return name
}
