package combine

import (
	"cmp"
	"fmt"
	"slices"

	"foldstep/engine/dag"
	"foldstep/engine/dag/poison"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// visitsPerNode bounds a run, which a what-if could otherwise keep going for ever.
const visitsPerNode = 100

// A combiner is one run of LLVM's DAG combiner over one graph.
type combiner struct {
	graph         *dag.Graph
	recorder      *rule.Recorder
	poison        poison.Analysis
	work          *worklist
	worklistPanel trace.Node                 // the worklist as the visited node left it
	orphans       []*dag.Node                // they may have lost their last use
	madeByRule    map[*dag.Node]bool         // by a rule; that no rule takes them further is routine
	refusals      map[attemptKey]*rule.Guard // so is a refusal that only repeats the last

	// wholeRun is unset for a single visit that LLVM really made, whose graph is certain.
	wholeRun bool
	uncertainty
	chainsMatter bool // the graph has an fpenv node
	hasCycle     bool // a rewrite made a cycle
}

type attemptKey struct {
	node *dag.Node
	rule *rule.Rule
}

func newCombiner(g *dag.Graph, recorder *rule.Recorder) *combiner {
	c := &combiner{
		graph: g, recorder: recorder, work: newWorklist(),
		poison:     analysisFor(recorder.WhatIf),
		madeByRule: map[*dag.Node]bool{},
		refusals:   map[attemptKey]*rule.Guard{},
		uncertainty: uncertainty{undecided: map[*dag.Node]bool{}, usesUnknown: map[*dag.Node]*dag.Node{},
			orderUnknown: map[dag.Value]string{}},
	}
	g.OnOrphan = func(n *dag.Node) { c.orphans = append(c.orphans, n) }
	return c
}

// IsCandidate reports whether any rule looks at the node.
func IsCandidate(n *dag.Node) bool { return n.Op == dag.Freeze || isFPEnv(n) }

func isFPEnv(n *dag.Node) bool { return n.Op == dag.GetFPEnv || n.Op == dag.SetFPEnv }

// Visit tries the rules on one node, as LLVM does when it takes the node from
// its worklist in the graph's phase. The graph must have been shown to the
// recorder. It reports whether a rule applied, and so changed the graph.
func Visit(g *dag.Graph, n *dag.Node, recorder *rule.Recorder) bool {
	return newCombiner(g, recorder).tryRules(n)
}

// run visits the nodes in LLVM's order: the last one built comes first.
func run(g *dag.Graph, recorder *rule.Recorder) {
	c := newCombiner(g, recorder)
	c.wholeRun = true
	nodes := slices.Collect(g.Nodes())
	for _, n := range nodes {
		c.work.push(n)
	}
	c.chainsMatter = slices.ContainsFunc(nodes, isFPEnv)
	c.orphans = slices.DeleteFunc(slices.Clone(nodes), func(n *dag.Node) bool { return !g.Unused(n) })
	if len(c.orphans) > 0 {
		c.deleteOrphans()
		recorder.Event(rule.Subject{Name: "unused nodes"}, trace.Applied,
			"Nodes that nothing uses are deleted before the first visit.").Routine = true
	}
	for budget := visitsPerNode * len(nodes); !c.hasCycle; budget-- {
		n := c.work.pop()
		if n == nil {
			return
		}
		if budget == 0 {
			recorder.Event(subject(n), trace.Unknown, fmt.Sprintf("The rewrites do not come to rest: %s is still being visited.", n))
			return
		}
		if IsCandidate(n) {
			c.worklistPanel = c.work.panel()
			c.tryRules(n)
		} else {
			c.runHelperCombines(n)
		}
	}
}

// setLocation makes the nodes that are built next belong to the line of n.
func (c *combiner) setLocation(n *dag.Node) {
	c.graph.NextLocation = dag.Location{Line: n.Location.Line, Origin: n.Location.Origin}
	if !c.graph.BuiltByModel {
		c.graph.NextLocation.Line = 0 // a dump has one node on a line
	}
}

func (c *combiner) tryRules(n *dag.Node) bool {
	if c.undecided[n] {
		return false
	}
	c.setLocation(n)
	switch n.Op {
	case dag.Freeze:
		return c.visitFreeze(n)
	case dag.GetFPEnv:
		return c.try(getFPEnv, n, c.getFPEnv) == trace.Applied
	case dag.SetFPEnv:
		return c.try(setFPEnv, n, c.setFPEnv) == trace.Applied
	}
	return false
}

// visitFreeze tries four rules in turn, until one applies or cannot be judged.
func (c *combiner) visitFreeze(n *dag.Node) bool {
	if c.stopsFollowing(n) {
		return false
	}
	verdict := c.try(freezeDrop, n, c.dropFreeze)
	if verdict == trace.Rejected {
		verdict = c.try(freezeShare, n, c.shareFreeze)
	}
	if verdict == trace.Rejected {
		verdict = c.try(freezeConstVector, n, c.fillConstantVector)
	}
	if verdict == trace.Rejected {
		verdict = c.try(freezePush, n, c.pushFreeze)
	}
	switch verdict {
	case trace.Rejected:
		c.notePossibleRevisit(n)
	case trace.Unknown:
		c.markUsesUnknown(n)
	}
	return verdict == trace.Applied
}

func (c *combiner) try(r *rule.Rule, n *dag.Node, body func(*rule.Attempt, *dag.Node)) trace.Verdict {
	c.recorder.Try(r, subject(n), func(try *rule.Attempt) {
		if c.wholeRun {
			try.Panel(c.worklistPanel)
		}
		body(try, n)
	})
	step := c.lastStep()
	switch key := (attemptKey{n, r}); {
	case step.Verdict == trace.Unknown:
		c.undecided[n] = true
		if c.graph.BuiltByModel {
			step.Detail.Notes = append(step.Detail.Notes, howToSeeTheRealGraph)
		}
	case step.Verdict == trace.Rejected && !step.Routine:
		step.Routine = c.madeByRule[n] || c.refusals[key] == step.Guard
		c.refusals[key] = step.Guard
	}
	return step.Verdict
}

func (c *combiner) lastStep() *trace.Step {
	steps := c.recorder.Steps()
	return &steps[len(steps)-1]
}

func subject(n *dag.Node) rule.Subject {
	return rule.Subject{Name: cmp.Or(n.Location.Value, n.Name), At: n.At()}
}

// replace gives all uses of a node's results to others, and deletes it. The
// replacements' users are queued, and the first replacement is visited next.
func (c *combiner) replace(n *dag.Node, replacements ...dag.Value) {
	for result, replacement := range replacements {
		c.graph.Replace(dag.Value{Node: n, Result: result}, replacement)
	}
	for _, replacement := range replacements {
		if replacement.Op() != dag.EntryToken && !replacement.Node.Deleted() {
			c.work.pushUsers(replacement.Node)
			c.work.push(replacement.Node)
		}
	}
	c.deleteOrphans()
}

// deleteOrphans deletes what has lost its last use, and queues the operands that outlive it.
func (c *combiner) deleteOrphans() {
	for len(c.orphans) > 0 {
		n := c.orphans[len(c.orphans)-1]
		c.orphans = c.orphans[:len(c.orphans)-1]
		for _, survivor := range c.graph.DeleteUnused(n) {
			c.work.push(survivor)
		}
	}
}
