package target

import (
	"regexp"
	"slices"
	"strings"
)

// ArchNames are what a triple may start with in LLVM 22, the common ones first. Some also take a version.
var ArchNames = strings.Fields(`riscv64 riscv32 x86_64 arm thumb thumbv8.1m.main aarch64 i386 i486 i586 i686 i786 i886 i986 amd64 x86_64h
	riscv32be riscv64be armeb thumbeb xscale xscaleeb aarch64_be aarch64_32 arm64 arm64e arm64ec arm64_32
	amdgcn r600 amdil amdil64 arc avr bpf bpfeb bpfel bpf_be bpf_le csky dxil hexagon hsail hsail64 kalimba lanai loongarch32 loongarch64 m68k
	mips mipseb mipsel mipsr6 mipsr6el mipsallegrex mipsallegrexel mipsisa32r6 mipsisa32r6el mipsn32 mipsn32el mipsn32r6 mipsn32r6el
	mips64 mips64eb mips64el mips64r6 mips64r6el mipsisa64r6 mipsisa64r6el msp430 nvptx nvptx64
	powerpc powerpcspe powerpcle powerpc64 powerpc64le ppc ppcle ppc32 ppc32le ppc64 ppc64le ppu renderscript32 renderscript64
	s390x systemz shave sparc sparcel sparcv9 sparc64 spir spir64 spirv spirv32 spirv64 tce tcele ve wasm32 wasm64 xcore xtensa`)

// HasKnownArch reports whether LLVM has the architecture that the triple starts with.
func (s Settings) HasKnownArch() bool {
	const versioned = `^((arm|thumb)(eb)?v|spirv(32v|64v)?|dxilv|kalimba)\d[\w.]*$`
	return slices.Contains(ArchNames, s.archName()) || regexp.MustCompile(versioned).MatchString(s.archName())
}
