// Package target holds the facts about RISC-V, ARM and x86 that rules and
// machines need: opcodes, registers and features, generated from libLLVM 22.
package target

import (
	"slices"
	"strings"
)

// Arch is a family of targets that share one table.
type Arch string

// The families that foldstep has tables for.
const (
	Other Arch = ""
	RISCV Arch = "riscv"
	ARM   Arch = "arm"
	X86   Arch = "x86"
)

// Archs lists the families that foldstep has tables for.
func Archs() []Arch { return []Arch{RISCV, ARM, X86} }

// Settings is how a file is to be compiled: the user's flags over its RUN line.
type Settings struct {
	Tool     string   `json:"tool,omitzero"` // of the RUN line: llc, opt or clang; empty without one
	Pass     string   `json:"pass,omitzero"` // asked for by name
	Triple   string   `json:"triple,omitzero"`
	CPU      string   `json:"cpu,omitzero"`
	Features []string `json:"features,omitzero"` // as in -mattr: +v, -c
	OptLevel string   `json:"optLevel,omitzero"` // as in -O2; empty if not given
	Flags    []string `json:"flags,omitzero"`    // LLVM's other switches, each as -name or -name=value
}

// Arch is the family of the triple.
func (s Settings) Arch() Arch {
	switch name := s.archName(); {
	case strings.HasPrefix(name, "riscv"):
		return RISCV
	case strings.HasPrefix(name, "thumb"), strings.HasPrefix(name, "arm") && !strings.HasPrefix(name, "arm64"):
		return ARM
	case slices.Contains([]string{"x86_64", "x86_64h", "amd64", "i386", "i486", "i586", "i686"}, name):
		return X86
	}
	return Other
}

func (s Settings) archName() string {
	name, _, _ := strings.Cut(s.Triple, "-")
	return name
}

// Flag returns the last value of a switch, named without its dash. A bare switch is "true".
func (s Settings) Flag(name string) (value string, given bool) {
	for _, flag := range slices.Backward(s.Flags) {
		if key, value, hasValue := strings.Cut(strings.TrimLeft(flag, "-"), "="); key == name {
			if !hasValue {
				value = "true"
			}
			return value, true
		}
	}
	return "", false
}

// Switched reports whether a boolean switch is on.
func (s Settings) Switched(name string) bool {
	value, _ := s.Flag(name)
	return value == "1" || strings.EqualFold(value, "true")
}
