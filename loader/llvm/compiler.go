package llvm

// NamesCompiler reports whether words are a whole command, and not only flags.
func NamesCompiler(words []string) bool {
	p, _ := cutProgram(words)
	return p.name != ""
}

// WithoutCompiler takes the compiler off a command, so that it is not run. The flags in implied say what its name did.
func WithoutCompiler(command []string) (implied, flags []string) {
	p, flags := cutProgram(command)
	if p.triple != "" {
		implied = append(implied, "--target="+p.triple)
	}
	if p.cxx {
		implied = append(implied, "-xc++")
	}
	return implied, flags
}
