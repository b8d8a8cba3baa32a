package vectorize

import (
	"cmp"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
	"foldstep/engine/snapshot"
	"foldstep/engine/trace"
)

// View is the function's IR at one point of the pipeline, with its loops.
type View struct {
	Loops []*Loop // in the order of their headers

	code    *ir.Function  // nil if the point has no snapshot
	lines   []*trace.Line // a block or instruction with Number n is lines[n-1]
	cycles  *ir.Cycles
	wrapped map[*ir.Cycle]*Loop
	blocks  map[string]*ir.Block // by name
	keyBase trace.Key            // keeps its lines apart from those of another view in the same listing
}

// Loop is a loop of one View.
type Loop struct {
	*ir.Cycle
	View  *View
	Facts *snapshot.LoopFacts // nil without the probe
}

// NewView has no loops if the set has no IR at that point.
func NewView(set *snapshot.Set, at snapshot.Point, facts []snapshot.LoopFacts, keyBase trace.Key) *View {
	v := &View{code: set.IR[at], lines: set.Lines(at), wrapped: map[*ir.Cycle]*Loop{}, blocks: map[string]*ir.Block{}, keyBase: keyBase}
	if v.code == nil {
		return v
	}
	for _, b := range v.code.Blocks {
		v.blocks[b.BareName()] = b
	}
	v.cycles = v.code.Cycles()
	for _, cycle := range v.cycles.All {
		l := &Loop{Cycle: cycle, View: v}
		for i := range facts {
			if facts[i].Header == cycle.Header.Index && !cycle.Irreducible {
				l.Facts = &facts[i]
			}
		}
		v.wrapped[cycle] = l
		v.Loops = append(v.Loops, l)
	}
	return v
}

// Exists reports whether the compilation had this point.
func (v *View) Exists() bool { return v.code != nil }

// LoopNamed returns the innermost loop around the block with that name, or nil.
func (v *View) LoopNamed(block string) *Loop {
	if v.blocks[block] == nil {
		return nil
	}
	return v.wrapped[v.cycles.CycleOf(v.blocks[block])]
}

// Outer is the loop around this one, or nil.
func (l *Loop) Outer() *Loop { return l.View.wrapped[l.Parent] }

// Key is the key of an instruction's line in the excerpt that shows the loop.
func (l *Loop) Key(in *ir.Instr) trace.Key { return l.View.keyBase + in.Key }

// Subject names the loop for a decision.
func (l *Loop) Subject() rule.Subject {
	return rule.Subject{Name: "loop " + l.Header.Name, At: l.View.keyBase + l.Header.Key}
}

// Blame is a failure that points at an instruction, which it names first.
func (l *Loop) Blame(in *ir.Instr, predicate string, args ...any) rule.Finding {
	return rule.Fails("The %s "+predicate, append([]any{Describe(in)}, args...)...).At(l.Key(in))
}

// Intrinsic finds a call of an intrinsic whose name starts so. It is nil if there is none, or no loop.
func (l *Loop) Intrinsic(prefix string) *ir.Instr {
	if l == nil {
		return nil
	}
	return l.FindIntrinsic(prefix)
}

// LaneMask finds the mask by which the vectoriser folds a loop's tail. It is nil if there is none, or no loop.
func (l *Loop) LaneMask() *ir.Instr { return l.Intrinsic("get.active.lane.mask") }

// knowsStatement reports whether the loop's metadata gives the place of its statement.
func (l *Loop) knowsStatement() bool {
	return l.Facts != nil && l.Facts.Marked && len(l.Facts.Places) > 0
}

// Statement is the line of the loop's for, while or do. Without metadata it goes by
// clang's habit, which is to give that line to the branch back, or for a do to the branch in.
func (l *Loop) Statement() trace.Origin {
	if l.knowsStatement() {
		return l.Facts.Places[0]
	}
	branch := l.Latch.Terminator().Origin
	if exits := l.Exits(); l.Irreducible && len(exits) > 0 {
		branch = exits[len(exits)-1].Origin // what closes such a cycle may be the jump into it
	} else if strings.HasPrefix(l.Header.BareName(), "do.body") {
		branch = cmp.Or(l.Entry().Terminator().Origin, branch)
	}
	if in := l.Find(func(in *ir.Instr) bool { return in.Origin.Line > 0 }); in != nil {
		return cmp.Or(branch, in.Origin)
	}
	return branch
}

// Hint is the value that a pragma gives to llvm.loop.NAME.
func (l *Loop) Hint(name string) (value int, given bool) {
	if l.Facts == nil {
		return 0, false
	}
	value, given = l.Facts.Hints["llvm.loop."+name]
	return value, given
}

// IsAbout reports whether a remark stands where LLVM remarks on the loop as a whole. Copies of a loop share that place.
func (l *Loop) IsAbout(r *trace.Remark) bool {
	if l.Facts == nil || len(l.Facts.Places) == 0 {
		return r.Origin == l.Statement()
	}
	return r.Origin == l.Facts.Places[0] && (l.Facts.Column == 0 || r.Column == l.Facts.Column)
}

// Accesses lists the loads and stores that Facts.Accesses describes. Without the probe nothing describes them.
func (l *Loop) Accesses() (accesses []*ir.Instr, described bool) {
	for in := range ir.InstrsOf(l.Blocks) {
		if isAccess(in) {
			accesses = append(accesses, in)
		}
	}
	return accesses, l.Facts != nil && len(accesses) == len(l.Facts.Accesses)
}

func isAccess(in *ir.Instr) bool { return in.Op == ir.Load || in.Op == ir.Store }
