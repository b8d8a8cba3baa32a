package loader

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// A runLine is what the first RUN line of a test asks for. It is only ever
// parsed: no part of it reaches a shell.
type runLine struct {
	flags
	edits []substitution // by sed stages in front of the tool
}

type substitution struct {
	old, replacement string
	global           bool
}

// findRunLine reads the first RUN line that runs a tool of LLVM.
func findRunLine(text string) runLine {
	command := ""
	for line := range strings.Lines(text) {
		rest, found := strings.CutPrefix(strings.TrimLeft(line, "#;/* \t"), "RUN:")
		if !found {
			continue
		}
		command += " " + strings.TrimSpace(rest)
		if continued, ok := strings.CutSuffix(command, `\`); ok {
			command = continued
			continue
		}
		if run := parseRunLine(command); run.Tool != "" {
			return run
		}
		command = ""
	}
	return runLine{}
}

func parseRunLine(command string) (run runLine) {
	for _, stage := range pipeline(command) {
		words, err := shellquote.Split(stage)
		if err != nil {
			words = strings.Fields(stage)
		}
		for len(words) > 0 && (words[0] == "not" || words[0] == "--crash") {
			words = words[1:]
		}
		if len(words) == 0 {
			continue
		}
		switch tool := toolOf(words[0]); tool {
		case "sed":
			run.imitateSed(words[1:])
		case "llc", "opt", "clang":
			keep := allowed
			if run.Tool = tool; tool == "opt" {
				keep = allowedToOpt
			}
			run.add(words[1:], keep)
			return run
		}
	}
	return runLine{}
}

// pipeline splits a command at the pipes, semicolons and && that are not in quotes.
func pipeline(command string) []string {
	var quote rune
	return strings.FieldsFunc(strings.ReplaceAll(command, "2>&1", ""), func(r rune) bool {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		}
		return quote == 0 && (r == '|' || r == ';' || r == '&')
	})
}

// toolOf knows llc as llc-22, %llc_dwarf and bin/llc too.
func toolOf(word string) string {
	name := strings.TrimPrefix(path.Base(word), "%")
	if end := strings.IndexAny(name, "-_+."); end > 0 {
		return name[:end]
	}
	return name
}

func (run *runLine) imitateSed(words []string) {
	for _, script := range words {
		if slices.Contains([]string{"-e", "%s", "<"}, script) {
			continue
		}
		if parts := strings.Split(script, script[min(1, len(script)):min(2, len(script))]); len(parts) == 4 && parts[0] == "s" &&
			parts[1] != "" && !strings.ContainsAny(parts[1], `\[*^$`) && !strings.ContainsAny(parts[2], `\&`) && strings.Trim(parts[3], "g") == "" {
			run.edits = append(run.edits, substitution{parts[1], parts[2], parts[3] != ""})
		} else {
			run.dropped = append(run.dropped, fmt.Sprintf("sed %s", script))
		}
	}
}

// edited is the text as the tool would receive it.
func (run *runLine) edited(name, text string) (string, error) {
	for _, s := range run.edits {
		if len(text)+strings.Count(text, s.old)*len(s.replacement) > MaxFileSize {
			return "", tooLarge(name + " after its sed stage")
		}
		times := 1
		if s.global {
			times = -1
		}
		var edited strings.Builder
		for line := range strings.Lines(text) {
			edited.WriteString(strings.Replace(line, s.old, s.replacement, times))
		}
		text = edited.String()
	}
	return text, nil
}
