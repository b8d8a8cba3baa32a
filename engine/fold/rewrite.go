package fold

import (
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// A node is an instruction of IR or a node of a graph, on one side of a step.
// It has the same id on both sides if it stands for the same value.
type node struct {
	id   string
	name string
	line *trace.Line
	*dump.Instruction
	operands []ref
}

// A ref is an operand, with the id of the node that it names, if any.
type ref struct {
	dump.Operand
	id string
}

func (r ref) is(other ref) bool {
	if r.id != "" || other.id != "" {
		return r.id == other.id && r.Result == other.Result
	}
	return r.Text == other.Text
}

func (n *node) ref() ref { return ref{id: n.id} }

// A side finds a node by its id in the code before a step, or after it. It gives nil for one that is not there.
type side func(id string) *node

// A rewrite is all that one step did.
type rewrite struct {
	form          trace.Form
	before, after side
	touched       []string // the ids of the nodes that may differ
}

// A replacement is a value and the one that is read in its place.
type replacement struct{ old, next ref }

// sameOperation holds for two nodes that differ at most in operands, flags and alignment.
func sameOperation(a, b *node) bool {
	x, y := a.Access(), b.Access()
	return a.Op == b.Op && a.Type == b.Type && a.Predicate == b.Predicate && a.Callee == b.Callee && a.Detail == b.Detail &&
		x.Type == y.Type && x.Conversion == y.Conversion && (len(a.operands) == len(b.operands) || isMerge(a))
}

func sameNode(a, b *node) bool {
	return sameOperation(a, b) && slices.Equal(a.Flags, b.Flags) && a.Access().Align == b.Access().Align && slices.EqualFunc(a.operands, b.operands, ref.is)
}

// isMerge holds for what only brings values or chains together.
func isMerge(n *node) bool { return n.Op == "phi" || n.Op == "TokenFactor" }

// onlyPassesOn holds for a reader that says nothing about why its operand was replaced.
func onlyPassesOn(n *node) bool {
	return isMerge(n) || slices.Contains([]string{"call", "invoke", "ret", "br", "store", "CopyToReg"}, n.Op)
}

// changedOperands pairs the operands in which two versions of an operation differ.
func changedOperands(old, next *node) (found []replacement) {
	if len(old.operands) != len(next.operands) {
		return nil
	}
	for i, operand := range old.operands {
		if r := (replacement{operand, next.operands[i]}); !operand.is(r.next) && !slices.Contains(found, r) {
			found = append(found, r)
		}
	}
	return found
}

// folds takes apart a step that did many things, such as a run of instcombine or a legalisation.
// It starts from the nodes that are on both sides, since each replaced value is read by one of those.
func (w *rewrite) folds() (folds []Fold) {
	seen := map[[2]string]bool{}
	var compare func(r replacement, reader *replacement)
	compare = func(r replacement, reader *replacement) {
		pair := [2]string{r.old.id, r.next.id}
		if seen[pair] {
			return
		}
		seen[pair] = true
		old, next := w.before(r.old.id), w.after(r.next.id)
		isNew := next != nil && w.before(next.id) == nil
		switch {
		case old == nil, r.next.Text == "poison" && w.form == trace.IR: // code that cannot be reached
		case next != nil && (isNew || old.id == next.id) && w.differsOnlyBelow(old, next):
			for _, operand := range changedOperands(old, next) {
				compare(operand, &r)
			}
		case r.old.Kind == dump.Chain:
			folds = append(folds, w.chainFold(old, next)...)
		case reader != nil && !isNew && r.next.Kind == dump.Value && (next == nil || next.Op != old.Op) && !onlyPassesOn(w.before(reader.old.id)):
			folds = append(folds, w.fold(*reader, nil)) // (shl %x, 2) → %x would mislead without the comparison that reads it
		default:
			folds = append(folds, w.fold(r, nil))
		}
	}
	for _, id := range w.touched {
		if old, next := w.before(id), w.after(id); old != nil && next != nil && !sameNode(old, next) {
			compare(replacement{old.ref(), next.ref()}, nil)
		}
	}
	return folds
}

// differsOnlyBelow reports whether an operation is as it was, and only reads the results of other folds.
func (w *rewrite) differsOnlyBelow(old, next *node) bool {
	if !sameOperation(old, next) {
		return false
	}
	operands := changedOperands(old, next)
	if len(operands) == 0 {
		return isMerge(old) || sameNode(old, next)
	}
	if onlyPassesOn(old) {
		return true
	}
	values := 0
	for _, r := range operands {
		was, is := w.before(r.old.id), w.after(r.next.id)
		switch {
		case r.old.Kind == dump.Chain:
		case was == nil || w.after(was.id) != nil: // a constant changed, or a value that is still there was passed over
			return false
		case is == nil || !sameOperation(was, is):
			values++
		}
	}
	return values < 2 || w.form == trace.DAG && old.id == next.id
}

// replacements lists what the nodes that stay now read in the place of what.
func (w *rewrite) replacements() (found []replacement) {
	for _, id := range w.touched {
		if old, next := w.before(id), w.after(id); old != nil && next != nil && old.Op == next.Op {
			found = append(found, changedOperands(old, next)...)
		}
	}
	return found
}

// foldAt is the fold of a step that worked on one node, as a combine does.
func (w *rewrite) foldAt(id string) []Fold {
	visited, replaced := w.before(id), w.replacements()
	if visited == nil {
		return w.folds()
	}
	ofVisited := slices.DeleteFunc(slices.Clone(replaced), func(r replacement) bool { return r.old.id != id })
	if i := slices.IndexFunc(ofVisited, func(r replacement) bool { return r.old.Kind != dump.Chain }); i >= 0 {
		return []Fold{w.fold(ofVisited[i], nil)}
	}
	if len(ofVisited) > 0 {
		return w.chainFold(visited, w.after(ofVisited[0].next.id))
	}
	if w.after(id) != nil {
		const mostContext = 3
		if path := w.pathsToChanges(id); len(path) > 0 && len(path) <= mostContext {
			return []Fold{w.fold(replacement{visited.ref(), visited.ref()}, path)}
		}
	}
	if folds := w.folds(); len(folds) > 0 {
		return []Fold{slices.MaxFunc(folds, func(a, b Fold) int { return len(a.Removed()) - len(b.Removed()) })}
	}
	return w.chainFold(visited, nil) // nothing reads the root of a graph
}

// pathsToChanges finds the nodes from a visited one down to those that the step altered in place.
// A combine that knows which bits are needed may change what lies well below the node that it visits.
func (w *rewrite) pathsToChanges(id string) map[string]bool {
	const farthest = 6 // LLVM's own limit
	path := map[string]bool{}
	var leads func(id string, depth int) bool
	leads = func(id string, depth int) bool {
		old, next := w.before(id), w.after(id)
		if old == nil || next == nil || depth > farthest {
			return false
		}
		found := !sameNode(old, next)
		for _, operand := range old.operands {
			if operand.Kind == dump.Value && leads(operand.id, depth+1) {
				found = true
			}
		}
		if found {
			path[id] = true
		}
		return found
	}
	leads(id, 0)
	return path
}

// chainFold is the fold of a node that has no value, such as a store or a branch. next
// has taken its place in the chain. It is nil if that is not known.
func (w *rewrite) chainFold(old, next *node) []Fold {
	olds, news := w.effects(old, w.before, w.after), w.effects(next, w.after, w.before)
	if next == nil {
		news = w.unread()
	}
	if len(olds) == 0 && w.after(old.id) != nil && !isMerge(old) {
		olds = []ref{old.ref()} // LLVM deletes it later
	}
	for _, id := range w.touched { // stores that are merged need not be chained to each other
		n := w.before(id)
		if n != nil && n.Op == "store" && old.Op == "store" && w.after(id) == nil && len(w.touched) < mostOperations && !slices.Contains(olds, n.ref()) {
			olds = append(olds, n.ref())
		}
	}
	if len(olds) == 0 {
		return nil
	}
	slices.SortStableFunc(olds, func(a, b ref) int { return compareIDs(a.id, b.id) })
	return []Fold{w.foldAll(olds, news, nil)}
}

// compareIDs puts t9 before t10.
func compareIDs(a, b string) int {
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

// effects lists the nodes that a chain stands for, as far as they are on this side only.
// The stores that one is split into may be chained to each other.
func (w *rewrite) effects(n *node, this, other side) (found []ref) {
	seen := map[*node]bool{}
	for queue := []*node{n}; len(queue) > 0 && len(found) <= mostOperands; queue = queue[1:] {
		next := queue[0]
		if next == nil || seen[next] || other(next.id) != nil || next != n && next.Op == "load" && n.Op == "store" {
			continue
		}
		seen[next] = true
		if !isMerge(next) {
			found = append(found, next.ref())
		}
		for _, operand := range next.operands {
			if operand.Kind == dump.Chain && (isMerge(next) || next.Op == "store") {
				queue = append(queue, this(operand.id))
			}
		}
	}
	slices.SortFunc(found, func(a, b ref) int { return compareIDs(a.id, b.id) })
	return found
}

// unread lists the new nodes that no changed node reads.
func (w *rewrite) unread() (found []ref) {
	read := map[string]bool{}
	for _, id := range w.touched {
		if n := w.after(id); n != nil {
			for _, operand := range n.operands {
				read[operand.id] = true
			}
		}
	}
	for _, id := range w.touched {
		if !read[id] {
			found = append(found, w.effects(w.after(id), w.after, w.before)...)
		}
	}
	return found
}
