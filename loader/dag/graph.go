package dag

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
)

// maxMissingResults bounds the result number of a node that is named but not shown.
const maxMissingResults = 64

// A reader turns one dump into a graph.
type reader struct {
	file, text string
	graph      *dag.Graph
	texts      map[*dag.Node]*nodeText
	nodes      map[string]*dag.Node // by name, and leaves by their text
}

func (r *reader) problem(offset int, format string, args ...any) *problem.Problem {
	return problem.At(r.file, r.text, offset, format, args...)
}

func readGraph(file, text string, d *dump, lastKey *trace.Key) (*dag.Graph, error) {
	r := &reader{file: file, text: text, graph: dag.New(lastKey), texts: map[*dag.Node]*nodeText{}, nodes: map[string]*dag.Node{}}
	r.graph.Block = d.block
	r.graph.Phase = d.phase
	texts, err := r.readLines(d.lines)
	if err != nil {
		return nil, err
	}
	last := texts[len(texts)-1].name
	shown := r.declare(texts)
	for _, n := range shown {
		if err := r.connect(n); err != nil {
			return nil, err
		}
	}
	if err := r.refuseCycles(shown); err != nil {
		return nil, err
	}
	for _, n := range shown {
		if (n.Op == dag.GetFPEnv || n.Op == dag.SetFPEnv) && n.Memory.Type == "" && d.phase == dag.Initial {
			inferEnvironmentType(n)
		}
	}
	r.chooseRoot(r.nodes[last], shown, d.whole)
	r.graph.NextLocation = dag.Location{}
	return r.graph, nil
}

// readLines drops repeats: a "Cannot select" error prints a shared node at each use.
func (r *reader) readLines(lines []line) ([]*nodeText, error) {
	var texts []*nodeText
	earlier := map[string]line{}
	for _, l := range lines {
		text, err := r.readNode(l)
		if err != nil {
			return nil, err
		}
		switch first, seen := earlier[text.name]; {
		case !seen:
			earlier[text.name] = text.line
			texts = append(texts, text)
		case first.text != text.text:
			return nil, r.problem(l.offset, "%s was defined differently on line %d", text.name, first.number).
				Suggest("If these are two graphs, put a line `SelectionDAG has N nodes:` above each.")
		}
	}
	return texts, nil
}

// declare lists the nodes in the order of their creation, which decides that of the visits.
func (r *reader) declare(texts []*nodeText) []*dag.Node {
	// Legalisation sorts the list so that operands come first, as the text does. Addresses tell no order.
	if r.graph.Phase < dag.VectorsLegal && strings.HasPrefix(texts[0].name, "t") {
		slices.SortStableFunc(texts, func(a, b *nodeText) int {
			return cmp.Or(cmp.Compare(len(a.name), len(b.name)), cmp.Compare(a.name, b.name))
		})
	}
	shown := make([]*dag.Node, len(texts))
	for i, text := range texts {
		r.graph.NextLocation = dag.Location{Line: text.number, Origin: text.origin}
		n := r.graph.Declare(text.name, text.shape)
		shown[i] = n
		r.nodes[text.name] = n
		r.texts[n] = text
	}
	r.graph.NextLocation = dag.Location{}
	return shown
}

func (r *reader) connect(n *dag.Node) error {
	text := r.texts[n]
	operands := make([]dag.Value, len(text.operands))
	for i, f := range text.operands {
		chain := n.Op == dag.TokenFactor || i == 0 && slices.Contains(n.Types, dag.Chain)
		var err error
		operands[i], err = r.operand(f, chain)
		if err != nil {
			return err
		}
	}
	n.Operands = operands
	n.Memory = readMemory(n)
	if err := n.Validate(); err != nil {
		return r.problem(text.offset, "%v", err)
	}
	r.graph.Connect(n, operands...)
	return nil
}

func (r *reader) operand(f field, chain bool) (dag.Value, error) {
	if shape, isLeaf := readLeaf(f.text); isLeaf {
		return r.leaf(f, shape)
	}
	name, digits, numbered := strings.Cut(f.text, ":")
	result, err := strconv.ParseUint(digits, 10, 16)
	if !isName(name) || numbered && err != nil {
		return dag.Value{}, r.problem(f.offset, "%q is not an operand", f.text).
			Suggest("Operands read like t5, t5:1 or Constant:i32<1>, with commas between them.")
	}
	n := r.nodes[name]
	if n == nil {
		n = r.graph.Declare(name, dag.Shape{Op: dag.Missing, Types: slices.Repeat([]dag.Type{"?"}, maxMissingResults)})
		r.nodes[name] = n
	}
	if int(result) >= len(n.Types) {
		return dag.Value{}, r.problem(f.offset, "%s has no result %d", name, result).Suggest("Results are numbered from 0.")
	}
	if n.Op == dag.Missing && chain {
		n.Types[result] = dag.Chain
	}
	return dag.Value{Node: n, Result: int(result)}, nil
}

func (r *reader) leaf(f field, shape dag.Shape) (dag.Value, error) {
	n := r.nodes[f.text]
	if n == nil {
		n = r.graph.Declare("", shape)
		if err := n.Validate(); err != nil {
			return dag.Value{}, r.problem(f.offset, "%v", err)
		}
		r.graph.Connect(n)
		r.nodes[f.text] = n
	}
	return n.Value(), nil
}

func (r *reader) refuseCycles(shown []*dag.Node) error {
	finished := map[*dag.Node]bool{} // false while a node's operands are being walked
	var cyclic func(n *dag.Node) *dag.Node
	cyclic = func(n *dag.Node) *dag.Node {
		if done, seen := finished[n]; seen {
			if done {
				return nil
			}
			return n
		}
		finished[n] = false
		for _, operand := range n.Operands {
			if found := cyclic(operand.Node); found != nil {
				return found
			}
		}
		finished[n] = true
		return nil
	}
	for _, n := range shown {
		if found := cyclic(n); found != nil {
			return r.problem(r.texts[found].offset, "%s depends on itself, and a DAG has no cycles", found.Name)
		}
	}
	return nil
}

// chooseRoot keeps an excerpt alive: its unused nodes are taken to be used by what is not shown.
func (r *reader) chooseRoot(last *dag.Node, shown []*dag.Node, whole bool) {
	if slices.Contains(last.Types, dag.Chain) && (whole || last.Type() == dag.Chain && last.UseCount() == 0) {
		r.graph.Root = last.OutChain()
		return
	}
	var results []dag.Value
	for _, n := range shown {
		if r.graph.Unused(n) {
			results = append(results, n.Value())
		}
	}
	rest := r.graph.Declare("", dag.Shape{Op: dag.Missing, Types: []dag.Type{dag.Chain}})
	r.graph.Connect(rest, results...)
	r.graph.Root = rest.Value()
}
