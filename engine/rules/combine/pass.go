// Package combine models the freeze and fpenv combines of LLVM's DAG combiner.
package combine

import (
	"fmt"
	"slices"

	"foldstep/engine/dag"
	"foldstep/engine/dag/build"
	"foldstep/engine/dag/poison"
	"foldstep/engine/ir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// Name is the pass's name.
const Name = "dag-combine"

// Pass is the modelled pass. It takes the graphs of a log, one graph, or an IR function.
var Pass = &rule.Pass{
	Name:            Name,
	Rules:           []*rule.Rule{freezeDrop, freezeShare, freezeConstVector, freezePush, getFPEnv, setFPEnv},
	Run:             runPass,
	WhyNotCandidate: whyNotCandidate,

	Form:     trace.DAG,
	Triggers: []string{" freeze ", ".fpenv."},
	Switches: []string{"target-abi", "float-abi", "fast-isel", "global-isel"},
	Combines: &rule.Combines{Opcodes: []dag.Op{dag.Freeze, dag.GetFPEnv, dag.SetFPEnv}, Visit: Visit},
}

func runPass(program rule.Program, recorder *rule.Recorder) {
	recorder.Show(program)
	switch program := program.(type) {
	case *dag.Graph:
		run(program, recorder)
	case *dag.Function:
		runOnLog(program, recorder)
	case *ir.Function:
		runOnIR(program, recorder)
	}
}

func runOnLog(f *dag.Function, recorder *rule.Recorder) {
	for i, g := range f.Graphs {
		if !isCombined(f, i) || !slices.ContainsFunc(slices.Collect(g.Nodes()), IsCandidate) {
			continue
		}
		recorder.Group(rule.Subject{Name: fmt.Sprintf("%s, %s DAG", g.Block, g.Phase)}, func(summary *rule.Summary) {
			summary.Reason = "The graph is LLVM's own. Of its combines, those of freeze and fpenv nodes are modelled."
			if g.Root.Op() == dag.Missing {
				summary.Notes = append(summary.Notes, "The text is an excerpt. A node is taken to have no users but those shown.")
			}
			recorder.Show(g)
			run(g, recorder)
		})
	}
}

// isCombined reports whether the rules are run on a graph of a log. They are
// not on one that is only the result of the run on the graph before it.
func isCombined(f *dag.Function, index int) bool {
	g := f.Graphs[index]
	if g.Phase.FeedsCombiner() || g.Phase == dag.Selected {
		return g.Phase != dag.Selected
	}
	return index == 0 || f.Graphs[index-1].Block != g.Block || f.Graphs[index-1].Phase != g.Phase-1
}

func runOnIR(f *ir.Function, recorder *rule.Recorder) {
	first := len(recorder.Steps())
	for block := range build.Blocks(f, analysisFor(recorder.WhatIf)) {
		recorder.Group(rule.Subject{Name: "block " + block.Graph.Block}, func(summary *rule.Summary) {
			summary.Reason = "foldstep built this graph from the IR, and models the combiner's first run on it."
			recorder.Show(block.Graph)
			for _, decision := range block.EarlyDecisions {
				recordEarlyDecision(decision, recorder)
			}
			run(block.Graph, recorder)
		})
	}
	tally := (&trace.Trace{Steps: recorder.Steps()[first:]}).Tally()
	if tally.Rejected > 0 && tally.Applied+tally.Unknown == 0 {
		noteFreezesThatLLVMAdds(f, recorder)
	}
}

// noteFreezesThatLLVMAdds keeps a list of refusals from reading as "LLVM folds no freeze in this function".
func noteFreezesThatLLVMAdds(f *ir.Function, recorder *rule.Recorder) {
	in := build.MayGainFreeze(f)
	if in == nil {
		return
	}
	recorder.Group(rule.Subject{Name: "freezes that LLVM adds"}, func(summary *rule.Summary) {
		summary.Routine = true
		recorder.Show(f)
		recorder.Try(freezeDrop, rule.Subject{Name: in.Title(), At: in.Key}, func(try *rule.Attempt) {
			try.GiveUp(fmt.Sprintf("LLVM may add a freeze of its own as it lowers %s, and fold that one. foldstep builds only those that the IR has.", in.Title()))
			try.Note(howToSeeTheRealGraph)
			try.Routine()
		})
	})
}

func analysisFor(whatIf rule.WhatIf) poison.Analysis {
	return poison.Analysis{OldTable: !whatIf.Has(rule.FreezeMoreOpcodes)}
}

// recordEarlyDecision explains a freeze or an fpenv call that the combiner never meets.
func recordEarlyDecision(decision build.EarlyDecision, recorder *rule.Recorder) {
	step := recorder.Event(rule.Subject{Name: decision.Name, At: decision.At}, decision.Verdict, decision.Reason)
	if decision.Proof.Status == trace.Holds {
		step.Detail.Checks = []trace.Check{{Guard: operandWellDefined, Finding: decision.Proof}}
	}
	if decision.Verdict == trace.Unknown {
		step.Detail.Notes = []string{howToSeeTheRealGraph}
	}
}
