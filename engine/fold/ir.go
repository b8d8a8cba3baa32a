package fold

import (
	"strconv"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// irRewrite compares the IR before a pass with the IR after it.
func irRewrite(reader dump.Reader, before, after trace.Listing) *rewrite {
	shapes := map[string]string{}
	old, next := newFunction(reader, shapes, before), newFunction(reader, shapes, after)
	old.later = next
	w := &rewrite{form: trace.IR, before: old.node, after: next.node}
	for _, id := range next.order {
		if line := old.lines[id]; line != nil && (line != next.lines[id] || readsNumbered(line)) {
			w.touched = append(w.touched, id)
		}
	}
	return w
}

// readsNumbered holds if a line may read something else than it did, though its text is the same.
func readsNumbered(line *trace.Line) bool {
	for _, rest := range strings.Split(line.Text, "%")[1:] {
		if isNumbered("%" + rest) {
			return true
		}
	}
	return false
}

func isNumbered(name string) bool { return len(name) > 1 && '0' <= name[1] && name[1] <= '9' }

// A function is one dump of IR, in which each instruction has an id that other dumps share.
//
// A named value goes by its name, which LLVM hands on to what replaces it. The number of an
// unnamed one changes with each instruction above it, so that goes by what it computes.
type function struct {
	reader dump.Reader
	ids    map[string]string // by name
	lines  map[string]*trace.Line
	nodes  map[string]*node
	order  []string
	later  *function // whose numbers its values go by, so that both sides of a fold agree
}

// newFunction gives ids to a listing. shapes holds the ids of unnamed values, by what they compute.
func newFunction(reader dump.Reader, shapes map[string]string, code trace.Listing) *function {
	f := &function{reader: reader, ids: map[string]string{}, lines: make(map[string]*trace.Line, len(code.Lines)), nodes: map[string]*node{}}
	for _, line := range code.Lines {
		if line.Opcode == "" {
			continue
		}
		var id string
		switch {
		case len(line.Defines) == 0:
			id = "line " + strconv.Itoa(int(line.Key)) + " from " + strconv.Itoa(line.Origin.Line)
		case isNumbered(line.Defines[0]):
			id = f.idByShape(shapes, line)
			f.ids[line.Defines[0]] = id
		default:
			id = line.Defines[0]
		}
		f.lines[id] = line
		f.order = append(f.order, id)
	}
	return f
}

func (f *function) idByShape(shapes map[string]string, line *trace.Line) string {
	in := f.reader.Read(trace.IR, line)
	parts := []string{in.Op, in.Type, in.Predicate, in.Callee, in.Detail}
	for _, operand := range in.Operands {
		switch {
		case in.Op == "phi": // its operands may come later
		case f.ids[operand.Text] != "":
			parts = append(parts, f.ids[operand.Text])
		default:
			parts = append(parts, operand.Text)
		}
	}
	for shape := strings.Join(parts, " "); ; shape = shapes[shape] { // a twin goes by the id of the one before
		if shapes[shape] == "" {
			shapes[shape] = "#" + strconv.Itoa(len(shapes))
		}
		if f.lines[shapes[shape]] == nil {
			return shapes[shape]
		}
	}
}

func (f *function) node(id string) *node {
	line := f.lines[id]
	if line == nil || f.nodes[id] != nil {
		return f.nodes[id]
	}
	n := &node{id: id, line: line, Instruction: f.reader.Read(trace.IR, line)}
	if len(line.Defines) > 0 {
		n.name = line.Defines[0]
	}
	if f.later != nil && f.later.lines[id] != nil && n.name != "" {
		n.name = f.later.lines[id].Defines[0]
	}
	for _, operand := range n.Operands {
		r := ref{Operand: operand}
		switch {
		case operand.Kind == dump.Label:
			continue // blocks are renumbered too, and are no part of an expression
		case f.lines[operand.Text] != nil:
			r.id = operand.Text
		case operand.Kind == dump.Value:
			r.id = f.ids[operand.Text]
		}
		n.operands = append(n.operands, r)
	}
	f.nodes[id] = n
	return n
}
