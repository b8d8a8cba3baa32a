package mir

import (
	"bufio"
	"io"
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
)

// Print writes the file with its functions replaced by the programs, which
// come in the order of Functions. A nil program leaves its function as it is.
func (m *Module) Print(w io.Writer, programs iter.Seq2[rule.Program, error]) error {
	out := bufio.NewWriter(w)
	text, written, next := m.doc.Text, 0, 0
	for program, err := range programs {
		if err != nil {
			return err
		}
		e := m.entries[next]
		next++
		if fn, _ := program.(*mir.Function); fn != nil && fn.Edited() {
			out.WriteString(text[written:e.whole.start])
			out.WriteString(withClasses(text[e.whole.start:e.body.start], fn))
			out.WriteString(fn.Body())
			out.WriteString(withClasses(text[e.body.end:e.whole.end], fn))
			written = e.whole.end
		}
	}
	out.WriteString(text[written:])
	return out.Flush()
}

// withClasses brings the registers key of a header up to date, and touches nothing else.
func withClasses(header string, fn *mir.Function) string {
	var listed struct {
		Registers []struct {
			ID    string
			Class yaml.Node
		}
	}
	if !strings.Contains(header, "class:") || yaml.Unmarshal([]byte(header), &listed) != nil {
		return header
	}
	lines := strings.Split(header, "\n")
	for i := len(listed.Registers) - 1; i >= 0; i-- { // backwards, so that columns hold
		old, class := listed.Registers[i].Class, fn.Register("%"+listed.Registers[i].ID).Class
		if old.Line > 0 && old.Value != class {
			line := lines[old.Line-1]
			lines[old.Line-1] = line[:old.Column-1] + strings.Replace(line[old.Column-1:], old.Value, class, 1)
		}
	}
	return strings.Join(lines, "\n")
}
