package llvm

import "strings"

// NamesCompiler reports whether words are a whole command, and not only flags.
func NamesCompiler(words []string) bool {
	p, _ := cutProgram(words)
	return p.name != ""
}

// SplitCommand parts a build's command into its compiler and its flags. The compiler is empty
// if it is none that is known. The flags in implied say what its name does, for when it is left out.
func SplitCommand(command []string) (compiler string, implied, flags []string) {
	p, flags := cutProgram(command)
	if p.name == "" && len(flags) > 0 && !strings.HasPrefix(flags[0], "-") {
		flags = flags[1:]
	}
	if p.triple != "" {
		implied = append(implied, "--target="+p.triple)
	}
	if p.cxx {
		implied = append(implied, "-xc++")
	}
	return p.path, implied, flags
}
