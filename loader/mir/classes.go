package mir

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"foldstep/engine/mir"
)

// A listedClass is an entry under the registers key, with its class's place in the header.
type listedClass struct {
	register, class string
	line, column    int // from 0
}

// cutPrintedClasses reads the entries that stand as llc prints them, and blanks their
// lines. They are a third of a large file, and the YAML parser would take longer
// over them than all else does together.
func cutPrintedClasses(header string) (listed []listedClass, rest string) {
	var left strings.Builder
	number := 0
	for line := range strings.Lines(header) {
		entry, isEntry := strings.CutPrefix(line, "  - { id: ")
		id := entry[:digits(entry)]
		tail, hasClass := strings.CutPrefix(entry[len(id):], ", class: ")
		if class := tail[:nameLength(tail)]; isEntry && hasClass && id != "" && class != "" && strings.HasSuffix(tail, " }\n") {
			listed = append(listed, listedClass{"%" + id, class, number, len(line) - len(tail)})
			line = "\n"
		}
		left.WriteString(line)
		number++
	}
	return listed, left.String()
}

// yamlRegisters is the entries in any other spelling.
type yamlRegisters []struct {
	ID    string
	Class yaml.Node
}

func (entries yamlRegisters) classes() (listed []listedClass) {
	for _, e := range entries {
		if e.Class.Line > 0 {
			listed = append(listed, listedClass{"%" + e.ID, e.Class.Value, e.Class.Line - 1, e.Class.Column - 1})
		}
	}
	return listed
}

// withClasses brings the registers key of a header up to date, and touches nothing else.
func withClasses(header string, fn *mir.Function) string {
	listed, rest := cutPrintedClasses(header)
	var others struct{ Registers yamlRegisters }
	if strings.Contains(rest, "class:") && unmarshalHeader(rest, &others) == nil {
		listed = append(listed, others.Registers.classes()...)
	}
	lines := strings.Split(header, "\n")
	for i := len(listed) - 1; i >= 0; i-- { // backwards, so that columns hold
		if old, class := listed[i], fn.Register(listed[i].register).Class; old.class != class {
			line := lines[old.line]
			lines[old.line] = line[:old.column] + strings.Replace(line[old.column:], old.class, class, 1)
		}
	}
	return strings.Join(lines, "\n")
}
