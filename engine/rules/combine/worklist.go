package combine

import (
	"slices"

	"foldstep/engine/dag"
	"foldstep/engine/trace"
)

// worklist is the combiner's stack of nodes to visit. Leaves are left out, as no rule looks at one.
type worklist struct {
	stack   []*dag.Node
	waiting map[*dag.Node]bool
	visited map[*dag.Node]bool
}

func newWorklist() *worklist {
	return &worklist{waiting: map[*dag.Node]bool{}, visited: map[*dag.Node]bool{}}
}

// push leaves a node that is already waiting in its place.
func (w *worklist) push(n *dag.Node) {
	if !w.waiting[n] && len(n.Operands) > 0 && n.Op != dag.Missing {
		w.stack = append(w.stack, n)
		w.waiting[n] = true
	}
}

func (w *worklist) pushUsers(n *dag.Node) {
	for use := range n.Uses() {
		w.push(use.User)
	}
}

// pop takes the next node, or nil, and queues those of its operands that were never visited.
func (w *worklist) pop() *dag.Node {
	for len(w.stack) > 0 {
		n := w.stack[len(w.stack)-1]
		w.stack = w.stack[:len(w.stack)-1]
		delete(w.waiting, n)
		if n.Deleted() {
			continue
		}
		w.visited[n] = true
		for _, operand := range n.Operands {
			if !w.visited[operand.Node] {
				w.push(operand.Node)
			}
		}
		return n
	}
	return nil
}

// panel shows the top of the stack, at a cost that does not depend on its height.
func (w *worklist) panel() trace.Node {
	const shown, searched = 8, 64
	panel := trace.Node{Text: "Worklist, next first"}
	for i, n := range slices.Backward(w.stack) {
		if len(panel.Children) == shown || i < len(w.stack)-searched {
			panel.Children = append(panel.Children, trace.Node{Text: "…"})
			break
		}
		if !n.Deleted() {
			panel.Children = append(panel.Children, trace.Node{Text: n.Name + " " + string(n.Op), At: n.At()})
		}
	}
	if len(panel.Children) == 0 {
		panel.Text = "Worklist: empty"
	}
	return panel
}
