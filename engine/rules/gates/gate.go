package gates

import (
	"fmt"
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// A gate is one step that a loop has to take on its way to tail predication.
type gate struct {
	*rule.Rule
	pass    string // the one that keeps it
	refused string // what is said of a loop that does not get through: "not vectorised"
	assess  func(*course) passage
}

// A state is what was seen to happen at a gate.
type state int

const (
	opened    state = iota
	bypassed        // the loop does not need it
	shut            // the loop got there, and was refused
	unreached       // an earlier refusal left nothing to decide
)

// A passage is how one loop fared at one gate.
type passage struct {
	state
	text   string        // how it got through
	checks []trace.Check // the model's account, in LLVM's order
	notes  []string
}

func through(s state, format string, args ...any) passage {
	return passage{state: s, text: fmt.Sprintf(format, args...)}
}

// barred is the passage of a loop that lacks what an earlier gate gives.
func barred(g *rule.Guard) passage {
	p := passage{state: unreached}
	p.check(g, rule.Fails("%s", g.Otherwise))
	return p
}

// check keeps the first failure of each guard.
func (p *passage) check(g *rule.Guard, f rule.Finding) {
	i := slices.IndexFunc(p.checks, func(c trace.Check) bool { return c.Guard == g })
	switch {
	case i < 0:
	case p.checks[i].Status != trace.Fails && !f.OK():
		p.checks = slices.Delete(p.checks, i, i+1)
	default:
		return
	}
	p.checks = append(p.checks, trace.Check{Guard: g, Finding: f})
}

// presume records guards as holding before a scan, which overrules those that it finds broken.
func (p *passage) presume(guards ...*rule.Guard) {
	for _, g := range guards {
		p.check(g, rule.Holds("%s", g.Needs))
	}
}

// cause is the first guard that fails, or nil.
func (p *passage) cause() *trace.Check {
	if i := slices.IndexFunc(p.checks, func(c trace.Check) bool { return c.Status == trace.Fails }); i >= 0 {
		return &p.checks[i]
	}
	return nil
}

// unexplained reports whether the gate is shut and no guard says why so far.
func (p *passage) unexplained() bool { return p.state == shut && p.cause() == nil }

// foreseen reports whether the model says that a gate which was not reached would shut.
func (p *passage) foreseen() bool {
	return p.state == unreached && p.cause() != nil && p.cause().Guard.Otherwise == ""
}

// Contradiction opens the note on a gate that LLVM opened against the model.
const Contradiction = "The model expects this gate to stay shut, but LLVM opens it, and LLVM's result stands."

// record makes the gate's decision. What LLVM did gives the verdict, whatever the guards say.
func (g gate) record(try *rule.Attempt, p passage, routine bool) {
	cause := p.cause()
	for _, c := range p.checks {
		if c.OK() || p.state >= shut && (c.Status != trace.CannotTell || cause == nil) {
			try.Need(c.Guard, c.Finding)
		}
	}
	for _, note := range p.notes {
		try.Note(note)
	}
	switch {
	case p.state < shut && cause != nil:
		try.Note(fmt.Sprintf("%s It goes by %s: %s", Contradiction, cause.Guard.ID, cause.Text))
		try.Apply(p.text, nil)
		return
	case p.state < shut:
		try.Apply(p.text, nil)
		routine = routine && p.notes == nil
	case try.Unopposed():
		try.GiveUp(g.unknownCause())
	case p.foreseen():
		try.Note("The loop does not get this far, so this is the model's forecast.")
	}
	if routine {
		try.Routine()
	}
}

func (g gate) unknownCause() string {
	return "The model cannot tell why " + g.pass + " refused the loop."
}

// reason says why the gate is shut.
func (g gate) reason(p passage) string {
	if cause := p.cause(); cause != nil {
		return cause.Text
	}
	if i := slices.IndexFunc(p.checks, func(c trace.Check) bool { return c.Status == trace.CannotTell }); i >= 0 {
		return p.checks[i].Text
	}
	return g.unknownCause()
}

// blame is a failure that points at an instruction of the loop's view, which it names first.
func (l *loop) blame(in *ir.Instr, format string, args ...any) rule.Finding {
	return rule.Fails("The %s %s", described(in), fmt.Sprintf(format, args...)).At(l.key(in))
}

func inOrderOf(r *rule.Rule) func(a, b trace.Check) int {
	return func(a, b trace.Check) int { return slices.Index(r.Guards, a.Guard) - slices.Index(r.Guards, b.Guard) }
}
