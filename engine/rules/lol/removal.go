package lol

import (
	"fmt"
	"slices"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

// The guards shared by the rules that delete counting code.
var (
	hasUniqueDef = &rule.Guard{ID: "has-unique-def", Kind: rule.Limitation,
		Needs: "A single instruction computes the value.",
		Why:   "An argument, or a value that comes by several paths, leaves nothing in particular to delete."}
	usersRemovable = &rule.Guard{ID: "users-removable", Kind: rule.Correctness,
		Needs: "The instruction, and all that depends on it, does nothing but compute registers.",
		Why:   "A store, a branch or a call would be left reading a value that nobody computes."}
	itBlocksWhole = &rule.Guard{ID: "it-blocks-whole", Kind: rule.Limitation,
		Needs: "An IT block goes whole or not at all.",
		Why:   "LLVM does not shorten an IT instruction, which would then cover the wrong instructions."}
)

// A removal is a plan to delete an instruction, with those that read it and those that only feed it.
type removal struct {
	root          *mir.Instr
	instrs        []*mir.Instr
	needed        []*mir.Instr // from the root to an instruction with an effect; empty if there is none
	splitsITBlock *mir.Instr   // an instruction that would stay in an IT block that loses another
}

func (r removal) possible() bool { return len(r.needed) == 0 && r.splitsITBlock == nil }

// An instrSet keeps the order in which instructions joined it.
type instrSet struct {
	list []*mir.Instr
	has  map[*mir.Instr]bool
}

func setOf(instrs ...*mir.Instr) *instrSet {
	s := &instrSet{has: map[*mir.Instr]bool{}}
	s.add(instrs...)
	return s
}

func (s *instrSet) add(instrs ...*mir.Instr) {
	for _, in := range instrs {
		if !s.has[in] {
			s.list = append(s.list, in)
			s.has[in] = true
		}
	}
}

func (s *instrSet) lacks(in *mir.Instr) bool { return !s.has[in] }

// planRemoval works out what would go with root, given that the ignored instructions go anyway.
func (f *function) planRemoval(root *mir.Instr, ignored []*mir.Instr) removal {
	users := setOf()
	plan := removal{root: root, needed: f.addDependents(root, users, setOf(ignored...))}
	slices.Reverse(plan.needed)
	plan.splitsITBlock = f.addITs(users)
	if len(plan.needed) != 1 { // else root itself has the effect
		operandDefs := setOf()
		f.addOperandDefs(root, operandDefs, map[*mir.Instr]int{})
		if f.addITs(operandDefs) == nil {
			users.add(operandDefs.list...)
		}
	}
	plan.instrs = users.list
	slices.SortFunc(plan.instrs, func(a, b *mir.Instr) int { return int(a.Key - b.Key) })
	return plan
}

// addDependents adds an instruction and all that reads its results, however indirectly.
// It stops at one with an effect, and gives the path from that one back to in.
func (f *function) addDependents(in *mir.Instr, users, ignored *instrSet) (needed []*mir.Instr) {
	if ignored.has[in] || users.has[in] {
		return nil
	}
	if sideEffectOf(in) != "" {
		return []*mir.Instr{in}
	}
	users.add(in)
	for _, op := range in.Operands {
		if op.Reg == nil || !op.Is(mir.Def) {
			continue
		}
		for reader := range f.defs.GlobalUses(in, op.Reg) {
			if needed := f.addDependents(reader, users, ignored); needed != nil {
				return append(needed, in)
			}
		}
	}
	return nil
}

// addOperandDefs adds an instruction, and those that compute its operands for the set alone.
// An instruction is worth a second visit only if the set has grown since the first.
func (f *function) addOperandDefs(in *mir.Instr, operandDefs *instrSet, sizeAtVisit map[*mir.Instr]int) {
	operandDefs.add(in)
	if sizeAtVisit[in] == len(operandDefs.list) {
		return
	}
	sizeAtVisit[in] = len(operandDefs.list)
	for _, op := range in.Operands {
		if op.Reg == nil || op.Is(mir.Def) {
			continue
		}
		def := f.defs.UniqueDef(in, op.Reg)
		if def == nil || sideEffectOf(def) != "" || liveResults(def) > 1 {
			continue
		}
		if operandDefs.has[def] || first(f.defs.GlobalUses(def, op.Reg), operandDefs.lacks) == nil {
			f.addOperandDefs(def, operandDefs, sizeAtVisit)
		}
	}
}

func liveResults(in *mir.Instr) (n int) {
	for _, op := range in.Operands {
		if op.Reg != nil && op.Is(mir.Def) && !op.Is(mir.Dead) {
			n++
		}
	}
	return n
}

// addITs adds each IT instruction whose block is wholly in the set. It returns a member left over from any other.
func (f *function) addITs(set *instrSet) (remaining *mir.Instr) {
	for _, in := range set.list {
		if !in.Reads(f.itstate) {
			continue
		}
		it := f.defs.UniqueDef(in, f.itstate)
		if it == nil {
			continue
		}
		if left := first(f.defs.LocalUses(it, f.itstate), set.lacks); left != nil {
			remaining = left
		} else {
			set.add(it)
		}
	}
	return remaining
}

// remove is the body of a rule that deletes the computation of a register. what names the value: "the iteration count".
func (l *loop) remove(try *rule.Attempt, what string, r *mir.Register, root *mir.Instr, ignored ...*mir.Instr) {
	if root == nil {
		try.Routine()
		try.Need(hasUniqueDef, rule.Fails("No single instruction computes %s in %s.", what, r))
		return
	}
	try.Need(hasUniqueDef, rule.Holds("%s computes %s in %s.", named(root), what, r).At(root.Key))
	plan := l.planRemoval(root, ignored)
	if slices.Contains(plan.needed, l.start) || len(plan.needed) == 1 {
		try.Routine() // the start itself needs the value, or nothing could be saved
	}
	try.Require(usersRemovable, plan.usersFinding(what))
	try.Require(itBlocksWhole, plan.itFinding())
	fresh := slices.DeleteFunc(slices.Clone(plan.instrs), (*mir.Instr).MarkedDeleted)
	text := fmt.Sprintf("Nothing needs %s any more, which does away with %s.", what, listed(fresh))
	if len(fresh) == 0 {
		text = fmt.Sprintf("Nothing is left to delete of the code for %s.", what)
	}
	try.Apply(text, func() { l.markForDeletion(fresh...) })
}

func (r removal) usersFinding(what string) rule.Finding {
	if len(r.needed) == 0 {
		return rule.Holds("Nothing with an effect depends on %s.", named(r.root)).At(r.root.Key)
	}
	last := r.needed[len(r.needed)-1]
	if last == r.root {
		return rule.Fails("%s %s, so it stays.", named(last), sideEffectOf(last)).At(last.Key)
	}
	var links []trace.Node
	for _, in := range r.needed[:len(r.needed)-1] {
		links = append(links, link(in, "computes %s", in.Name()))
	}
	links = append(links, link(last, "reads that, and %s", sideEffectOf(last)))
	return rule.Fails("%s still needs %s, so %s stays.", named(last), what, named(r.root)).
		At(last.Key, r.root.Key).Because(chain(links...)...)
}

func (r removal) itFinding() rule.Finding {
	if r.splitsITBlock != nil {
		return rule.Fails("%s has to stay, but shares its IT block with an instruction that would go.", named(r.splitsITBlock)).
			At(r.splitsITBlock.Key)
	}
	return rule.Holds("No IT block would be cut in two.")
}
