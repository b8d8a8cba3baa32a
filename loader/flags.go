package loader

import (
	"cmp"
	"slices"
	"strings"

	"foldstep/engine/passes"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
)

// flags is a tool's command line, sorted by what foldstep does with each flag.
type flags struct {
	target.Settings
	clang   []string // as clang spells them
	dropped []string
	// pipeline has the flags of llc that say which passes run, each as -name=value.
	pipeline []string
}

// withValue lists the flags whose value may be the next word.
var withValue = []string{
	"o", "x", "mtriple", "march", "mcpu", "mattr", "target", "triple", "target-abi", "float-abi", "mllvm",
	"run-pass", "passes", "p", "start-before", "start-after", "stop-before", "stop-after", "relocation-model", "code-model",
}

// passFlags name the pass whose input the file is.
var passFlags = []string{"run-pass", "passes", "p", "start-before"}

// pipelineFlags say which of llc's passes run.
var pipelineFlags = []string{"run-pass", "start-before", "start-after", "stop-before", "stop-after"}

// outputFlags lists the flags that only say what a test prints or checks.
var outputFlags = []string{
	"", "o", "x", "S", "c", "emit-llvm", "filetype", "verify-machineinstrs", "simplify-mir", "asm-verbose",
	"disable-output", "verify-each",
}

// add takes in a command line. A flag that keep turns down is dropped.
func (f *flags) add(words []string, keep func(name, value string) bool) {
	for len(words) > 0 {
		flag := words[0]
		words = words[1:]
		if !strings.HasPrefix(flag, "-") {
			continue
		}
		name, value, joined := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		if !joined && len(words) > 0 && slices.Contains(withValue, name) {
			flag, value, words = flag+"="+words[0], words[0], words[1:]
		}
		switch {
		case slices.Contains(outputFlags, name):
		case !keep(name, value):
			f.dropped = append(f.dropped, flag)
		case f.Tool != "clang":
			f.set(flag, name, value)
		case name == "mllvm":
			f.clang = append(f.clang, "-mllvm", value)
		case name == "target":
			f.clang = append(f.clang, "--target="+value)
		default:
			f.clang = append(f.clang, flag)
		}
	}
}

func (f *flags) set(flag, name, value string) {
	if slices.Contains(pipelineFlags, name) {
		f.pipeline = append(f.pipeline, "-"+name+"="+value)
	}
	switch {
	case name == "mtriple":
		f.Triple = value
	case name == "march":
		f.Triple = cmp.Or(f.Triple, map[string]string{"x86-64": "x86_64", "x86": "i386"}[value], value)
	case name == "mcpu":
		f.CPU = value
	case name == "mattr":
		f.Features = append(f.Features, strings.FieldsFunc(value, func(r rune) bool { return r == ',' })...)
	case isOptLevel(name):
		f.OptLevel = cmp.Or(value, name[1:])
	case slices.Contains(passFlags, name):
		f.Pass = cmp.Or(f.Pass, firstPass(value))
	case slices.Contains(pipelineFlags, name):
	case passes.Find(name) != nil:
		f.Pass = name
	default:
		f.Flags = append(f.Flags, flag)
	}
}

func isOptLevel(name string) bool {
	return slices.Contains([]string{"O", "O0", "O1", "O2", "O3", "Os", "Oz", "Og", "Ofast"}, name)
}

// firstPass is the one whose input the file is.
func firstPass(pipeline string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(pipeline, "function("), ",")
	return strings.TrimSuffix(first, ")")
}

// targetSwitches are those of LLVM's that say what a function is compiled for.
var targetSwitches = strings.Fields(`mtriple march mcpu mattr riscv-v-vector-bits-min riscv-v-vector-bits-max`)

// unusedByModel lists the flags that change nothing in what the model does with a text.
func unusedByModel(words []string, form trace.Form) []string {
	var sorted flags
	sorted.add(words, func(name, _ string) bool {
		return slices.Contains(slices.Concat(targetSwitches, passes.Switches()), name) || slices.Contains(passFlags, name) || passes.Find(name) != nil ||
			isOptLevel(name) && form != trace.MIR
	})
	return sorted.dropped
}

// checkTriple is for a triple that the user typed.
func checkTriple(s target.Settings) error {
	if s.Triple == "" || s.HasKnownArch() {
		return nil
	}
	meant, _, _ := strings.Cut(strings.NewReplacer("x86-64", "x86_64", "rv32", "riscv32", "rv64", "riscv64").Replace(s.Triple), "-")
	return problem.New("the triple %s starts with no architecture that LLVM has", s.Triple).
		Suggest("The model is for triples such as riscv32, riscv64, thumbv8.1m.main-none-eabihf and x86_64.").DidYouMean(meant, target.ArchNames)
}

// overlay puts the user's settings over a RUN line's.
func overlay(run, user target.Settings) target.Settings {
	if user.Triple != "" && run.Triple != "" && user.Arch() != run.Arch() {
		run = target.Settings{Tool: run.Tool, OptLevel: run.OptLevel}
	}
	return target.Settings{
		Tool: run.Tool, Pass: cmp.Or(user.Pass, run.Pass), Triple: cmp.Or(user.Triple, run.Triple),
		CPU: cmp.Or(user.CPU, run.CPU), OptLevel: cmp.Or(user.OptLevel, run.OptLevel),
		Features: slices.Concat(run.Features, user.Features), Flags: slices.Concat(run.Flags, user.Flags),
	}
}
