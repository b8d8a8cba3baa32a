package mir

import (
	"bufio"
	"io"
	"iter"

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
