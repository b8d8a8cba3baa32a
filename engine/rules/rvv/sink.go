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
	p       instr
	below   *mir.Instr // the operand's definition; nil if p can stay where it is
	role    string     // "the mask"
	operand mir.Operand
}

func (s sinking) what() string { return s.role + " " + s.operand.String() }

func sinkingFor(p instr, role string, x mir.Operand) sinking {
	s := sinking{p: p, role: role, operand: x}
	if def := p.definition(x.Reg); def != nil && def.Block == p.Block && p.Precedes(def) {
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
	return fmt.Sprintf(" It moves down to where %s is ready.", s.what())
}

// possible is the finding that p can read the operand, where it is or lower down.
// reader has the operand now, and byHand is how to do without the rule.
func (s sinking) possible(reader instr, byHand string) rule.Finding {
	if s.below == nil {
		return rule.Holds("%s is ready before %s.", vector.Capitalize(s.what()), s.p).At(s.p.Key)
	}
	f := s.obstacle()
	lateness, written := s.lateness(reader)
	if f.OK() {
		return rule.Holds("%s, and the %s can move below that.", lateness, s.p.mnemonic()).At(s.p.Key, s.below.Key)
	}
	f.Text = fmt.Sprintf("%s, so the %s would have to move down%s", lateness, s.p.mnemonic(), f.Text)
	switch f = f.At(s.p.Key, s.below.Key); {
	case s.p.result().NonDebugUses() > 1: // the operand may well be computed from it
		return f
	case written:
		return f.Try("compute %s before %s.", s.what(), s.p)
	}
	return suggest(f, s.clearTheWay(reader), byHand)
}

// lateness says what makes the operand late, and whether that is an instruction which the user can move.
// Instruction selection puts a copy or a constant next to its reader, wherever the source has it.
func (s sinking) lateness(reader instr) (text string, written bool) {
	generated := s.p.Block.Function.Generated
	origin, copies := throughCopies(s.operand.Reg, true)
	if n, constant := vector.LoadedConstant(s.below); constant && generated {
		return fmt.Sprintf("%s is the constant %d, which instruction selection puts in a register only for %s, after %s",
			vector.Capitalize(s.role), n, reader, s.p), false
	}
	if len(copies) == 0 {
		place := s.below.Place()
		if generated {
			place = "by " + vector.AssemblyPhrase(s.below)
		}
		return fmt.Sprintf("%s is computed %s, after %s", vector.Capitalize(s.what()), place, s.p), true
	}
	source, what, made := "is undefined", "a copy of it", "is made "+s.below.Place()
	if def := (instr{origin.Def()}); def.Instr != nil {
		if source = "comes from " + def.String(); def.receives() != nil {
			source = "arrives in " + def.receives().String()
		}
	}
	if s.operand.Reg.Class == "vmv0" {
		what = "its copy into v0"
	}
	if generated {
		made = "instruction selection adds"
	}
	return fmt.Sprintf("%s %s %s, but the %s reads %s, %s, which %s after %s",
		vector.Capitalize(s.role), origin, source, reader.mnemonic(), s.operand, what, made, s.p), false
}

// clearTheWay is the hint to move the stores that p cannot pass, if they are all that stops it.
func (s sinking) clearTheWay(reader instr) string {
	var stores []instr
	for in := s.p.Next; in != s.below; in = in.Next {
		if in.Is(target.MayStore) {
			stores = append(stores, instr{in})
		}
	}
	switch inPlace := (sinking{p: s.p, below: s.p.Instr}); {
	case len(stores) == 0 || !s.p.Is(target.MayLoad) || !inPlace.obstacle().OK():
		return ""
	case len(stores) > 1:
		return fmt.Sprintf("move %s, and the stores that follow it, below %s", stores[0], reader)
	}
	return fmt.Sprintf("move %s below %s", stores[0], reader)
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
