package loader

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/loader/problem"

	"github.com/kballard/go-shellquote"
)

// A runLine is what one RUN line of a test asks for. It is only ever parsed:
// no part of it reaches a shell.
type runLine struct {
	flags
	number   int            // among all of the file's RUN lines, from 1
	prefixes []string       // that its FileCheck looks for
	edits    []substitution // by sed stages in front of the tool
}

type substitution struct {
	old, replacement string
	global           bool
}

// findRunLines reads the RUN lines that run a tool of LLVM.
func findRunLines(text string) (runs []runLine) {
	if !strings.Contains(text, "RUN:") {
		return nil
	}
	command, number := "", 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		rest, found := strings.CutPrefix(strings.TrimLeft(line, "#;/* \t"), "RUN:")
		if !found {
			continue
		}
		command += " " + strings.TrimSpace(rest)
		if continued, ok := strings.CutSuffix(command, `\`); ok {
			command = continued
			continue
		}
		number++
		if run := parseRunLine(command); run.Tool != "" {
			run.number, run.prefixes = number, checkPrefixes(command)
			runs = append(runs, run)
		}
		command = ""
	}
	return runs
}

var checkPrefix = lazy.Regexp(`-check-prefix(?:es)?[= ]+["']?([\w,-]+)`)

func checkPrefixes(command string) (prefixes []string) {
	for _, found := range checkPrefix().FindAllStringSubmatch(command, -1) {
		prefixes = append(prefixes, strings.Split(found[1], ",")...)
	}
	if prefixes == nil && strings.Contains(command, "FileCheck") {
		return []string{"CHECK"}
	}
	return prefixes
}

// pickRunLine takes the line that --run names by its number or by a prefix of its checks, or else the first.
func pickRunLine(name string, runs []runLine, choice string) (runLine, error) {
	if choice == "" && len(runs) == 0 {
		return runLine{}, nil
	}
	i := slices.IndexFunc(runs, func(run runLine) bool {
		return choice == "" || choice == strconv.Itoa(run.number) || slices.Contains(run.prefixes, choice)
	})
	switch {
	case i >= 0:
		return runs[i], nil
	case len(runs) == 0:
		return runLine{}, problem.New("%s has no RUN line for llc, opt or clang, so --run has nothing to pick", name)
	}
	p := problem.New("%s has no RUN line %s for llc, opt or clang", name, choice).Suggest("--run takes one of these numbers or prefixes.")
	for _, run := range runs {
		p.More = append(p.More, strings.TrimRight(fmt.Sprintf("  %d  %s", run.number, strings.Join(run.prefixes, ", ")), " "))
	}
	return runLine{}, p
}

// label names the line by its number and by the last of its prefixes, which tends to be the one that it has to itself.
func (run *runLine) label() string {
	if len(run.prefixes) == 0 {
		return fmt.Sprintf("RUN line %d", run.number)
	}
	return fmt.Sprintf("RUN line %d (%s)", run.number, run.prefixes[len(run.prefixes)-1])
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
			run.Tool = tool
			run.add(words[1:], func(name, value string) bool { return allowedTo(tool, name, value) })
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
