package llvm

import (
	"cmp"
	"context"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/target"
	"foldstep/loader/problem"
)

// cc1Spellings has the flags of llc that clang -cc1 knows by another name. A name that ends in = takes its value in the same word.
var cc1Spellings = map[string]string{
	"target-abi":       "-target-abi",
	"relocation-model": "-mrelocation-model",
	"float-abi":        "-mfloat-abi",
	"code-model":       "-mcmodel=",
	"mtune":            "-tune-cpu",
}

// translateForClang has clang run its back end alone, as llc would with the
// command's words. It is for an installation that has no llc.
func (c *Command) translateForClang(ctx context.Context) error {
	s := c.Settings()
	if s.Triple == "" && IsBitcode(c.text) {
		return problem.New("without llc, foldstep cannot tell which target %s is for", c.path).Suggest("Name it with --mtriple.")
	}
	if own := targetTriple().FindSubmatch(c.text); s.Triple == "" && own != nil {
		s.Triple = string(own[1]) // clang would take its own default instead
	}
	// These are llc's defaults, where clang has others.
	flags := []string{"-disable-llvm-passes", "-O" + cmp.Or(s.OptLevel, "2"), "-mrelocation-model", "static", "-Wno-override-module"}
	if s.Triple != "" {
		flags = append(flags, "-triple", s.Triple)
	}
	if s.Arch() == target.ARM && strings.HasSuffix(s.Triple, "hf") {
		flags = append(flags, "-mfloat-abi", "hard")
	}
	if s.CPU != "" {
		flags = append(flags, "-target-cpu", s.CPU)
	}
	for _, feature := range s.Features {
		if !hasAnyPrefix(feature, "+", "-") {
			feature = "+" + feature
		}
		flags = append(flags, "-target-feature", feature)
	}
	for _, flag := range s.Flags {
		name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		switch spelling := cc1Spellings[name]; {
		case spelling == "" && !c.tool.Takes(ctx, "-"+name):
			return unlessCancelled(ctx, problem.New("this LLVM has no llc, and its clang does not take %s", flag).
				Suggest("Leave the flag out, or give the functions the attribute that it stands for."))
		case spelling == "":
			flags = append(flags, "-mllvm", flag)
		case strings.HasSuffix(spelling, "="):
			flags = append(flags, spelling+value)
		default:
			flags = append(flags, spelling, value)
		}
	}
	c.flags = flags
	return nil
}

var targetTriple = lazy.Regexp(`(?m)^\s*target\s+triple\s*=\s*"([^"]*)"`)
