package llvm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/dag"
	"foldstep/engine/passes"
	"foldstep/engine/source"
)

// A selection is what the probe saw of one function's instruction selection.
type selection struct {
	function     string
	graphs       []source.Graph
	visits       []source.VisitedGraph // one for each modelled attempt
	checkFailure string                // why none of it can be trusted
}

// runInputs gives the phase of the graph that each run of the combiner starts from.
var runInputs = map[string]dag.Phase{"combine1": dag.Initial, "combine-lt": dag.TypesLegal, "combine-lv": dag.VectorsLegal, "combine2": dag.Legal}

// A probeReader reads the probe's records. One that names a step is followed by the changes that the step made.
type probeReader struct {
	places
	timelines map[string]*timeline

	snapshot *strings.Builder // being read
	keep     func(string)     // takes the snapshot
	*selection
	graph   *graph
	heading string
	visited *node
	finish  func() // completes the step whose changes are coming in
}

// read reports whether the line is the probe's.
func (r *probeReader) read(line []byte) bool {
	if r.snapshot != nil {
		if string(line) == "@end" {
			r.keep(r.snapshot.String())
			r.snapshot = nil
		} else {
			r.snapshot.Write(line)
			r.snapshot.WriteByte('\n')
		}
		return true
	}
	if len(line) == 0 || line[0] != '@' {
		return false
	}
	switch kind, rest, _ := strings.Cut(string(line[1:]), " "); {
	case kind == "snapshot":
		stop, function, _ := strings.Cut(rest, " ")
		if t := r.timelines[function]; t != nil {
			r.snapshot = &strings.Builder{}
			r.keep = func(text string) { t.snapshots[stop] = text }
		}
	case kind == "function" && r.timelines[rest] != nil:
		r.close()
		r.selection, r.graph = &selection{function: rest}, nil
		r.timelines[rest].selection = r.selection
	case kind == "block" && r.selection != nil:
		r.close()
		r.graph = &graph{nodes: map[int]*node{}}
		r.graphs = append(r.graphs, source.Graph{Block: rest})
	case r.graph != nil:
		r.readGraphRecord(kind, rest)
	}
	return true
}

func (r *probeReader) readGraphRecord(kind, rest string) {
	switch kind {
	case "node":
		if !r.graph.put(rest, r.places) {
			r.checkFailure = "one of its records is cut short"
		}
	case "gone":
		r.graph.remove(atoi(rest))
	case "root":
		r.graph.root, r.graph.changed = readOperand(rest), true
	case "sum":
		r.close()
		if strconv.FormatUint(uint64(r.graph.checksum()), 10) != rest {
			r.checkFailure = "the changes that it reported do not add up to LLVM's graph of " + r.block().Block
		}
	case "lost":
		r.checkFailure = "it could not tell which node combine " + rest + " visits"
	case "toolarge":
		r.giveUp(rest)
	case "work":
		r.beginWork(rest)
	case "run":
		r.beginRun(rest)
	case "try", "skip":
		number, node, _ := strings.Cut(rest, " ")
		r.beginVisit(atoi(number), atoi(node), kind == "skip")
	case "relegalize":
		r.beginRelegalizing()
	}
}

func (r *probeReader) giveUp(nodes string) {
	r.close()
	r.block().Note = "This graph, of " + nodes + " nodes, is past the limit on nodes or on visits, and is followed no further."
}

func (r *probeReader) beginVisit(number, node int, skipped bool) {
	r.close()
	r.visited = r.graph.at(node)
	r.beginAttempt(source.Visit{Number: number, Node: r.visited.spelling(), Skipped: skipped})
}

func (r *probeReader) beginRelegalizing() {
	r.close()
	r.visited = nil
	r.beginAttempt(source.Visit{Number: source.Relegalized, Node: "legalize again"})
}

func (r *probeReader) block() *source.Graph { return &r.graphs[len(r.graphs)-1] }

// close completes the open step.
func (r *probeReader) close() {
	if r.finish != nil {
		r.finish()
		r.finish = nil
	}
}

func (r *probeReader) beginWork(name string) {
	r.close()
	block, graph := r.block(), r.graph
	r.finish = func() {
		if edits, _ := graph.takeEdits(nil); len(edits) > 0 && len(block.Phases) > 0 {
			block.Phases = append(block.Phases, source.Phase{Name: name, Edits: edits})
		}
	}
}

func (r *probeReader) beginRun(name string) {
	r.close()
	block := r.block()
	block.Phases = append(block.Phases, source.Phase{Name: name, Code: r.graph.relist()})
	number, label, _ := strings.Cut(block.Block, " ")
	r.heading = fmt.Sprintf("%s selection DAG: %s '%s:%s'", runInputs[name], number, strings.ReplaceAll(r.function, "\n", " "), label)
}

func (r *probeReader) beginAttempt(a source.Visit) {
	block := r.block()
	if len(block.Phases) == 0 {
		return
	}
	var around source.VisitedGraph
	if n := r.visited; n != nil && n.line != nil {
		a.At = n.line.Key
		a.Modelled = !a.Skipped && slices.Contains(passes.Combiner().Combines.Opcodes, dag.Op(n.op))
		if a.Modelled {
			around = source.VisitedGraph{Node: a.Node, Before: r.graph.dump(r.heading)}
		}
	}
	r.finish = func() {
		a.Edits, a.Changed = r.graph.takeEdits(r.visited)
		if a.Number == source.Relegalized && len(a.Edits) == 0 {
			return
		}
		run := &block.Phases[len(block.Phases)-1]
		run.Visits = append(run.Visits, a)
		if a.Modelled {
			around.After = r.graph.dump(r.heading)
			r.visits = append(r.visits, around)
		}
	}
}

// endAtFailure is for the log of a run that failed. If it ends within a visit, that is where LLVM failed.
func (r *probeReader) endAtFailure() {
	if r.finish != nil && r.visited != nil {
		r.block().Note = "The last visit that LLVM began is that to " + r.graph.render(r.visited).Text
	}
}
