package target

import (
	"cmp"
	"strings"
)

var x86Facts = &Facts{
	AssumedTriple: "x86_64",
	ClangCPUFlag:  "-march=",
	vectorSizes:   []vectorSize{{"avx512f", 512}, {"avx", 256}, {"sse", 128}},
	dataLayout:    x86Layout,
	defaults:      x86Defaults,
}

func x86Layout(archName, system string) string {
	is64Bit := strings.Contains(archName, "64")
	switch {
	case !is64Bit && strings.Contains(system, "win"):
		return "p:32:32-i64:64-i128:128-f80:128-a:0:32-S32"
	case !is64Bit:
		return "p:32:32-i128:128-f64:32:64-f80:32-S128"
	case strings.HasSuffix(system, "x32"):
		return "p:32:32-" + layout64
	}
	return layout64
}

func x86Defaults(s *Subtarget, cpu string) defaults {
	tuneCPU := cmp.Or(cpu, "i586")
	if cpu == "x86-64" {
		tuneCPU = "generic"
	}
	features := "+32bit-mode"
	if s.PointerBits() == 64 {
		features = "+64bit-mode,+sse2"
	}
	return defaults{cpu: cmp.Or(cpu, "generic"), tuneCPU: cmp.Or(s.Attributes["tune-cpu"], tuneCPU), features: features}
}
