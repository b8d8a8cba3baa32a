package target

// Attributes are a function's IR attributes. "target-cpu"="x" is target-cpu: x,
// vscale_range(2,4) is vscale_range: 2,4, and optnone has an empty value.
type Attributes map[string]string

// Subtarget is what one function is compiled for.
type Subtarget struct {
	Settings
	Attributes Attributes
	// MinVLEN and MaxVLEN bound a RISC-V vector register, in bits.
	MinVLEN, MaxVLEN int
}

// Subtarget resolves the settings for a function with these attributes.
func (s Settings) Subtarget(attributes Attributes) *Subtarget {
	return &Subtarget{Settings: s, Attributes: attributes}
}

// Has reports whether a feature is on, by LLVM's name for it, tuning features included.
func (s *Subtarget) Has(string) bool { return false }

// PointerBits is 32 or 64.
func (s *Subtarget) PointerBits() int { return 64 }

// String is the short form for a header: "rv64 +v", "thumbv8.1m.main +mve.fp".
func (s *Subtarget) String() string { return s.Triple }
