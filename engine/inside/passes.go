package inside

import (
	"path"
	"slices"
)

// Decider is a function of LLVM in which a pass decides about one thing.
type Decider struct {
	Function string // a pattern, as for path.Match
	Activity Activity
	// Essential is set if the pass cannot be understood without it. In a build that
	// has it inlined, the whole pass is followed instead, as one with no row is.
	Essential bool
}

// A passRow says where some passes decide.
type passRow struct {
	passes   []string // patterns
	deciders []Decider
}

// CombineFunction is called once for each visit of the DAG combiner, with the node.
const CombineFunction = "DAGCombiner::combine"

// passRows lists only the passes that have a function for each decision. Those that
// decide in the loops of their main function, such as peephole-opt, machine-combiner,
// vector-combine, if-conversion and shrink-wrap, are followed whole.
var passRows = []passRow{
	{[]string{"*-isel", "isel"}, []Decider{
		{Function: CombineFunction, Activity: Combining},
		{Function: "*TargetLowering::LowerOperation", Activity: Lowering},
		{Function: "*TargetLowering::ReplaceNodeResults", Activity: Lowering},
		{Function: "SelectionDAGLegalize::ExpandNode", Activity: Lowering},
		{Function: "SelectionDAGLegalize::PromoteNode", Activity: Lowering},
		{Function: "SelectionDAGLegalize::ConvertNodeToLibcall", Activity: Lowering},
		{Function: "VectorLegalizer::Expand*", Activity: Lowering},
		{Function: "*DAGToDAGISel::Select", Activity: Selecting},
		{Function: "SelectionDAGISel::SelectCodeCommon", Activity: Selecting},
	}},
	{[]string{"instcombine"}, []Decider{{Function: "InstCombinerImpl::visit*", Essential: true}}},
	{[]string{"loop-vectorize"}, []Decider{{Function: "LoopVectorizePass::processLoop", Essential: true}}},
	{[]string{"slp-vectorizer"}, []Decider{
		{Function: "SLPVectorizerPass::vectorizeStoreChain", Essential: true},
		{Function: "SLPVectorizerPass::tryToVectorizeList"},
		{Function: "HorizontalReduction::tryToReduce"},
	}},
	{[]string{"early-machinelicm"}, []Decider{{Function: "MachineLICM*::Hoist", Essential: true}}},
	{[]string{"machine-sink"}, []Decider{
		{Function: "MachineSinking::SinkInstruction", Essential: true},
		{Function: "MachineSinking::PerformSinkAndFold"},
	}},
	{[]string{"register-coalescer"}, []Decider{{Function: "RegisterCoalescer::joinCopy", Essential: true}}},
	{[]string{"greedy"}, []Decider{{Function: "RAGreedy::selectOrSplit", Essential: true}}},
	{[]string{"codegenprepare"}, []Decider{{Function: "CodeGenPrepare::optimizeInst", Essential: true}}},
}

// Deciders gives the functions in which a pass decides, or none if it is to be followed whole.
func Deciders(pass string) []Decider {
	for _, row := range passRows {
		if Matches(pass, row.passes...) {
			return row.deciders
		}
	}
	return nil
}

// IsSelection reports whether a pass is a target's instruction selection.
func IsSelection(pass string) bool { return Matches(pass, passRows[0].passes...) }

// Matches reports whether a name fits one of the patterns.
func Matches(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// Folder is a pass whose changes are named in every trace, without being asked for.
type Folder struct {
	Pass string // empty for instruction selection
	// Function is called for each node or instruction, and answers with what replaces it, or with whether anything does.
	Function string
	// ErasesSubject is set if the instruction may be gone when the function returns.
	ErasesSubject bool
}

// Folders lists them, but for the DAG combiner.
var Folders = []Folder{
	{Function: "*TargetLowering::LowerOperation"},
	{Function: "SelectionDAGLegalize::ExpandNode"},
	{Pass: "instcombine", Function: "InstCombinerImpl::visit*"},
	{Pass: "vector-combine", Function: "VectorCombine::fold*", ErasesSubject: true},
	{Pass: "vector-combine", Function: "VectorCombine::scalarize*", ErasesSubject: true},
	{Pass: "vector-combine", Function: "VectorCombine::shrink*", ErasesSubject: true},
	{Pass: "vector-combine", Function: "VectorCombine::vectorize*", ErasesSubject: true},
	{Pass: "vector-combine", Function: "VectorCombine::widen*", ErasesSubject: true},
}
