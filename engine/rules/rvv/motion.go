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

// A codeMotion is what it takes for an instruction to read a new operand.
type codeMotion struct {
	instr   instr
	below   *mir.Instr // the operand's definition; nil if p can stay where it is
	role    string     // "the mask"
	operand mir.Operand
}

func (s codeMotion) what() string { return s.role + " " + s.operand.String() }

func motionFor(producer instr, role string, x mir.Operand) codeMotion {
	s := codeMotion{instr: producer, role: role, operand: x}
	if def := producer.definition(x.Reg); def != nil && def.Block == producer.Block && producer.Precedes(def) {
		s.below = def
	}
	return s
}

func (s codeMotion) apply() {
	if s.below != nil {
		s.instr.Block.Move(s.instr.Instr, s.below)
	}
}

// effect is empty, or a sentence to add to a rule's effect.
func (s codeMotion) effect() string {
	if s.below == nil {
		return ""
	}
	return fmt.Sprintf(" It moves down to where %s is ready.", s.what())
}

// possible is the finding that p can read the operand, where it is or lower down.
// reader has the operand now, and hint is how to do without the rule.
func (s codeMotion) possible(reader instr, hint string) rule.Finding {
	if s.below == nil {
		return rule.Holds("%s is ready before %s.", vector.Capitalize(s.what()), s.instr).At(s.instr.Key)
	}
	f := s.obstacle()
	lateness, written := s.whyLate(reader)
	if f.OK() {
		return rule.Holds("%s, and the %s can move below that.", lateness, s.instr.mnemonic()).At(s.instr.Key, s.below.Key)
	}
	f.Text = fmt.Sprintf("%s, so the %s would have to move down%s", lateness, s.instr.mnemonic(), f.Text)
	f = f.At(s.instr.Key, s.below.Key)
	switch {
	case s.instr.result().NonDebugUses() > 1: // the operand may well be computed from it
		return f
	case written:
		return f.Try("compute %s before %s.", s.what(), s.instr)
	}
	return withHints(f, s.moveStoresHint(reader), hint)
}

// whyLate says what makes the operand late, and whether that is an instruction which the user can move.
// Instruction selection puts a copy or a constant next to its reader, wherever the source has it.
func (s codeMotion) whyLate(reader instr) (text string, written bool) {
	generated := s.instr.Block.Function.Generated
	origin, copies := throughCopies(s.operand.Reg, true)
	if n, constant := vector.LoadedConstant(s.below); constant && generated {
		return fmt.Sprintf("%s is the constant %d, which instruction selection puts in a register only for %s, after %s",
			vector.Capitalize(s.role), n, reader, s.instr), false
	}
	if len(copies) == 0 {
		place := s.below.Place()
		if generated {
			place = "by " + vector.AssemblyPhrase(s.below)
		}
		return fmt.Sprintf("%s is computed %s, after %s", vector.Capitalize(s.what()), place, s.instr), true
	}
	source := "is undefined"
	what := "a copy of it"
	made := "is made " + s.below.Place()
	if def := (instr{origin.Def()}); def.Instr != nil {
		source = "comes from " + def.String()
		if def.incomingRegister() != nil {
			source = "arrives in " + def.incomingRegister().String()
		}
	}
	if s.operand.Reg.Class == "vmv0" {
		what = "its copy into v0"
	}
	if generated {
		made = "instruction selection adds"
	}
	return fmt.Sprintf("%s %s %s, but the %s reads %s, %s, which %s after %s",
		vector.Capitalize(s.role), origin, source, reader.mnemonic(), s.operand, what, made, s.instr), false
}

// moveStoresHint is the hint to move the stores that p cannot pass, if they are all that stops it.
func (s codeMotion) moveStoresHint(reader instr) string {
	var stores []instr
	for in := s.instr.Next; in != s.below; in = in.Next {
		if in.Is(target.MayStore) {
			stores = append(stores, instr{in})
		}
	}
	switch inPlace := (codeMotion{instr: s.instr, below: s.instr.Instr}); {
	case len(stores) == 0 || !s.instr.Is(target.MayLoad) || !inPlace.obstacle().OK():
		return ""
	case len(stores) > 1:
		return fmt.Sprintf("move %s, and the stores that follow it, below %s", stores[0], reader)
	}
	return fmt.Sprintf("move %s below %s", stores[0], reader)
}

// obstacle ends a sentence on why p cannot move.
func (s codeMotion) obstacle() rule.Finding {
	producer := s.instr
	load := producer.Is(target.MayLoad)
	physical := slices.DeleteFunc(slices.Clone(producer.Operands), func(op mir.Operand) bool { return op.Reg == nil || op.Reg.Virtual() })
	var store instr
	// LLVM stops looking after the first store, and so misses a clash below it.
	for in := producer.Next; in != s.below.Next && store.Instr == nil && (load || len(physical) > 0); in = in.Next {
		for _, op := range physical {
			if in.Defines(op.Reg) || op.Is(mir.Def) && in.Reads(op.Reg) {
				return rule.Fails(" past %s, and both use %s.", instr{in}, op.Reg).At(in.Key)
			}
		}
		if in.Desc == nil {
			return rule.CannotTell(" past %s, which is no opcode of "+rule.Release+".", instr{in}).At(in.Key)
		}
		if in.Is(target.MayStore) {
			store = instr{in}
		}
	}
	switch accesses := producer.Accesses(); {
	case producer.Is(target.MayStore | target.SideEffects):
		return rule.Fails(", and LLVM never moves what has effects of its own.")
	case producer.MayRaise():
		return rule.Fails(", and LLVM never moves what may raise a floating-point exception.")
	case load && len(accesses) == 0:
		return rule.Fails(". It has no memory operand, so LLVM has to take it for volatile.")
	case load && slices.ContainsFunc(accesses, func(a mir.Access) bool { return a.Ordered }):
		return rule.Fails(", and a volatile or atomic load never moves.")
	case load && store.Instr != nil && slices.ContainsFunc(accesses, producer.mayChange):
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
