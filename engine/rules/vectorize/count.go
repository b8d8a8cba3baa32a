package vectorize

import (
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/rule"
)

// UncountedFinding says why LLVM cannot work out a loop's number of iterations. Ask it of
// the loop as the source has it: the unroller gives each copy of the body an exit of its own.
func (l *Loop) UncountedFinding() rule.Finding {
	const unknown = "so LLVM cannot work out the number of iterations before the loop starts."
	exits := l.Exits()
	for _, exit := range exits {
		for _, side := range comparedBy(exit) {
			if load := l.loadOfBound(side); load != nil && len(exits) == 1 {
				return l.Blame(load, "reads the bound again in each iteration, since the body might change it, "+unknown).
					Try("if the body never does, copy the bound to a local variable before the loop.")
			}
		}
	}
	for _, exit := range exits {
		if !slices.ContainsFunc(comparedBy(exit), l.readsMemory) {
			continue
		}
		finding := rule.Fails("The exit %s depends on data that the loop reads, %s", At(originOf(exit), exit.Block), unknown).At(l.Key(exit))
		if len(exits) > 1 {
			finding = finding.Try("if going on to the end does no harm, note the condition in a variable and test it after the loop.")
		}
		return finding
	}
	if finding, varies := l.VariableStepFinding(); varies {
		return finding
	}
	if len(exits) > 1 {
		early := exits[slices.IndexFunc(exits, func(in *ir.Instr) bool { return in.Block != l.Latch })]
		return rule.Fails("The loop has %d ways out, one of them %s, and LLVM cannot work out when it takes which.", len(exits), At(originOf(early), early.Block)).At(l.Key(early))
	}
	return rule.Fails("LLVM cannot work out the number of iterations before the loop starts.").
		Try("if you can, work it out before the loop, and count from 0 by 1.")
}

// VariableStepFinding blames a counter that moves by a variable, if the loop has one.
func (l *Loop) VariableStepFinding() (finding rule.Finding, varies bool) {
	update, step := l.variableStep()
	if update == nil {
		return finding, false
	}
	return l.Blame(update, "moves the counter by a variable step, %s. Counting the iterations would take a division by that, which LLVM cannot or will not do.", step).
		Try("if the step is positive, have the caller work out the number of iterations, and count those from 0 by 1."), true
}

// comparedBy lists the values that decide a branch.
func comparedBy(branch *ir.Instr) []ir.Value {
	if len(branch.Operands) == 0 {
		return nil
	}
	if compare := ir.As(branch.Operand(0), ir.ICmp); compare != nil {
		return []ir.Value{compare.Operand(0), compare.Operand(1)}
	}
	return []ir.Value{branch.Operand(0)}
}

// loadOfBound finds the load from one address that a value is, but for its width, if the loop also has a counter to compare it with.
func (l *Loop) loadOfBound(v ir.Value) *ir.Instr {
	in, computed := v.(*ir.Instr)
	switch {
	case !computed || !l.Contains(in.Block):
		return nil
	case in.Op.IsCast():
		return l.loadOfBound(in.Operand(0))
	case in.Op != ir.Load || l.Varies(in.Operand(0)) || in.Flags.Has(ir.FlagNamed("volatile")) || in.Ordering != "":
		return nil
	}
	if len(l.recurrences()) == len(l.Phis()) {
		return nil
	}
	return in
}

// readsMemory reports whether a value comes from a load or a call within the loop.
func (l *Loop) readsMemory(v ir.Value) bool {
	seen := map[*ir.Instr]bool{}
	for pending := []ir.Value{v}; len(pending) > 0; pending = pending[1:] {
		in, computed := pending[0].(*ir.Instr)
		if !computed || seen[in] || !l.Contains(in.Block) {
			continue
		}
		if in.Op == ir.Load || in.Callee != nil && in.Intrinsic() == "" {
			return true
		}
		seen[in] = true
		for _, use := range in.Operands {
			pending = append(pending, use.Value)
		}
	}
	return false
}

// variableStep finds a counter that an exit tests, and that moves by an amount which is fixed but not constant.
func (l *Loop) variableStep() (update *ir.Instr, step ir.Value) {
	var tested []ir.Value
	for _, exit := range l.Exits() {
		tested = append(tested, comparedBy(exit)...)
	}
	for _, phi := range l.Phis() {
		next, computed := l.Next(phi).(*ir.Instr)
		if !computed || !slices.Contains(tested, ir.Value(next)) && !slices.Contains(tested, ir.Value(phi)) {
			continue
		}
		if step := stepOf(next, phi); step != nil && !ir.IsConstant(step) && !l.Varies(step) {
			return next, withoutCasts(step)
		}
	}
	return nil, nil
}

func withoutCasts(v ir.Value) ir.Value {
	if in, computed := v.(*ir.Instr); computed && in.Op.IsCast() {
		return withoutCasts(in.Operand(0))
	}
	return v
}
