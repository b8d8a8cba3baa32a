package mir

import (
	"fmt"
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"

	"foldstep/loader/problem"
)

// A span is a run of whole lines of the file.
type span struct {
	start, end int // byte offsets
	line       int // the number of the first
}

// A line is one line of the file, without its line break.
type line struct {
	text           string
	offset, number int
}

func (l line) indent() int     { return len(l.text) - len(strings.TrimLeft(l.text, " \t")) }
func (l line) next() span      { return span{start: l.offset + len(l.text) + 1, line: l.number + 1} }
func (l line) here() span      { return span{start: l.offset, line: l.number} }
func (l line) trimmed() string { return strings.TrimSpace(l.text) }

func (s span) lines(text string) iter.Seq[line] {
	return func(yield func(line) bool) {
		l := line{offset: s.start, number: s.line}
		for text := range strings.Lines(text[min(s.start, s.end):s.end]) {
			l.text = strings.TrimSuffix(text, "\n")
			if !yield(l) {
				return
			}
			l.offset = l.offset + len(text)
			l.number = l.number + 1
		}
	}
}

// An entry is where one function lies.
type entry struct {
	name     string
	whole    span
	lastLine int
	body     span
	yaml     bool // the rest of whole is a YAML mapping
	closed   bool // something marks its end, so the file was not cut within it
}

// The lines that llc -print-after puts around a function.
const (
	dumpStart = "# Machine code for function "
	dumpEnd   = "# End machine code"
)

// index finds the embedded IR and the functions, and parses none of them.
func (m *Module) index() error {
	text := m.doc.Text
	current, inIR, last := span{line: 1}, false, 0
	finish := func(end int, closed bool) error {
		current.end = end
		if inIR {
			m.embedded = current
			return nil
		}
		return m.addEntry(entry{whole: current, lastLine: last, closed: closed})
	}
	for l := range (span{0, len(text), 1}).lines(text) {
		opensDump := strings.HasPrefix(l.text, dumpStart)
		if opensDump || strings.HasPrefix(l.text, "---") || strings.HasPrefix(l.text, "...") || strings.HasPrefix(l.text, dumpEnd) {
			if err := finish(l.offset, true); err != nil {
				return err
			}
			current = l.next()
			inIR = strings.HasPrefix(l.text, "---") && strings.HasPrefix(strings.TrimSpace(l.text[3:]), "|")
			if opensDump {
				current = l.here()
			}
		}
		last = l.number
	}
	if err := finish(len(text), false); err != nil || len(m.entries) > 0 {
		return err
	}
	if inIR {
		return m.problem(len(text)-1, "the file ends inside its embedded IR, before any machine function").Suggest(truncatedHint)
	}
	return m.problem(0, "this is not MIR: it has no function and no basic block").
		Suggest("llc -stop-before=PASS -o FILE.mir writes MIR.")
}

const truncatedHint = "The file may have been cut short. Write it again with llc -stop-before=PASS."

func (m *Module) addEntry(e entry) error {
	found, err := m.locate(&e)
	if !found {
		return err
	}
	for base, n := e.name, 2; m.byName[e.name] != nil; n++ {
		e.name = fmt.Sprintf("%s#%d", base, n)
	}
	m.entries = append(m.entries, &e)
	m.byName[e.name] = &e
	return nil
}

// locate finds a function's name and body: in a YAML document, in a dump, or with nothing around it.
func (m *Module) locate(e *entry) (found bool, err error) {
	var first, name line
	for l := range e.whole.lines(m.doc.Text) {
		trimmed := l.trimmed()
		if dumped, ok := strings.CutPrefix(l.text, dumpStart); ok {
			e.name = dumped[:max(0, strings.LastIndex(dumped, ":"))]
		}
		if trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';' {
			continue
		}
		if first.number == 0 {
			first = l
		}
		switch topLevel := l.indent() <= first.indent(); {
		case topLevel && strings.HasPrefix(trimmed, "name:"):
			name = l
		case topLevel && strings.HasPrefix(trimmed, "body:"):
			e.body = m.bodyBelow(l, e.whole.end)
			e.yaml = true
			return true, m.readName(e, name)
		case name.number == 0 && (isLabel(withoutSlotIndex(trimmed)) || l == first && e.name == "" && looksLikeInstruction(trimmed)):
			e.body = span{start: l.offset, end: e.whole.end, line: l.number}
			e.closed = true
			return true, m.readName(e, name)
		}
	}
	if name.number > 0 {
		return false, m.problem(name.offset+name.indent(), "this function has no body").Suggest(truncatedHint)
	}
	return false, nil
}

// bodyBelow is the block scalar that a key opens.
func (m *Module) bodyBelow(key line, end int) span {
	body := key.next()
	body.start = min(body.start, end)
	body.end = end
	for l := range body.lines(m.doc.Text) {
		if l.indent() <= key.indent() && l.trimmed() != "" && l.trimmed()[0] != '#' && !isLabel(l.trimmed()) && isKey(l.trimmed()) {
			body.end = l.offset
			break
		}
	}
	return body
}

func isKey(text string) bool {
	key, _, found := strings.Cut(text, ":")
	return found && nameLength(key) == len(key) && key != "successors" && key != "liveins" || text == "liveins:" || text == "liveins: []"
}

func (m *Module) readName(e *entry, name line) error {
	if name.number > 0 {
		var named struct{ Name string }
		if err := yaml.Unmarshal([]byte(name.text), &named); err != nil {
			return m.problem(name.offset+name.indent(), "the function's name cannot be read").Suggest("Put it in single quotes.")
		}
		e.name = named.Name
	}
	if e.name == "" {
		e.name = "body"
	}
	return nil
}

func (m *Module) problem(offset int, format string, args ...any) *problem.Problem {
	return problem.At(m.doc.Name, m.doc.Text, offset, format, args...)
}
