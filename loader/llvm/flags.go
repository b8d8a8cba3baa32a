package llvm

import (
	"os"
	"slices"
	"strings"

	"foldstep/engine/target"
)

// The flags of llc that choose what is written, or where. A user's command is watched
// without them, so that none of the user's files is touched and the log is as it is expected.
var (
	outputSwitches = strings.Fields(`S time-passes time-trace stats asm-verbose print-after-all print-before-all print-changed print-module-scope
		print-after-isel print-isel-input`)
	// The value of these may be the next word.
	outputOptions = strings.Fields(`o x filetype stop-before stop-after split-dwarf-output split-dwarf-file time-trace-file info-output-file
		stats-file ir-dump-directory print-on-crash-path print-after print-before filter-print-funcs filter-passes debug-pass
		pass-remarks pass-remarks-missed pass-remarks-analysis pass-remarks-output pass-remarks-filter pass-remarks-format`)
)

// withoutLLCOutputs is a command line of llc less its outputs and its input file.
func withoutLLCOutputs(words []string, input string) []string {
	return slices.DeleteFunc(withoutOptions(words, outputOptions...), func(word string) bool {
		if !strings.HasPrefix(word, "-") {
			return sameFile(word, input)
		}
		name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		return name == "" || slices.Contains(outputSwitches, name)
	})
}

// valuedFlags finds the flags with these names, and spells each as -name=value.
func valuedFlags(words []string, names ...string) (found []string) {
	for i, word := range words {
		name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !joined && i+1 < len(words) {
			value = words[i+1]
		}
		if strings.HasPrefix(word, "-") && slices.Contains(names, name) {
			found = append(found, "-"+name+"="+value)
		}
	}
	return found
}

// withoutOptions leaves out the flags with these names, and their values.
func withoutOptions(words []string, names ...string) (kept []string) {
	for i := 0; i < len(words); i++ {
		name, _, joined := strings.Cut(strings.TrimLeft(words[i], "-"), "=")
		switch {
		case !strings.HasPrefix(words[i], "-") || !slices.Contains(names, name):
			kept = append(kept, words[i])
		case !joined:
			i++
		}
	}
	return kept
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
	return slices.Concat(flags, clangFeatures(s.Features), throughClang(s.Flags))
}

func clangFeatures(features []string) (flags []string) {
	for _, feature := range features {
		flags = append(flags, "-Xclang", "-target-feature", "-Xclang", feature)
	}
	return flags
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
