package inside

import (
	"context"
	"slices"
	"strings"

	"foldstep/engine/inside"
	"foldstep/loader/inside/symbols"
)

// Changes are the folds that fired in one function.
type Changes struct {
	Combines map[int]Combine // by LLVM's number
	Lowered  []inside.Change
	Folds    map[string][]inside.Change // by pass
}

// Combine is a visit of the combiner that changed the graph.
type Combine struct {
	By   string // empty if the build has no name for it
	Node int    // N, if the node visited is tN
}

// Functions picks functions by their symbols, and C++ functions by parts of theirs.
type Functions struct{ Names, Parts []string }

func (f Functions) include(symbol string) bool {
	holds := func(part string) bool { return strings.Contains(symbol, part) }
	return slices.Contains(f.Names, symbol) || strings.HasPrefix(symbol, "_") && slices.ContainsFunc(f.Parts, holds)
}

// A naming is a session that finds the changes in some functions.
type naming struct {
	*session
	recorder *recorder
	combines *counter
	graphs   GraphWatcher // may be nil

	wanted  Functions
	changes map[string]*Changes
	// mayMatchMore is set once a C++ function is seen, if parts of names are wanted.
	mayMatchMore bool
	selected     int // the functions whose instruction selection is over

	// The rest is about the watched function that LLVM is at work on.
	current   *Changes
	pass      string // empty in the back end
	run       int
	selection selectionState
	subject   inside.Value // of the running root, if it may erase it
	undo      undoList
}

// NameChanges runs the compilation, and finds which of LLVM's functions made each change in the given
// functions. graphs, unless nil, is told of every change to their graphs. If LLVM fails, the error is a
// *ptrace.Ended, and the result has what was seen up to then.
func NameChanges(ctx context.Context, c Compilation, functions Functions, graphs GraphWatcher) (map[string]*Changes, error) {
	n := &naming{graphs: graphs, wanted: functions, changes: map[string]*Changes{}}
	err := withSession(ctx, c, func(s *session) (err error) {
		n.session = s
		n.combines, err = s.countCombines()
		if err != nil {
			return err
		}
		if n.combines == nil && graphs != nil {
			return inside.Unavailable("it cannot find the DAG combiner in this build")
		}
		n.recorder, err = s.record(n.combines)
		if err != nil {
			return err
		}
		n.watchPasses()
		return s.run()
	})
	return n.changes, err
}

func (n *naming) watchPasses() {
	n.onBackEndFunction(n.beginBackEnd)
	var passes []string
	for _, folder := range inside.Folders {
		if folder.Pass == "" || slices.Contains(passes, folder.Pass) {
			continue
		}
		passes = append(passes, folder.Pass)
		runs := map[*Changes]int{}
		n.onOptimiserPass(folder.Pass, "", func(_ *function, irFunction uint64) error {
			if n.begin(irFunction, folder.Pass) {
				runs[n.current]++
				n.run = runs[n.current]
				n.objects.NumberValues()
				n.watchErasingRoots()
			}
			return nil
		})
	}
}

// begin turns to a function, and reports whether it is watched.
func (n *naming) begin(function uint64, pass string) bool {
	n.undo.run()
	name := n.nameOf(function)
	n.mayMatchMore = n.mayMatchMore || len(n.wanted.Parts) > 0 && strings.HasPrefix(name, "_Z")
	if n.changes[name] == nil && n.wanted.include(name) {
		n.changes[name] = &Changes{Combines: map[int]Combine{}, Folds: map[string][]inside.Change{}}
	}
	n.current, n.pass, n.selection = n.changes[name], pass, selectionState{}
	if n.current == nil {
		return false
	}
	n.objects.Begin(function)
	n.undo.add(n.on(n.recorder.succeeded, n.succeeded))
	return true
}

func (n *naming) beginBackEnd(function uint64) error {
	if n.selection.graph > 0 {
		n.selected++
	}
	if n.selected == len(n.wanted.Names) && !n.mayMatchMore {
		return errDone
	}
	if !n.begin(function, "") {
		return nil
	}
	onPhase := func(string) error { return nil }
	if n.graphs != nil {
		watch := n.watchGraphs(n.nameOf(function))
		onPhase = watch.beginPhase
	}
	n.undo.add(n.followSelection(&n.selection, onPhase))
	return nil
}

// watchErasingRoots reads the instruction beforehand, for the folds that erase it.
func (n *naming) watchErasingRoots() {
	for _, h := range n.recorder.hooks {
		if h.folder != nil && h.folder.Pass == n.pass && h.folder.ErasesSubject {
			n.undo.add(n.on(h.start, func() error {
				if !n.recorder.withinRoot() {
					n.subject, _ = n.subjectAmong(n.Arguments())
				}
				return nil
			}))
		}
	}
}

// subjectAmong finds the node or instruction that a root was called for. It follows the object, unless the compiler dropped that.
func (n *naming) subjectAmong(arguments [6]uint64) (subject inside.Value, address uint64) {
	n.objects.Forget()
	for _, address := range []uint64{arguments[1], arguments[0]} {
		if subject := n.objects.Object(address); subject.Kind != "" {
			return subject, address
		}
	}
	return inside.Value{}, 0
}

// succeeded takes in what a root did.
func (n *naming) succeeded() error {
	s := n.recorder.lastSuccess()
	if s.folder.Pass != n.pass || !s.Answer.IsYes() {
		return nil
	}
	author := func(subject uint64) string {
		chain := inside.Author(s.Call, byAddress(subject))
		return chain[len(chain)-1].Function
	}
	if s.folder == combiner {
		node := s.arguments[1]
		combine := Combine{By: author(node), Node: n.objects.NodeNumber(node)}
		if combine.By == inside.CombineFunction && n.library.Names == symbols.ExportedOnly {
			combine.By = "" // the fold is more likely one with no name than one that was inlined
		}
		n.current.Combines[n.combines.current()] = combine
		return nil
	}
	change := inside.Change{Before: n.subject, Run: n.run, Graph: n.selection.graph, Phase: n.selection.phase}
	var subject uint64
	if !s.folder.ErasesSubject {
		change.Before, subject = n.subjectAmong(s.arguments)
	}
	change.By = author(subject)
	if s.Answer.Kind != inside.Truth && s.result != subject {
		change.After = n.objects.Object(s.result)
	}
	switch {
	case change.Before.Kind == "":
	case n.pass != "":
		n.current.Folds[n.pass] = append(n.current.Folds[n.pass], change)
	case s.result != subject: // a target answers with the node itself to say that it is legal
		n.current.Lowered = append(n.current.Lowered, change)
	}
	return nil
}
