package target

import (
	"cmp"
	"slices"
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

// Subtarget resolves the settings for a function with these attributes. As in llc,
// the function's own CPU wins over -mcpu, while -mattr is applied after its own features.
func (s Settings) Subtarget(attributes Attributes) *Subtarget {
	sub := &Subtarget{Settings: s, Attributes: attributes}
	table := For(s.Arch())
	if table == nil {
		return sub
	}
	base := s.Arch().Facts().defaults(sub, cmp.Or(attributes["target-cpu"], s.CPU))
	changes := slices.Concat([]string{base.features, attributes["target-features"]}, s.Features)
	sub.features = table.resolveFeatures(base.cpu, base.tuneCPU, changes)
	if sub.Has("zve32x") {
		sub.boundVLEN()
	}
	return sub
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
var vectorFeatures = []string{"v", "zve64d", "zve64f", "zve64x", "zve32f", "zve32x", "mve.fp", "mve",
	"neon", "avx512f", "avx2", "avx", "sse4.2"}

// String is the short form for a header: "rv64 +v", "thumbv8.1m.main +mve.fp".
func (s *Subtarget) String() string {
	name := strings.Replace(s.archName(), "riscv", "rv", 1)
	if i := slices.IndexFunc(vectorFeatures, s.Has); i >= 0 {
		return name + " +" + vectorFeatures[i]
	}
	return name
}
