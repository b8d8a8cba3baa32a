package mir

import (
	"bufio"
	"fmt"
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
		if fn, _ := program.(*mir.Function); fn != nil {
			above, body, below := text[e.whole.start:e.body.start], text[e.body.start:e.body.end], text[e.body.end:e.whole.end]
			if fn.Edited() {
				above = withClasses(above, fn)
				body = fn.Body()
				below = withClasses(below, fn)
			}
			fmt.Fprint(out, text[written:e.whole.start], above, withRescaledWeights(body, fn), below)
			written = e.whole.end
		}
	}
	fmt.Fprint(out, text[written:])
	return out.Flush()
}
