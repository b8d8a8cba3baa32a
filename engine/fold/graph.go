package fold

import (
	"cmp"
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// A graph follows one block's SelectionDAG from step to step.
type graph struct {
	reader dump.Reader
	lines  map[string]*trace.Line // by the node's own name, which is its id
	ids    map[trace.Key]string
	names  map[string]string // the user's, by id
	nodes  map[*trace.Line]*node
	built  map[trace.Key]trace.Key // the node that each instruction of IR became
}

func newGraph(reader dump.Reader) *graph {
	return &graph{reader: reader, ids: map[trace.Key]string{}, names: map[string]string{}, nodes: map[*trace.Line]*node{}, built: map[trace.Key]trace.Key{}}
}

// list starts afresh from a listing of the same block.
func (g *graph) list(code *trace.Listing) {
	g.lines = make(map[string]*trace.Line, len(code.Lines))
	for _, line := range code.Lines {
		if len(line.Defines) > 0 {
			g.lines[line.Defines[0]], g.ids[line.Key] = line, line.Defines[0]
		}
	}
}

func (g *graph) node(id string) *node { return g.nodeOf(g.lines[id]) }

func (g *graph) nodeOf(line *trace.Line) *node {
	if line == nil {
		return nil
	}
	n := g.nodes[line]
	if n == nil {
		n = &node{id: line.Defines[0], line: line, Instruction: g.reader.Read(trace.DAG, line)}
		n.operands = make([]ref, len(n.Operands))
		for i, operand := range n.Operands {
			n.operands[i].Operand = operand
			if operand.Kind == dump.Value || operand.Kind == dump.Chain {
				n.operands[i].id = operand.Text
			}
		}
		g.nodes[line] = n
	}
	n.name = cmp.Or(g.names[n.id], n.id)
	return n
}

// apply makes a step's edits. What it returns holds until the next call.
func (g *graph) apply(edits []trace.Edit) *rewrite {
	old := make(map[string]*trace.Line, len(edits))
	w := &rewrite{form: trace.DAG, after: g.node}
	for _, edit := range edits {
		if edit.Line != nil && len(edit.Line.Defines) > 0 {
			g.ids[edit.Key] = edit.Line.Defines[0]
		}
		id := g.ids[edit.Key]
		if id == "" {
			continue
		}
		if _, seen := old[id]; !seen {
			old[id] = g.lines[id]
			w.touched = append(w.touched, id)
		}
		if edit.Op == trace.Delete {
			delete(g.lines, id)
		} else {
			g.lines[id] = edit.Line
		}
	}
	w.before = func(id string) *node {
		if line, touched := old[id]; touched {
			return g.nodeOf(line)
		}
		return g.node(id)
	}
	return w
}

// handOnNames gives the name of each replaced value to the new node in its place.
func (g *graph) handOnNames(w *rewrite) {
	seen := map[replacement]bool{}
	for queue := append(w.replacements(), w.widenings()...); len(queue) > 0; queue = queue[1:] {
		r := queue[0]
		old, next := w.before(r.old.id), w.after(r.next.id)
		if seen[r] || old == nil || next == nil || w.before(next.id) != nil {
			continue
		}
		seen[r] = true
		if name := g.names[old.id]; name != "" && r.old.Kind == dump.Value && r.old.Result+r.next.Result == 0 {
			g.names[next.id] = cmp.Or(g.names[next.id], name)
		}
		if isWidened(old, next) {
			queue = append(queue, changedOperands(old, next)...)
		}
	}
}

// isWidened holds for one scalar operation before and after it is given a legal type.
func isWidened(old, next *node) bool {
	return old.Op == next.Op && !dump.IsVector(old.Type) && !dump.IsVector(next.Type) && dump.Bits(old.Type) < dump.Bits(next.Type)
}

// widenings pairs a deleted node with a wider new one, where each is the only one of its opcode and source line.
func (w *rewrite) widenings() (found []replacement) {
	olds, news := map[kinship][]*node{}, map[kinship][]*node{}
	var order []kinship
	for _, id := range w.touched {
		switch old, next := w.before(id), w.after(id); {
		case old != nil && next == nil:
			k := kinship{old.Op, old.line.Origin}
			olds[k], order = append(olds[k], old), append(order, k)
		case old == nil && next != nil:
			k := kinship{next.Op, next.line.Origin}
			news[k] = append(news[k], next)
		}
	}
	for _, k := range order {
		if len(olds[k]) == 1 && len(news[k]) == 1 && isWidened(olds[k][0], news[k][0]) {
			found = append(found, replacement{olds[k][0].ref(), news[k][0].ref()})
		}
	}
	return found
}

// OnlyChains holds for edits that add or remove TokenFactors, and nothing else.
func OnlyChains(edits []trace.Edit) bool {
	isChain := func(e trace.Edit) bool { return e.Line != nil && e.Line.Opcode == "TokenFactor" }
	return slices.ContainsFunc(edits, isChain) && !slices.ContainsFunc(edits, func(e trace.Edit) bool { return e.Op != trace.Replace && !isChain(e) })
}
