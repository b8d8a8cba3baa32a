package llvm

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"sync"

	"foldstep/engine/inside"
	"foldstep/engine/source"
	stepping "foldstep/loader/inside"
)

// A naming is a run of LLVM beside the watched one, which finds the function behind each change.
// Where there is no probe, it also follows the graphs.
type naming struct {
	changes map[string]*stepping.Changes
	graphs  *graphBuilder // nil where the probe follows them
	// unnamed says why it could not be done, as a sentence.
	unnamed string
}

// startNaming begins the run, and gives a function that waits for its end.
func (c *Command) startNaming(ctx context.Context, functions stepping.Functions, withGraphs bool) (wait func() *naming) {
	wait = sync.OnceValue(func() *naming { return c.name(ctx, functions, withGraphs) })
	go wait()
	return wait
}

func (c *Command) name(ctx context.Context, functions stepping.Functions, withGraphs bool) *naming {
	n := &naming{}
	var watcher stepping.GraphWatcher
	if withGraphs {
		n.graphs = &graphBuilder{selections: map[string]*selection{}}
		watcher = n.graphs
	}
	_, err := c.traced(ctx, func(ctx context.Context, compilation stepping.Compilation) (err error) {
		n.changes, err = stepping.NameChanges(ctx, compilation, functions, watcher)
		return err
	})
	if why, unavailable := errors.AsType[inside.Unavailable](err); unavailable {
		return &naming{unnamed: why.Error() + "."}
	} else if err != nil {
		return &naming{unnamed: inside.Unavailable(err.Error()).Error() + "."}
	}
	if withGraphs {
		n.graphs.close()
	}
	return n
}

// addTo puts the names in a function's timeline, which must be done only once.
func (n *naming) addTo(t *timeline) {
	changes := n.changes[t.function]
	if changes == nil {
		return
	}
	if n.graphs != nil {
		t.selection = n.graphs.selections[t.function]
	}
	if t.selection != nil {
		t.selection.addNames(changes)
	}
	for _, stage := range t.stages {
		for _, change := range changes.Folds[stage.Pass] {
			if change.Run == stage.Observed.Run {
				stage.Observed.Changes = append(stage.Observed.Changes, change)
			}
		}
	}
}

func (s *selection) addNames(changes *stepping.Changes) {
	for g := range s.graphs {
		for p := range s.graphs[g].Phases {
			phase := &s.graphs[g].Phases[p]
			for _, change := range changes.Lowered {
				if change.Graph == g+1 && change.Phase == phase.Name {
					phase.Lowered = append(phase.Lowered, change)
				}
			}
			for v := range phase.Visits {
				// The two runs number nodes independently, so a name is never given to another combine than its own.
				visit := &phase.Visits[v]
				if combine, fired := changes.Combines[visit.Number]; fired && (visit.At == source.NodeKey(combine.Node) || visit.At == 0) {
					visit.By = combine.By
				}
			}
		}
	}
}

// A graphBuilder is a stepping.GraphWatcher. It does with what it is told as with the probe's records.
type graphBuilder struct {
	probeReader
	selections map[string]*selection
}

func (b *graphBuilder) BeginFunction(name string) {
	b.close()
	b.selection = &selection{function: name}
	b.selections[name] = b.selection
}

func (b *graphBuilder) BeginBlock() {
	b.close()
	b.graph = &graph{nodes: map[int]*node{}}
	b.graphs = append(b.graphs, source.Graph{Block: fmt.Sprintf("%%bb.%d", len(b.graphs))})
}

func (b *graphBuilder) EndBlock(title string) {
	b.close()
	b.block().Block = title
}

func (b *graphBuilder) BeginWork(phase string) { b.beginWork(phase) }
func (b *graphBuilder) BeginRun(phase string)  { b.beginRun(phase) }
func (b *graphBuilder) BeginRelegalizing()     { b.beginRelegalizing() }
func (b *graphBuilder) GiveUp(nodes int)       { b.giveUp(fmt.Sprint(nodes, " or more")) }
func (b *graphBuilder) Remove(number int)      { b.graph.remove(number) }

func (b *graphBuilder) BeginVisit(number, node int) { b.beginVisit(number, node, false) }

func (b *graphBuilder) SetRoot(root stepping.Operand) {
	b.graph.root, b.graph.changed = operand{root.Node, root.Result}, true
}

func (b *graphBuilder) Put(n stepping.Node) {
	next := node{number: n.Number, types: strings.Join(n.Types, ","), op: n.Operation, detail: withoutAttachments(n.Details), origin: n.Origin}
	for _, o := range n.Operands {
		next.operands = append(next.operands, operand{o.Node, o.Result})
	}
	next.sum = crc32.ChecksumIEEE(fmt.Append(nil, next.types, next.op, next.detail, next.operands))
	b.graph.update(next)
}
