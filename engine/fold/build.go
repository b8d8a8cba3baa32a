package fold

import (
	"maps"
	"slices"
	"strings"

	"foldstep/engine/dump"
)

// Limits on one side of a fold. They keep the work on a legalisation of a whole block linear.
const (
	deepest        = 10
	mostOperations = 40
)

func (w *rewrite) fold(r replacement, open map[string]bool) Fold {
	return w.foldAll([]ref{r.old}, []ref{r.next}, open)
}

// foldAll builds both sides. Nodes that stay are leaves, but for those in open, and those
// that lie between the leaves of one side and the leaves of the other.
func (w *rewrite) foldAll(olds, news []ref, open map[string]bool) Fold {
	before := builder{this: w.before, other: w.after, open: map[string]bool{}}
	after := builder{this: w.after, other: w.before, open: map[string]bool{}}
	maps.Copy(before.open, open)
	maps.Copy(after.open, open)
	for _, old := range olds {
		before.open[old.id] = true
		after.open[old.id] = slices.ContainsFunc(news, old.is)
	}
	f := Fold{Form: w.form, Before: before.build(olds), After: after.build(news)}
	if before.openDownTo(&after) {
		f.Before = before.build(olds)
	}
	if after.openDownTo(&before) {
		f.After = after.build(news)
	}
	kept := slices.Collect(all(f.After))
	for _, root := range f.Before { // LLVM may delete it only later, or keep it for another reader
		isKept := slices.ContainsFunc(kept, func(e *Expr) bool { return e.id == root.id })
		root.Changed = root.Changed || root.Instruction != nil && !isKept
	}
	if len(olds) == 1 && len(news) == 1 {
		old, next := w.before(olds[0].id), w.after(news[0].id)
		f.Rechained = differsOnlyInChain(old, next)
		if f.Rechained {
			f.Unchained = w.unchained(old, next)
		}
	}
	return f
}

// A builder makes the expressions of one side.
type builder struct {
	this, other side
	open        map[string]bool
	built       map[ref]*Expr
	leaves      []string // the ids of the nodes that are left as names
	operations  int
}

func (b *builder) build(roots []ref) (built []*Expr) {
	b.built, b.leaves, b.operations = map[ref]*Expr{}, nil, 0
	for _, root := range roots {
		built = append(built, b.expr(root, 0))
	}
	return built
}

func (b *builder) expr(r ref, depth int) *Expr {
	n := b.this(r.id)
	if n == nil {
		return &Expr{Name: r.Text, Constant: r.Kind == dump.Constant}
	}
	key := ref{dump.Operand{Result: r.Result}, r.id}
	if e := b.built[key]; e != nil {
		return e
	}
	e := &Expr{Name: n.name, Line: n.line, Result: r.Result, id: n.id, typ: n.Type}
	b.built[key] = e
	if call := b.libraryCall(n); call != nil {
		e.Instruction, e.Changed = call, true
		return e
	}
	if !b.shows(n, depth) {
		b.leaves = append(b.leaves, n.id)
		return e
	}
	counterpart := b.other(n.id)
	e.Instruction, e.Changed = n.Instruction, counterpart == nil || !sameNode(n, counterpart)
	b.operations++
	for _, operand := range n.operands {
		if operand.Kind != dump.Chain {
			e.Operands = append(e.Operands, b.expr(operand, depth+1))
		}
	}
	return e
}

// libraryCall stands for the many nodes of a call that a step has made, if n takes the call's result.
func (b *builder) libraryCall(n *node) *dump.Instruction {
	const farthest = 5 // copies of other results and the end of the call's frame lie between
	if n.Op != "CopyFromReg" {
		return nil
	}
	for range farthest {
		if n == nil || b.other(n.id) != nil || len(n.operands) == 0 {
			return nil
		}
		for _, symbol := range n.Texts(dump.Symbol) {
			if callee, found := strings.CutPrefix(symbol, "@"); found {
				return &dump.Instruction{Op: "call", Callee: callee}
			}
		}
		n = b.this(n.operands[0].id)
	}
	return nil
}

// shows reports whether a node is spelt out, and not left as a name.
func (b *builder) shows(n *node, depth int) bool {
	switch {
	case depth > 0 && (n.Op == "phi" || n.Op == "CopyFromReg"), depth == deepest, b.operations == mostOperations:
		return false
	case b.open[n.id], b.other(n.id) == nil:
		return true
	}
	return b.isConstant(n, depth) || depth < 3 && b.isSimple(n)
}

// isSimple holds for a node that has no name of the user's, and whose operands have. (setcc gt %a, 9) says more than t22.
func (b *builder) isSimple(n *node) bool {
	if n.name != n.id || !isNodeID(n.id) || n.Op == "CopyFromReg" || len(n.operands) == 0 || b.other(n.id).Op != n.Op {
		return false
	}
	return n.Op == "load" && n.Access().Place != "" || !slices.ContainsFunc(n.operands, func(operand ref) bool {
		below := b.this(operand.id)
		return below != nil && below.name == below.id && !b.isConstant(below, 0)
	})
}

func isNodeID(id string) bool { return id[0] == 't' }

// isConstant holds for a vector of constants or an address, which says more than any name.
func (b *builder) isConstant(n *node, depth int) bool {
	if n.name != n.id || !isNodeID(n.id) || depth >= deepest || len(n.operands) == 0 {
		return false
	}
	return !slices.ContainsFunc(n.operands, func(operand ref) bool {
		below := b.this(operand.id)
		return operand.Kind == dump.Chain || below != nil && !b.isConstant(below, depth+1)
	})
}

// openDownTo opens the leaves below which lies something that only the other side shows, and reports whether there were any.
// If (add %x, 1) has other readers it stays, and yet (add (add %x, 1), 2) → (add %x, 3) needs it.
func (b *builder) openDownTo(other *builder) (opened bool) {
	const levels = 2
	missing := map[string]bool{}
	for _, e := range other.built {
		for _, operand := range e.Operands {
			if operand.Line == nil && !operand.Constant {
				missing[operand.Name] = true
			}
		}
	}
	for _, id := range other.leaves {
		missing[id] = true
	}
	for _, e := range b.built {
		delete(missing, e.id)
		for _, operand := range e.Operands {
			delete(missing, operand.Name)
		}
	}
	var leads func(id string, levels int) bool
	leads = func(id string, levels int) bool {
		n := b.this(id)
		if n == nil || levels == 0 || isMerge(n) || n.Callee != "" || len(n.Accesses) > 0 {
			return false
		}
		for _, operand := range n.operands {
			if operand.Kind == dump.Value && (missing[operand.id] || operand.id == "" && missing[operand.Text] || leads(operand.id, levels-1)) {
				b.open[id], opened = true, true
			}
		}
		return b.open[id]
	}
	for _, id := range b.leaves {
		leads(id, levels)
	}
	return opened
}

func differsOnlyInChain(old, next *node) bool {
	if next == nil || len(old.Accesses) == 0 || !sameOperation(old, next) {
		return false
	}
	operands := changedOperands(old, next)
	return len(operands) > 0 && !slices.ContainsFunc(operands, func(r replacement) bool { return r.old.Kind != dump.Chain })
}

// unchained lists the accesses that an old load or store followed directly, and that its new version does not follow.
func (w *rewrite) unchained(old, next *node) (freed []*Expr) {
	still := predecessors(next, w.after)
	for _, id := range predecessors(old, w.before) {
		if !slices.Contains(still, id) && len(w.before(id).Accesses) > 0 {
			b := builder{this: w.before, other: w.before, open: map[string]bool{id: true}}
			freed = append(freed, b.build([]ref{{id: id}})...)
		}
	}
	return freed
}

// predecessors lists the accesses and calls that a node is chained to, through any TokenFactors.
func predecessors(n *node, code side) (ids []string) {
	for _, operand := range n.operands {
		switch above := code(operand.id); {
		case operand.Kind != dump.Chain || above == nil || above.Op == "EntryToken":
		case isMerge(above):
			ids = append(ids, predecessors(above, code)...)
		default:
			ids = append(ids, above.id)
		}
	}
	return ids
}
