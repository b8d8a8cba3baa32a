package ll

import (
	"io"
	"iter"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
)

// Print writes the module with its functions as the programs have them, one
// for each function in order. What no rewrite touched is written as it was read.
func (s *openedText) Print(w io.Writer, programs iter.Seq2[rule.Program, error]) error {
	var out, declarations strings.Builder
	declared, renamed := map[string]bool{}, map[string]ir.Renaming{}
	written, next := 0, 0
	for program, err := range programs {
		if err != nil {
			return err
		}
		d := s.functions[next]
		next++
		f, ok := program.(*ir.Function)
		if !ok || !f.Edited() {
			continue
		}
		out.WriteString(s.text[written:d.start])
		out.WriteString(f.Print())
		written = d.end
		renamed[f.Name] = f.Renumbering()
		for _, need := range f.NewDeclarations {
			if _, present := s.globals[need.Name]; !present && !declared[need.Name] {
				declared[need.Name] = true
				declarations.WriteString("\n" + need.Text + "\n")
			}
		}
	}
	out.WriteString(s.text[written:])
	if declarations.Len() > 0 && !strings.HasSuffix(s.text, "\n") {
		out.WriteString("\n")
	}
	_, err := io.WriteString(w, renameBlockAddresses(out.String(), renamed)+declarations.String())
	return err
}

// renameBlockAddresses follows renumbered blocks into the only constants that
// can name one: blockaddress(@f, %7), which may stand anywhere in the module.
func renameBlockAddresses(text string, renamed map[string]ir.Renaming) string {
	if len(renamed) == 0 || !strings.Contains(text, "blockaddress") {
		return text
	}
	var out strings.Builder
	written := 0
	for l := lexAt(text, 0); l.kind != endToken; l.advance() {
		if l.text != "blockaddress" {
			continue
		}
		l.advance()
		l.advance()
		function := l.token
		l.advance()
		l.advance()
		if function.kind == globalToken && l.kind == localToken {
			out.WriteString(text[written:l.start] + renamed[unquote(function.text[1:])].Of(l.text))
			written = l.end
		}
	}
	return out.String() + text[written:]
}
