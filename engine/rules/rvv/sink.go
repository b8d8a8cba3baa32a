package rvv

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rule"
	"foldstep/engine/rules/vector"
	"foldstep/engine/target"
)

// A sinking is what it takes for an instruction to read a new operand.
type sinking struct {
	p     instr
	below *mir.Instr // the operand's definition; nil if p can stay where it is
	what  string     // "the mask %m"
}

func sinkingFor(p instr, role string, x mir.Operand) sinking {
	s := sinking{p: p, what: role + " " + x.String()}
	if def := p.definition(x.Reg); def != nil && def.Block == p.Block && p.Above(def) {
		s.below = def
	}
	return s
}

func (s sinking) do() {
	if s.below != nil {
		s.p.Block.Move(s.p.Instr, s.below)
	}
}

// effect is empty, or a sentence to add to a rule's effect.
func (s sinking) effect() string {
	if s.below == nil {
		return ""
	}
	return fmt.Sprintf(" It moves down to where %s is ready.", s.what)
}

// possible is the finding that p can read the operand, where it is or lower down.
func (s sinking) possible() rule.Finding {
	if s.below == nil {
		return rule.Holds("%s is ready before %s.", vector.Sentence(s.what), s.p).At(s.p.Key)
	}
	f := s.obstacle()
	if f.OK() {
		return rule.Holds("%s is computed later, %s, and %s can move below it.", vector.Sentence(s.what), s.below.Place(), s.p).
			At(s.p.Key, s.below.Key)
	}
	f.Text = fmt.Sprintf("%s is computed %s, after %s, so the %s would have to move down%s",
		vector.Sentence(s.what), s.below.Place(), s.p, s.p.mnemonic(), f.Text)
	return f.At(s.p.Key, s.below.Key).Try("compute %s before %s.", s.what, s.p)
}

// obstacle ends a sentence on why p cannot move.
func (s sinking) obstacle() rule.Finding {
	p := s.p
	load := p.Is(target.MayLoad)
	physical := slices.DeleteFunc(slices.Clone(p.Operands), func(op mir.Operand) bool { return op.Reg == nil || op.Reg.Virtual() })
	var store instr
	// LLVM stops looking after the first store, and so misses a clash below it.
	for in := p.Next; in != s.below.Next && store.Instr == nil && (load || len(physical) > 0); in = in.Next {
		for _, op := range physical {
			if in.Defines(op.Reg) || op.Is(mir.Def) && in.Reads(op.Reg) {
				return rule.Fails(" past %s, and both use %s.", instr{in}, op.Reg).At(in.Key)
			}
		}
		if in.Desc == nil {
			return rule.CannotTell(" past %s, which is no opcode of LLVM 22.", instr{in}).At(in.Key)
		}
		if in.Is(target.MayStore) {
			store = instr{in}
		}
	}
	switch accesses := p.Accesses(); {
	case p.Is(target.MayStore | target.SideEffects):
		return rule.Fails(", and LLVM never moves what has effects of its own.")
	case p.MayRaise():
		return rule.Fails(", and LLVM never moves what may raise a floating-point exception.")
	case load && len(accesses) == 0:
		return rule.Fails(". It has no memory operand, so LLVM has to take it for volatile.")
	case load && slices.ContainsFunc(accesses, func(a mir.Access) bool { return a.Ordered }):
		return rule.Fails(", and a volatile or atomic load never moves.")
	case load && store.Instr != nil && slices.ContainsFunc(accesses, p.mayChange):
		return rule.Fails(" past %s, which may write the same memory.", store).At(store.Key)
	}
	return rule.Holds("")
}

// mayChange reports whether a store could change what is loaded.
func (in instr) mayChange(a mir.Access) bool {
	if slot, ok := strings.CutPrefix(a.Place, "%fixed-stack."); ok {
		if id, err := strconv.Atoi(slot); err == nil && in.Block.Function.Frame.Fixed[id].Immutable {
			return false
		}
	}
	return (!a.Dereferenceable || !a.Invariant) && !slices.Contains([]string{"constant-pool", "got", "jump-table"}, a.Place)
}
