package explain

import (
	"cmp"
	"slices"
	"sync"

	"foldstep/engine/check"
	"foldstep/engine/fold"
	"foldstep/engine/history"
	"foldstep/engine/passes"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Medium is where an explanation is read. It decides whether the reader is
// pointed to a flag or to a key.
type Medium uint8

// The media.
const (
	Report Medium = iota
	Screen
)

// Either picks the wording for the medium.
func (m Medium) Either(inReport, onScreen string) string {
	if m == Screen {
		return onScreen
	}
	return inReport
}

// Function explains one trace. Steps are known by their indexes.
type Function struct {
	Trace    *trace.Trace
	Timeline *trace.Timeline
	Tally    trace.Tally
	Medium   Medium
	File     string // the user's source file, if it was compiled
	// Said has the notes that a report has given for earlier functions, so that one on the whole compilation is given once. It may be nil.
	Said    map[string]bool
	Checked check.Results // of running the rewrites, if that has been done

	// These list the steps that are not routine, in order.
	loops        []int // groups that have an outcome
	refusals     []int
	rewrites     []int
	explanations []int // an explaining pass's reasons for instructions of the final code
	remarks      []int

	notablePasses func() []int
	shapingFolds  func() []fold.Ranked
	highlighted   map[int][]history.Highlight // by pass, once asked for
}

// New indexes a trace. Its source may be nil.
func New(t *trace.Trace, src source.Source) *Function {
	f := &Function{Trace: t, Timeline: trace.NewTimeline(t), Tally: t.Tally(), highlighted: map[int][]history.Highlight{}}
	if compiled, ok := src.(source.Compiled); ok {
		f.File, _ = compiled.SourceFile()
	}
	f.notablePasses = sync.OnceValue(f.findNotablePasses)
	f.shapingFolds = sync.OnceValue(func() []fold.Ranked { return fold.Shaping(t, f.Timeline) })
	for i := range t.Steps {
		switch step := f.Step(i); {
		case step.Routine, t.Overruled(i):
		case IsRefusal(step):
			f.refusals = append(f.refusals, i)
		case f.ExplainsInstruction(i):
			f.explanations = append(f.explanations, i)
		case step.Kind == trace.Decision:
			f.rewrites = append(f.rewrites, i)
		case hasOutcome(step):
			f.loops = append(f.loops, i)
		case isRemark(step):
			f.remarks = append(f.remarks, i)
		}
	}
	return f
}

// Step gives a step by its index.
func (f *Function) Step(i int) *trace.Step { return &f.Trace.Steps[i] }

// Observed reports whether the trace is of the real LLVM.
func (f *Function) Observed() bool {
	return len(f.Trace.Steps) > 0 && f.Step(0).Provenance != trace.Model
}

// IsCompilation reports whether the trace follows LLVM through many passes, from the function's input on.
func (f *Function) IsCompilation() bool {
	return len(f.Trace.Steps) > 0 && f.Step(0).Provenance == trace.LLVM
}

// IsOnePass reports whether the whole trace is nested in its first step.
func (f *Function) IsOnePass() bool {
	return len(f.Trace.Steps) > 0 && f.Step(0).End == len(f.Trace.Steps)
}

// Encloses reports whether the inner step is nested in the outer one.
func (f *Function) Encloses(outer, inner int) bool { return outer < inner && inner < f.Step(outer).End }

// Refuses reports whether a step is a refusal that is not routine, or has one nested in it.
func (f *Function) Refuses(i int) bool { return len(Between(f.refusals, i, f.Step(i).End)) > 0 }

// SubjectLine is the line that a step is about. It is empty if there is none.
func (f *Function) SubjectLine(i int) *trace.Line {
	return cmp.Or(f.Timeline.Line(i, f.Step(i).At), &trace.Line{})
}

// Assembly is the step of the final code. If LLVM did not get that far, it is the last pass.
func (f *Function) Assembly() int {
	last := 0
	for i := 0; i < len(f.Trace.Steps); i = f.Step(i).End {
		last = i
		if f.Step(i).Pass == source.AssemblyStage {
			break
		}
	}
	return last
}

// Header names the function, its target and any what-if.
func (f *Function) Header() string {
	var pass string
	if f.IsOnePass() && f.Step(0).Pass != passes.None {
		pass = f.Step(0).Pass
	}
	return words.Join(" · ", Name(f.Trace.Function), pass, f.Trace.Target, f.Trace.Fork)
}

// Place words an origin: "line 12" in the user's own file, and "vector.h:12" in any other.
func (f *Function) Place(origin trace.Origin) string {
	if origin.Line == 0 {
		return ""
	}
	return origin.Within(f.File)
}

// Name is a function's symbol as people read it.
func Name(symbol string) string { return cmp.Or(source.Demangle(symbol), symbol) }

// Between gives the part of a sorted list that is at least first and below end.
func Between(sorted []int, first, end int) []int {
	from, _ := slices.BinarySearch(sorted, first)
	to, _ := slices.BinarySearch(sorted, end)
	return sorted[from:max(from, to)]
}

func head[T any](list []T, most int) []T { return list[:min(len(list), most)] }

func partition(steps []int, holds func(int) bool) (yes, no []int) {
	for _, i := range steps {
		if holds(i) {
			yes = append(yes, i)
		} else {
			no = append(no, i)
		}
	}
	return yes, no
}
