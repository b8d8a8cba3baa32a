package llvm

import (
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"foldstep/engine/target"
	"foldstep/loader/problem"
)

// The flags that choose what is written, or where. A user's command is watched
// without them, so that none of the user's files is touched and the log is as it is expected.
var (
	outputSwitches = strings.Fields(`c S E M MM MD MMD MP MG MV emit-llvm emit-ast fsyntax-only save-temps save-stats
		ftime-trace ftime-report time-passes fsave-optimization-record foptimization-record-file fproc-stat-report
		fstack-usage gsplit-dwarf ftest-coverage fcrash-diagnostics-dir gen-reproducer fmodule-output time-trace v
		g0 asm-verbose print-after-all print-before-all print-changed debug-pass fdebug-prefix-map`)
	// The value of these may be the next word.
	outputOptions = strings.Fields(`o output MF MT MQ MJ dumpdir serialize-diagnostics dependency-file dependency-dot
		gen-cdb-fragment-path filetype stop-before stop-after pass-remarks-output split-dwarf-output split-dwarf-file
		time-trace-file info-output-file stats-file ir-dump-directory opt-record-file stack-usage-file print-on-crash-path
		print-after print-before filter-print-funcs`)
)

// withoutOutputs is the user's command line less its outputs and its input file.
func withoutOutputs(words []string, input string, forClang bool) ([]string, error) {
	words, err := expandResponseFiles(words, 0)
	if err != nil {
		return nil, err
	}
	var kept []string
	for len(words) > 0 {
		width := 1 // in words: -mllvm and its like pass on the next one
		if slices.Contains([]string{"-mllvm", "-Xclang", "-Xpreprocessor"}, words[0]) && len(words) > 1 {
			width = 2
		}
		flag := words[width-1]
		name, _, joined := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		switch {
		case !strings.HasPrefix(flag, "-"):
			if !sameFile(flag, input) {
				kept = append(kept, words[:width]...)
			}
		case slices.Contains(outputOptions, name):
			if !joined {
				width *= 2
			}
		case slices.Contains(outputSwitches, name), forClang && width == 1 && joinsOutput(flag):
		case forClang && name == "ffile-prefix-map": // the half that changes no code would hide the user's file
			kept = append(kept, strings.Replace(flag, name, "fmacro-prefix-map", 1))
		case forClang && name == "flto":
			return nil, problem.New("with %s the back end runs in the linker, where foldstep cannot watch it", flag).
				Suggest("Leave the flag out, or open the bitcode that the linker keeps under --save-temps.")
		default:
			kept = append(kept, words[:width]...)
		}
		words = words[min(width, len(words)):]
	}
	return kept, nil
}

// joinsOutput holds for -ofile, -MFfile and -Wp,-MD,file.
func joinsOutput(flag string) bool {
	return !strings.HasPrefix(flag, "-obj") && slices.ContainsFunc([]string{"-o", "-MF", "-MT", "-MQ", "-MJ", "-Wp,-M"},
		func(prefix string) bool { return strings.HasPrefix(flag, prefix) })
}

func expandResponseFiles(words []string, depth int) ([]string, error) {
	const deepest = 8
	var expanded []string
	for _, word := range words {
		path, isFile := strings.CutPrefix(word, "@")
		if !isFile {
			expanded = append(expanded, word)
			continue
		}
		if depth == deepest {
			return nil, problem.New("the response file %s leads back to itself", path)
		}
		text, err := os.ReadFile(path)
		var inner []string
		if err == nil {
			inner, err = shellquote.Split(string(text))
		}
		if err != nil {
			return nil, problem.New("cannot read the response file %s: %v", path, err)
		}
		if inner, err = expandResponseFiles(inner, depth+1); err != nil {
			return nil, err
		}
		expanded = append(expanded, inner...)
	}
	return expanded, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// llcFlags spells settings for llc and opt.
func llcFlags(s target.Settings) []string {
	flags := prefixed(nil, "-mtriple=", s.Triple)
	flags = prefixed(flags, "-mcpu=", s.CPU)
	flags = prefixed(flags, "-mattr=", strings.Join(s.Features, ","))
	if s.Tool != "opt" {
		// llc has no level for size: that is an attribute of each function.
		flags = prefixed(flags, "-O", strings.NewReplacer("fast", "3", "s", "2", "z", "2", "g", "1").Replace(s.OptLevel))
	}
	return append(flags, s.Flags...)
}

// clangFlags spells settings for clang.
func clangFlags(s target.Settings) []string {
	cpu := "-mcpu="
	if s.Arch() == target.X86 || s.Triple == "" && strings.HasPrefix(s.CPU, "x86") {
		cpu = "-march="
	}
	flags := prefixed(nil, "--target=", s.Triple)
	flags = prefixed(flags, cpu, s.CPU)
	flags = prefixed(flags, "-O", s.OptLevel)
	for _, feature := range s.Features {
		flags = append(flags, "-Xclang", "-target-feature", "-Xclang", feature)
	}
	return append(flags, throughClang(s.Flags)...)
}

func throughClang(switches []string) []string {
	var flags []string
	for _, s := range switches {
		flags = append(flags, "-mllvm", s)
	}
	return flags
}

func prefixed(flags []string, prefix, value string) []string {
	if value == "" {
		return flags
	}
	return append(flags, prefix+value)
}

// readSettings finds the target and LLVM's switches in a command line of llc or of clang -cc1.
func readSettings(words []string, cc1 bool) target.Settings {
	s := target.Settings{Tool: "llc"}
	for i, word := range words {
		name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !joined && i+1 < len(words) {
			value = words[i+1]
		}
		switch {
		case !strings.HasPrefix(word, "-"):
		case name == "mtriple", name == "triple":
			s.Triple = value
		case name == "mcpu", name == "target-cpu":
			s.CPU = value
		case name == "mattr", name == "target-feature":
			s.Features = append(s.Features, strings.Split(value, ",")...)
		case name == "mllvm":
			s.Flags = append(s.Flags, value)
		case strings.HasPrefix(word, "-O"):
			s.OptLevel = strings.TrimPrefix(word[2:], "=")
		case !cc1:
			s.Flags = append(s.Flags, word)
		}
	}
	return s
}
