// Package cause answers "why is this instruction here?" and "why is that one not?" by experiment.
//
// It compiles the function again and again, each time with a small change to
// its code or to the compilation, until the wanted code comes out. It then
// compares that run with the real one, to find the step of LLVM at which they
// part and the question that LLVM answers differently there.
package cause

import (
	"foldstep/engine/compare"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Obstacle is the kind of thing that a change removes.
type Obstacle string

// The obstacles in the code, whose subject is a value of the IR.
const (
	OtherUse   Obstacle = "other-use"
	Freeze     Obstacle = "freeze"
	Flag       Obstacle = "flag"
	Volatile   Obstacle = "volatile"
	Alignment  Obstacle = "alignment"
	Alias      Obstacle = "alias"
	OtherBlock Obstacle = "other-block"
	Constant   Obstacle = "constant"
	Type       Obstacle = "type"
)

// The obstacles in the compilation, whose subject is their name.
const (
	Feature    Obstacle = "feature"
	Option     Obstacle = "option"
	Pass       Obstacle = "pass"
	Combine    Obstacle = "combine"
	Pragma     Obstacle = "pragma"
	DriverFlag Obstacle = "driver-flag"
)

// Change is one difference between an experiment and the real compilation.
type Change struct {
	Obstacle Obstacle
	Subject  string
	// Because and If are clauses. One says how things are: "%prod is also read by
	// the store on line 4". The other says what the experiment has: "%prod has no other use".
	Because, If string
}

// Cause is a set of changes that was compiled and seen to reach the goal. None of them can be left out.
type Cause struct {
	Changes []Change
	// Variant is the compilation that was seen, and Real the one without the changes that starts from the same place.
	Variant, Real source.Variant
	// Remedy is the changes in the user's own terms, if they have a form there. It too was compiled and seen.
	Remedy *Remedy
	// Cautions say what the changes give up.
	Cautions []string
	// Effect says what becomes of a loop, or how many of the unwanted instructions are left.
	Effect string
	// CostsMore is set if a loop gets what was asked for, and is slower for it.
	CostsMore bool
	Diff      []trace.Row // of the assembly
	Reason    *Reason     // nil if it was not sought, or not found

	// IR and Flags let anyone repeat the experiment with llc. They are set for IR input.
	IR    string
	Flags []string
}

// Remedy is something that the user can do to the source or to its command.
type Remedy struct {
	Text    string         // as an instruction: "add -fno-signed-zeros"
	Variant source.Variant // the flags and pragmas, if that is all there is to it
}

// Reason is where two compilations part, and why.
type Reason struct {
	// Steps are those that make the code differ. The first is the one that matters, and By and Question are about it.
	Steps []Step
	// Question is what LLVM asks there and answers differently, if that was seen.
	Question *Question
	// Unseen says why LLVM could not be stepped into, if it could not.
	Unseen string
}

// Step is a step of LLVM, and what it did.
type Step struct {
	Pass  string
	Phase string // of instruction selection
	By    string // LLVM's function, if it is known
	// Combine is the number of a combine in the compilation that it was seen in, or nil.
	Combine *int
	Kind    compare.Kind
	Form    trace.Form
	// Rows has what the step did in the real compilation, and in the other one.
	Rows [2][]trace.Row
	// Folds has the same as an expression before and one after, where the step reads that way.
	Folds [2][2]string
}

// Question is a call within a step whose answer decides it.
type Question struct {
	Function string // "isNeutralConstant", or "-name" for a switch
	Call     string // with its arguments
	Within   string // the function that asks
	Meaning  string // in plain words, if it is a common one
	// Answers has that of the real compilation and that of the other. An empty one is a fold that finds nothing.
	Answers [2]string
	// OneSided is set if only the compilation on Side asks it.
	OneSided bool
	Side     compare.Side
	// Confirmed is set if forcing the other answer on the real compilation reaches the goal too.
	Confirmed bool
}

// Answer is all that came of one question about one function. It is plain data, which a recording keeps.
type Answer struct {
	Function, Target string
	Goal             Goal
	// Met is set if the real compilation is already as the goal asks.
	Met bool
	// Found has the real instructions that the goal's pattern matches.
	Found []*trace.Line
	// State says how a loop that the goal is about stands in the real compilation, why it spills, or why a call is not inlined.
	State  string
	Causes []Cause // the best first
	// Makers are the steps that led to the first of Found, the latest first.
	Makers []Step
	// Instead is the code that there is, and Intrinsics are the target's own that it comes from. Both are set only if no cause was found.
	Instead    []*trace.Line
	Intrinsics []string
	// Next says where a change leads that removes one obstacle of a loop, and meets another.
	Next string

	Tried map[Obstacle]int // how many changes of each kind were compiled
	// NoHelp names the remedies that compiled and did not reach the goal, and Refused those that did not compile, with LLVM's words.
	NoHelp, Refused []string
	Failures        int // experiments that did not compile
	// Exhausted is set if every kind of change was tried. Otherwise the search stopped at the first kinds that gave a cause.
	Exhausted bool
	Notes     []string
}

// Experiments is the number of changes that were tried.
func (a *Answer) Experiments() (n int) {
	for _, count := range a.Tried {
		n += count
	}
	return n
}

// Recorded is a source that keeps answers, so that it can give them without a compiler.
type Recorded interface {
	// Answer is nil if the question was not asked.
	Answer(function string, v source.Variant, goal Goal) (*Answer, error)
}
