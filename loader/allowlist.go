package loader

import (
	"path"
	"slices"
	"strings"
)

// allowlist has the flags that a file may ask for: none loads code, or names a file to read or write.
var allowlist = []string{
	// The target and its ABI.
	"mtriple", "target", "march", "mcpu", "mtune", "mattr", "mfpu", "mabi", "target-abi", "float-abi", "mfloat-abi",
	"mthumb", "marm", "m32", "m64", "mavx*", "msse*", "mfma", "mbmi*", "mno-avx*", "mno-sse*", "mno-fma", "mexecute-only",
	"mapx*", "mssse3", "mpopcnt", "mlzcnt", "mmovbe", "madx", "mf16c", "mgfni", "maes", "mvaes", "m*pclmul*", "mprefer-vector-width",
	"msve-vector-bits", "m*strict-align", "m*unaligned-access", "mgeneral-regs-only",
	"mrvv-vector-bits", "relocation-model", "code-model", "mcmodel", "frame-pointer", "fpic", "fPIC", "fno-pic",
	// What to run.
	"run-pass", "passes", "p", "start-before", "start-after", "stop-before", "stop-after", "riscv-codegenprepare", "fast-isel", "fast-isel-abort", "global-isel",
	// Optimisation.
	"O", "O[0-3szg]", "Ofast", "ffreestanding", "fno-builtin", "fwrapv", "fno-strict-aliasing", "fomit-frame-pointer", "fno-omit-frame-pointer",
	"f*vectorize", "f*unroll-loops", "fno-inline", "std", "g", "gline-tables-only", "w",
	// Floating point.
	"f*-math", "f*-math-only", "f*math-errno", "f*signed-zeros", "f*unsafe-math-optimizations", "ffp-contract", "ffp-model", "ffp-exception-behavior",
	"fp-contract", "enable-*-fp-math", "denormal-fp-math",
	// Switches of the back end.
	"arm-*", "riscv-v-*", "riscv-enable-vl-optimizer", "tail-predication", "enable-subreg-liveness", "enable-arm-maskedgatscat",
	"enable-arm-maskedldst", "prefer-predicate-over-epilogue", "force-vector-width", "force-vector-interleave", "mve-max-interleave-factor",
	"disable-arm-loloops", "x86-cmov-converter", "x86-asm-syntax",
}

// allowedPasses only rewrite the code. Others write files (dot-cfg, insert-gcov-profiling) or start programs (view-cfg).
var allowedPasses = strings.Fields(`riscv-* arm-* mve-* x86-* loop-* lower-* expand-* gvn* interleaved-* inst[cs]* aggressive-instcombine
	adce bdce dce dse always-inline inline argpromotion atomic-expand codegenprepare complex-deinterleaving consthoist
	constraint-elimination correlated-propagation div-rem-pairs early-cse float2int function-attrs globalopt hardware-loops indvars
	infer-alignment ipsccp jump-threading lcssa licm load-store-vectorizer mem2reg memcpyopt mergeicmps newgvn reassociate
	scalarize-masked-mem-intrin scalarizer sccp select-optimize simple-loop-unswitch simplifycfg sink slp-vectorizer slsr sroa
	tailcallelim typepromotion vector-combine`)

// allowed reports whether a flag on a RUN line may be passed on.
func allowed(name, value string) bool {
	if name == "mllvm" {
		name, value, _ = strings.Cut(strings.TrimLeft(value, "-"), "=")
		return name != "mllvm" && allowed(name, value)
	}
	return isPlain(name) && isPlain(value) && matchesAny(allowlist, name)
}

// allowedTo is allowed for a tool, which runs the passes that the file names.
func allowedTo(tool, name, value string) bool {
	switch {
	case !allowed(name, value):
		return false
	case !slices.Contains(passFlags, name):
		return true
	case tool == "opt":
		return matchesAny(allowedPasses, firstPass(value))
	}
	// These are the passes of llc that write a graph to a file, or start a viewer.
	return !slices.ContainsFunc(strings.Split(value, ","), func(pass string) bool { return matchesAny([]string{"dot-*", "view-*"}, pass) })
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// isPlain rules out paths, response files and a pass's parameters.
func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("+-_.,()", r)
	})
}
