package debugger

import (
	"slices"
	"strings"
)

// Complete gives the words that could stand for the last one of a command line,
// those that start with it first, and the part of the line that comes before.
func (d *Debugger) Complete(line string) (before string, candidates []string) {
	cut := strings.LastIndexByte(line, ' ') + 1
	before, typed := line[:cut], line[cut:]
	var within []string
	seen := map[string]bool{}
	for _, word := range wordsAfter(d, strings.Fields(before)) {
		switch {
		case seen[word] || word == "":
		case strings.HasPrefix(word, typed):
			candidates = append(candidates, word)
		case len(typed) > 1 && contains(word, typed):
			within = append(within, word)
		}
		seen[word] = true
	}
	return before, append(candidates, within...)
}

func wordsAfter(d *Debugger, words []string) (names []string) {
	reversed := len(words) > 0 && words[0] == reverse
	if reversed {
		words = words[1:]
	}
	if len(words) == 0 {
		for _, c := range commands() {
			if c.unavailable(d) == nil && (!reversed || c.goesBackwards()) {
				names = append(names, c.Name)
			}
		}
		return names
	}
	switch c := findCommand(words[0]); {
	case c == nil:
	case strings.Contains(c.Arguments, "CONDITION"):
		return conditionWords(d, words[len(words)-1])
	case c.names != nil && len(words) == 1:
		return c.names(d)
	}
	return nil
}

func conditionWords(d *Debugger, previous string) (names []string) {
	if a := findAttribute(previous); a != nil {
		return slices.DeleteFunc(namesFor(d, a), func(name string) bool { return a == byGuard && strings.Contains(name, "/") })
	}
	for _, a := range attributes {
		names = append(names, a.name)
	}
	return slices.Concat(names, verdictNames(d), ruleNames(d))
}

// Describe gives the command that a line starts with, or nil.
func Describe(line string) *Command {
	name, rest := firstWord(line)
	if name == reverse {
		name, _ = firstWord(rest)
	}
	return findCommand(name)
}

// Enter is Do for a line that the user typed, which the history keeps.
func (d *Debugger) Enter(line string) {
	line = strings.TrimSpace(line)
	if line != "" {
		d.History.add(line)
		d.Do(line)
	}
}

// History is the command lines that were typed, the latest last.
type History []string

func (h *History) add(line string) {
	others := slices.DeleteFunc(*h, func(old string) bool { return old == line })
	*h = append(others, line)
}

// Starting lists the lines that start with a prefix, the latest first.
func (h History) Starting(prefix string) (lines []string) {
	for _, line := range slices.Backward(h) {
		if strings.HasPrefix(line, prefix) {
			lines = append(lines, line)
		}
	}
	return lines
}
