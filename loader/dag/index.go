package dag

import (
	"strings"

	"foldstep/engine/dag"
	"foldstep/loader/problem"
)

// The most that is read. LLVM itself takes minutes over a block a tenth of this size.
const (
	maxNodes     = 1_000_000 // in one graph
	maxLineBytes = 1 << 20
)

// unnamed is the function of a dump that has no heading.
const unnamed = "dag"

// A dump is the lines of one graph, not yet read.
type dump struct {
	function, block string
	phase           dag.Phase
	whole           bool // it began with a heading or a count, so its last line is the root
	lines           []line
}

// A line is a node's text, without its indentation.
type line struct {
	text           string
	offset, number int
}

// findDumps picks the graphs out of a log. Lines outside them count only if
// there is no whole dump: then they are an excerpt.
func findDumps(file, text string) ([]*dump, error) {
	var whole []*dump
	var open *dump
	excerpt := &dump{function: unnamed, block: "%bb.0"}
	offset, number := 0, 0
	for raw := range strings.Lines(text) {
		body := strings.TrimLeft(raw, " \t>")
		if _, node, found := strings.Cut(body, "Cannot select: "); found {
			body, open = node, nil
		}
		number++
		offset += len(raw)
		l := line{strings.TrimSpace(body), offset - len(body), number}
		switch heading := readHeading(l.text); {
		case heading != nil:
			open = heading
		case strings.HasPrefix(l.text, "SelectionDAG has "):
			if open == nil || len(open.lines) > 0 {
				open = &dump{function: unnamed, block: "%bb.0", whole: true}
			}
		case isNodeLine(l.text):
			into := excerpt
			if open != nil {
				into = open
				if len(open.lines) == 0 {
					whole = append(whole, open)
				}
			}
			into.lines = append(into.lines, l)
			if len(into.lines) > maxNodes || len(l.text) > maxLineBytes {
				return nil, problem.At(file, text, l.offset, "this graph is too large").
					Suggest("foldstep reads up to %d nodes in a graph, and %d bytes in a line.", maxNodes, maxLineBytes)
			}
		case l.text != "" && l.text != "..." && l.text[0] != ';' && l.text[0] != '#':
			open = nil
		}
	}
	switch {
	case len(whole) > 0:
		return whole, nil
	case len(excerpt.lines) > 0:
		if name, found := functionInError(text); found {
			excerpt.function = name
		}
		return []*dump{excerpt}, nil
	}
	p := problem.New("there is no SelectionDAG node in this text")
	p.File = file
	return nil, p.Suggest("A node reads like `t5: i32 = add t2, t4`. An assertions build of llc prints them under -debug-only=isel.")
}

// readHeading reads "Initial selection DAG: %bb.0 'f:entry'", and is nil for any other line.
func readHeading(text string) *dump {
	title, rest, found := strings.Cut(text, " selection DAG: ")
	if !found {
		return nil
	}
	d := &dump{function: unnamed, whole: true}
	for phase := dag.Initial; phase <= dag.Selected; phase++ {
		if strings.HasSuffix(title, phase.String()) {
			d.phase = phase
		}
	}
	if strings.HasSuffix(title, "Vector/type-legalized") {
		d.phase = dag.VectorsLegal
	}
	number, quoted, _ := strings.Cut(rest, " ")
	names := strings.Trim(quoted, "'")
	d.block = number
	if colon := strings.LastIndexByte(names, ':'); colon > 0 {
		d.function = names[:colon]
		d.block = strings.TrimSpace(number + " " + names[colon+1:])
	}
	return d
}

// functionInError finds the name that LLVM prints below a "Cannot select" error.
func functionInError(text string) (string, bool) {
	_, rest, _ := strings.Cut(text, "In function: ")
	name, _, _ := strings.Cut(rest, "\n")
	name = strings.TrimSpace(name)
	return name, name != ""
}

func isNodeLine(text string) bool {
	name, _, found := strings.Cut(text, ": ")
	return found && isName(name)
}

// isName holds for t5 and for 0x55d0c8a1b2c0.
func isName(word string) bool {
	if digits, ok := strings.CutPrefix(word, "0x"); ok {
		return digits != "" && strings.Trim(digits, "0123456789abcdefABCDEF") == ""
	}
	digits, ok := strings.CutPrefix(word, "t")
	return ok && isNumber(digits)
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }
