package llvm

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/source"
	"foldstep/loader/problem"
)

// isComplaint picks out of a failed tool's output the lines that say what went wrong, and where.
func isComplaint(line []byte) bool {
	if len(line) == 0 || line[0] == ' ' || line[0] == '@' || bytes.Contains(line, []byte("remark: ")) {
		return false
	}
	return slices.ContainsFunc([]string{
		"error: ", "LLVM ERROR", "Assertion", "UNREACHABLE", "In function: ", "\tRunning pass", "*** Bad machine code",
		"Unknown command line argument", " option: ", "unknown pass name",
	}, func(sign string) bool { return bytes.Contains(line, []byte(sign)) })
}

// report is why the run failed, the most telling line first.
func (o *outcome) report() []string {
	const most = 8
	var words, places []string
	for _, line := range o.complaints {
		if _, place, found := strings.Cut(line, "\tRunning pass"); found {
			places = append(places, "It was running pass"+place)
		} else if len(words) == 0 || !strings.Contains(line, "frontend command failed") {
			words = append(words, line)
		}
	}
	if o.failure.timedOut {
		return []string{o.failure.Error() + ".", "Raise it with --time-limit."}
	}
	lines := append(words[:min(most, len(words))], o.failure.Error()+".")
	return append(lines, places[max(0, len(places)-1):]...)
}

// brokeDown tells a tool that broke down from one that would not take its input.
func (o *outcome) brokeDown() bool {
	signs := []string{"LLVM ERROR", "error in backend", "Assertion", "UNREACHABLE", "Running pass", "Bad machine code", "No space left", "IO failure"}
	return o.failure.crashed || o.failure.timedOut || len(o.complaints) == 0 || slices.ContainsFunc(o.complaints, func(line string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(line, sign) })
	})
}

// explainFailure is a *source.Failure or a *problem.Problem.
func (c *Command) explainFailure(o *outcome) error {
	if !o.brokeDown() {
		return c.refusal(o)
	}
	lines := o.report()
	return &source.Failure{Cause: "LLVM fails on " + c.path + ": " + lines[0], More: lines[1:]}
}

// refusal is the problem of a tool that would not take its input.
func (c *Command) refusal(o *outcome) *problem.Problem {
	lines := o.report()
	place := regexp.MustCompile(`([^:]+):(\d+):(\d+): (?:fatal )?error: (.*)`).FindStringSubmatch(lines[0])
	if place == nil {
		message := lines[0]
		if _, rest, found := strings.Cut(message, "error: "); found {
			message = rest
		}
		p := problem.New("%s cannot be compiled: %s", c.path, message)
		p.More = lines[1:]
		return p
	}
	p := problem.New("%s", place[4])
	p.File = strings.TrimSpace(place[1])
	p.Line, _ = strconv.Atoi(place[2])
	p.Column, _ = strconv.Atoi(place[3])
	if text := linesOf(c.text); p.File == c.path && p.Line > 0 && p.Line <= len(text) {
		p.Text = text[p.Line-1]
	}
	if c.clang && c.language == "c" && !strings.EqualFold(filepath.Ext(c.path), ".c") {
		return p.Suggest("That is clang's message, on reading it as C. Give it the flags of your own build after --, and -x c++ for C++.")
	}
	if c.request.Source {
		return p.Suggest("That is clang's message. Give it the flags of your own build after --.")
	}
	return p.Suggest("That is LLVM %s's message.", c.tool.Version())
}
