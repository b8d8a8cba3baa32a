package inside

import (
	"maps"
	"slices"

	"foldstep/engine/trace"
	"foldstep/loader/inside/objects"
)

// GraphWatcher is told of instruction selection, where the probe cannot watch it.
// A call that begins a step is followed by the changes that the step made.
type GraphWatcher interface {
	BeginFunction(name string)
	BeginBlock()
	BeginWork(phase string)
	BeginRun(phase string)
	BeginVisit(number, node int)
	BeginRelegalizing()
	// EndBlock names the block, which is known only when its graph is done.
	EndBlock(title string)
	// GiveUp says that no more will be told of this block's graph, which has that many nodes.
	GiveUp(nodes int)

	Put(Node)
	Remove(node int)
	SetRoot(Operand)
}

// Node is a node that is new, or has changed.
type Node struct {
	Number             int
	Operation, Details string
	Types              []string
	Operands           []Operand
	Origin             trace.Origin
}

// Operand is a result of the node with that number.
type Operand struct{ Node, Result int }

// Each visit costs a look at every node, so a block costs the square of its size.
const mostNodes = 2000

// A graphWatch compares a graph, at each step, with what it was at the last.
type graphWatch struct {
	*naming
	known  map[int]*knownNode // by number
	root   Operand
	round  int
	gaveUp bool
	// visiting is set from the start of a visit until its changes have been told.
	visiting bool

	// These only save allocations.
	addresses []uint64
	operands  []objects.Operand
	numbered  []Operand
}

type knownNode struct {
	state    [2]uint64
	operands []Operand
	round    int // in which it was last seen
}

func (n *naming) watchGraphs(name string) *graphWatch {
	w := &graphWatch{naming: n}
	n.combines.openGate(0)
	n.undo.add(n.combines.closeGate)
	n.undo.add(n.on(n.combines.gate, w.beginVisit))
	n.undo.add(n.onEntry("SelectionDAG::LegalizeOp", w.relegalize))
	n.undo.add(n.onEntry("SelectionDAGISel::runOnMachineFunction", func(*function) error {
		n.graphs.BeginFunction(name)
		return nil
	}))
	n.undo.add(n.onEntry("ScheduleDAGSDNodes::Run", func(*function) error {
		w.tellChanges()
		n.graphs.EndBlock(n.objects.BlockTitle(n.RDX))
		return nil
	}))
	return w
}

func (w *graphWatch) beginPhase(phase string) error {
	if phase == w.selection.phase && phase != combinerRuns[0] {
		return nil
	}
	if phase == combinerRuns[0] {
		w.known, w.root, w.gaveUp = map[int]*knownNode{}, Operand{}, false
		w.graphs.BeginBlock()
		w.graphs.BeginWork("build")
	}
	w.tellChanges()
	switch {
	case w.gaveUp:
	case slices.Contains(combinerRuns[:], phase):
		w.graphs.BeginRun(phase)
	default:
		w.graphs.BeginWork(phase)
	}
	return nil
}

func (w *graphWatch) beginVisit() error {
	node := w.objects.NodeNumber(w.RSI)
	w.tellChanges()
	if !w.gaveUp {
		w.graphs.BeginVisit(w.combines.current(), node)
		w.visiting = true
	}
	return nil
}

// relegalize keeps the legaliser's work on the next node, in the combiner's last run, out of the visit before it.
func (w *graphWatch) relegalize(*function) error {
	if w.visiting {
		w.tellChanges()
		w.graphs.BeginRelegalizing()
	}
	return nil
}

func (w *graphWatch) tellChanges() {
	w.visiting = false
	if w.gaveUp || w.known == nil {
		return
	}
	w.addresses = w.objects.Nodes(w.addresses[:0], mostNodes)
	if len(w.addresses) == mostNodes || len(w.addresses) == 0 {
		w.gaveUp = true
		w.graphs.GiveUp(len(w.addresses))
		return
	}
	w.round++
	for _, address := range w.addresses {
		w.tellIfChanged(address)
	}
	if len(w.known) > len(w.addresses) {
		for _, number := range slices.Sorted(maps.Keys(w.known)) {
			if w.known[number].round != w.round {
				delete(w.known, number)
				w.graphs.Remove(number)
			}
		}
	}
	if root := w.number(w.objects.Root()); root != w.root {
		w.root = root
		w.graphs.SetRoot(root)
	}
}

func (w *graphWatch) number(o objects.Operand) Operand {
	return Operand{w.objects.NodeNumber(o.Node), o.Result}
}

func (w *graphWatch) tellIfChanged(address uint64) {
	w.operands, w.numbered = w.objects.Operands(address, w.operands[:0]), w.numbered[:0]
	for _, o := range w.operands {
		w.numbered = append(w.numbered, w.number(o))
	}
	number, state := w.objects.NodeNumber(address), w.objects.NodeState(address)
	if known := w.known[number]; known != nil && known.state == state && slices.Equal(known.operands, w.numbered) {
		known.round = w.round
		return
	}
	known := &knownNode{state: state, operands: slices.Clone(w.numbered), round: w.round}
	w.known[number] = known
	w.graphs.Put(Node{
		Number: number, Operation: w.objects.Operation(address), Details: w.objects.Details(address),
		Types: w.objects.NodeTypes(address), Operands: known.operands, Origin: w.objects.NodeOrigin(address),
	})
}
