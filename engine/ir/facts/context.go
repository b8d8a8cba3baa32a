package facts

import (
	"fmt"
	"iter"
	"slices"

	"foldstep/engine/ir"
)

// recentUsers gives the users of v that LLVM examines.
func recentUsers(v ir.Value) iter.Seq[*ir.Instr] {
	return func(yield func(*ir.Instr) bool) {
		if ir.IsConstant(v) {
			return
		}
		examined := 0
		for use := range ir.LocalOf(v).Uses() {
			examined++
			if examined > maxUses || !yield(use.User) {
				return
			}
		}
	}
}

// fromContext looks for a branch or a division that a zero would not have got past.
func (q query) fromContext(v ir.Value) (Proof, bool) {
	if q.at == nil {
		return Proof{}, false
	}
	for user := range recentUsers(v) {
		if evidence, why := q.evidenceNonZero(user, v); evidence != nil {
			proof := proved(why).proofAbout(v)
			proof.At = evidence.Key
			return proof, true
		}
	}
	return Proof{}, false
}

// evidenceNonZero is the instruction through which a user of v shows that v is not zero, or nil.
func (q query) evidenceNonZero(user *ir.Instr, v ir.Value) (*ir.Instr, string) {
	if user.Op.IsDivision() && user.Operand(1) == v && q.alwaysRuns(user) {
		return user, fmt.Sprintf("the %s %s divides by it", user.Op, Where(user))
	}
	t, ok := comparisonOf(user, v)
	if !ok || !t.excludesZero() && !t.given(false).excludesZero() {
		return nil, ""
	}
	if branch := q.guardingBranch(user, t.excludesZero(), map[*ir.Instr]bool{}); branch != nil {
		return branch, fmt.Sprintf("the branch %s comes this way only if %s is %t", Where(branch), user, t.excludesZero())
	}
	return nil, ""
}

// guardingBranch finds a branch that leads to the place in question only if a condition has an outcome.
func (q query) guardingBranch(condition *ir.Instr, outcome bool, seen map[*ir.Instr]bool) *ir.Instr {
	for use := range condition.Uses() {
		user := use.User
		switch {
		case seen[user]:
		case outcome && isConjunction(user):
			seen[user] = true
			if branch := q.guardingBranch(user, outcome, seen); branch != nil {
				return branch
			}
		case user.Op == ir.Br:
			taken := user.Target(1)
			if outcome {
				taken = user.Target(0)
			}
			if q.dominatorTree().EdgeDominates(user.Block, taken, q.at.Block) {
				return user
			}
		}
	}
	return nil
}

func isConjunction(in *ir.Instr) bool {
	return in.Ty.IsInt(1) && (in.Op == ir.And || in.Op == ir.Select && ir.IsZero(in.Operand(2)))
}

// alwaysRuns reports whether an instruction runs whenever the place in question does, before it or soon after.
func (q query) alwaysRuns(in *ir.Instr) bool {
	const scanLimit = 15
	switch {
	case in.Block != q.at.Block:
		return q.dominatorTree().Dominates(in.Block, q.at.Block)
	case in == q.at, in.Precedes(q.at):
		return in != q.at
	}
	for at, steps := q.at, 0; at != in; at, steps = at.Next(), steps+1 {
		if steps == scanLimit-1 || !transfersExecution(at) {
			return false
		}
	}
	return true
}

// transfersExecution reports whether an instruction is sure to hand over to the next.
func transfersExecution(in *ir.Instr) bool {
	switch in.Op {
	case ir.Call, ir.Invoke:
		return in.Intrinsic() != "" && in.Intrinsic() != "trap" || ir.Has(in.Attributes, "nounwind") && ir.Has(in.Attributes, "willreturn")
	case ir.Store:
		return !in.Flags.Has(ir.Volatile)
	}
	return !isOneOf(in.Op, ir.Ret, ir.Unreachable, ir.Resume)
}

// IgnoredEvidence finds something that a reader would take as completing a proof, and
// that LLVM does not. It says what that is, as a sentence.
func (p Proof) IgnoredEvidence() (*ir.Instr, string) {
	for _, v := range p.mayBeZero {
		if in, why := ignoredEvidenceFor(v); in != nil {
			return in, why
		}
	}
	return nil, ""
}

func ignoredEvidenceFor(v ir.Value) (*ir.Instr, string) {
	if ir.IsConstant(v) {
		return nil, ""
	}
	const scanLimit = 10 * maxUses
	examined := 0
	for use := range ir.LocalOf(v).Uses() {
		examined++
		if examined > scanLimit {
			break
		}
		if in, why := ignoredEvidenceIn(use.User, v, examined > maxUses); in != nil {
			return in, why
		}
	}
	return nil, ""
}

func ignoredEvidenceIn(user *ir.Instr, v ir.Value, tooOld bool) (*ir.Instr, string) {
	if user.Op == ir.Switch && slices.ContainsFunc(user.Operands[1:], func(c *ir.Use) bool { return ir.IsZero(c.Value) }) {
		return user, fmt.Sprintf("The switch %s does not count: only a br is looked at.", Where(user))
	}
	t, ok := comparisonOf(user, v)
	if !ok || !t.excludesZero() && !t.given(false).excludesZero() {
		return nil, ""
	}
	for use := range user.Uses() {
		switch reader := use.User; {
		case reader.Intrinsic() == "assume" && t.excludesZero():
			return reader, fmt.Sprintf("The llvm.assume about %s %s does not count: this pass consults no assumptions.", v, Where(reader))
		case reader.Op == ir.Or && !t.excludesZero():
			return reader, fmt.Sprintf("The test %s does not count: LLVM does not follow it through the or %s.", user, Where(reader))
		case reader.Op == ir.Br && tooOld:
			return reader, fmt.Sprintf("The test %s is not seen: LLVM examines only the %d latest uses of %s.", user, maxUses, v)
		case reader.Op == ir.Br:
			return reader, fmt.Sprintf("The branch %s tests %s, but there is a way here that avoids its non-zero edge.", Where(reader), v)
		}
	}
	return nil, ""
}
