package loader

import (
	"regexp"
	"strings"

	"foldstep/engine/trace"
	"foldstep/loader/llvm"
	"foldstep/loader/problem"
)

const dumpBanner = "*** IR Dump "

// readDump takes in IR that -print-after or its like printed. It returns the text as LLVM can read it, if it can.
func (input *Input) readDump(text string) (string, error) {
	banner := regexp.MustCompile(`(?m)^(?:[;#] )?(\*\*\* IR Dump )`)
	banners := banner.FindAllStringIndex(text, -1)
	switch {
	case banners == nil:
		return text, nil
	case holdsSeveralStates(text):
		return "", problem.New("%s is a log of %d dumps, which shows the same code at several passes", input.Name, len(banners)).
			Suggest("Open the C or IR that it was made from, and foldstep steps through every pass. Or cut out one dump, from its *** line to the next.")
	case !strings.Contains(text, "\ndefine "):
		return "", problem.At(input.Name, text, banners[0][0], "this dump holds no whole function; a loop pass prints only its loop").
			Suggest("Print it again with -print-module-scope, or open the C or IR that it was made from.")
	case strings.Contains(text, "\n; ModuleID = "), strings.Contains(text, "\ntarget triple"):
		return banner.ReplaceAllString(text, "; $1"), nil // older releases do not make it a comment
	}
	input.Excerpt = true
	input.Notes = append(input.Notes, "this dump lacks its module, so the model runs alone and takes the target from -mtriple= and -mattr=; "+
		"LLVM can compile one made with -print-module-scope")
	return text, nil
}

// holdsSeveralStates reports whether dumps of IR have a function twice, or go on to machine code.
func holdsSeveralStates(text string) bool {
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		if formOfLine(line) == trace.MIR {
			return true
		}
		if strings.HasPrefix(line, "define ") {
			name := llvm.DefinedName(line)
			if seen[name] {
				return true
			}
			seen[name] = true
		}
	}
	return false
}
