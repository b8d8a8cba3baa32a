package combine

import (
	"fmt"
	"slices"

	"foldstep/engine/dag"
	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

var freezePush = &rule.Rule{
	ID:        "dag.freeze-push",
	Models:    "DAGCombiner::visitFREEZE",
	Summary:   "Moves a freeze from the result of an operation to its doubtful operands.",
	Candidate: "every freeze",
	Effect: "Each operand that may be poison is frozen, for all its users in the block. The operation keeps only " +
		"the flags contract, reassoc, afn and arcp, and takes the place of the freeze, where other combines can see it.",
	Guards: []*rule.Guard{notRightShift, cannotCreatePoison, singleResult, oneMaybePoisonOperand},

	SubjectIsFree: true,
}

var (
	notRightShift = &rule.Guard{ID: "not-right-shift", Kind: rule.Profitability,
		Needs: "The operation is not srl or sra.",
		Why:   "The freeze would hide what is known of the high bits, which is often what simplifies the shift."}
	cannotCreatePoison = &rule.Guard{ID: "cannot-create-poison", Kind: rule.Correctness,
		Needs: "Without its flags, the operation gives a well-defined result for well-defined operands.",
		Why:   "Poison that the operation makes itself would reach the users of the freeze."}
	singleResult = &rule.Guard{ID: "single-result", Kind: rule.Limitation,
		Needs: "The operation has one result.",
		Why:   "The users of its other results would have to be moved to the rebuilt node too."}
	oneMaybePoisonOperand = &rule.Guard{ID: "one-maybe-poison-operand", Kind: rule.Profitability,
		Needs: "At most one operand may be poison, unless the operation is a comparison, an fmul or one that assembles a value from parts.",
		Why:   "One freeze would become several, and the rewriting might never end."}
)

func (c *combiner) pushFreeze(try *rule.Attempt, freeze *dag.Node) {
	x := freeze.Operands[0]
	try.Require(notRightShift, c.shiftDirection(x))
	try.Require(cannotCreatePoison, c.poison.CannotCreate(x, false))
	try.Require(singleResult, resultCount(x))
	operands := c.findMaybePoison(x.Node)
	try.Require(oneMaybePoisonOperand, operands.countFinding(x))
	switch {
	case try.Unopposed():
	case x.IsUndef():
		try.Note("A freeze of " + string(x.Op()) + " stays to the end, and becomes a register with whatever it holds.")
	case x.Op() == dag.Load:
		try.Note("The freeze costs no instruction, but it hides the load from the patterns of instruction selection, such as x86's read-modify-write forms.")
	}
	c.applyIfCertain(try, c.whyFreezeUnknown(freeze), pushEffect(x, operands.values), func() {
		c.freezeOperands(freeze, operands.positions)
	})
}

func (c *combiner) shiftDirection(x dag.Value) rule.Finding {
	switch {
	case x.Op() != "srl" && x.Op() != "sra":
		return rule.Holds("%s is no right shift.", x)
	case c.poison.OldTable:
		return rule.Holds("Before freeze-more-opcodes, LLVM had no test for a right shift.")
	}
	return rule.Fails("%s is a right shift, and LLVM never moves a freeze through one.", x).At(x.Node.At()).
		Try("freeze the value before it is shifted.")
}

func resultCount(x dag.Value) rule.Finding {
	if types := x.Node.Types; len(types) > 1 {
		return rule.Fails("%s has %d results (%s), and LLVM rebuilds only a node with one.", x.Node, len(types), list(types)).
			At(x.Node.At())
	}
	return rule.Holds("%s has one result.", x)
}

// maybePoisonOperands are those of a node that are not known to be well defined, each once.
type maybePoisonOperands struct {
	values    []dag.Value
	positions []int
	findings  []rule.Finding
}

func (c *combiner) findMaybePoison(n *dag.Node) (found maybePoisonOperands) {
	seen := map[dag.Value]bool{}
	for i, operand := range n.Operands {
		if seen[operand] || !freezable(n, i) {
			continue
		}
		seen[operand] = true
		if c.poison.Status(operand) != trace.Holds {
			found.values = append(found.values, operand)
			found.positions = append(found.positions, i)
			found.findings = append(found.findings, c.poison.WellDefined(operand))
		}
	}
	return found
}

// freezable leaves out the operands that hold no data.
func freezable(n *dag.Node, index int) bool {
	operand := n.Operands[index]
	if operand.Op() == dag.Missing {
		return operand.Type() != dag.Chain
	}
	if operand.IsUndef() && (n.Memory != nil || n.Op == dag.Shuffle) {
		return false // it only fills the place of an offset, or of a vector that no lane is taken from
	}
	return operand.Type().Bits() > 0 && operand.Op() != dag.Register
}

func allowsSeveralFreezes(op dag.Op) bool {
	switch op {
	case "setcc", "select_cc", dag.BuildVector, "build_pair", dag.Shuffle, "concat_vectors", "insert_subvector", "fmul":
		return true
	}
	return false
}

func (o maybePoisonOperands) countFinding(x dag.Value) rule.Finding {
	certain := 0
	for _, f := range o.findings {
		if f.Status == trace.Fails {
			certain++
		}
	}
	var finding rule.Finding
	switch count := len(o.values); {
	case count == 0:
		return rule.Holds("No operand of %s may be poison.", x)
	case count == 1:
		finding = rule.Holds("Of the operands of %s, only %s may be poison.", x, o.values[0])
	case allowsSeveralFreezes(x.Op()):
		finding = rule.Holds("%s may be poison, and LLVM accepts any number of those under %s.", list(o.values), x.Op())
	case certain < 2:
		return o.findings[slices.IndexFunc(o.findings, func(f rule.Finding) bool { return f.Status == trace.CannotTell })]
	default:
		finding = rule.Fails("%s may %s be poison, so the one freeze of %s would become %d.",
			list(o.values), plural(count-1, "both", "all"), x, count).
			Try("freeze %s yourself; the other operand then gets the freeze.", list(o.values[1:]))
	}
	var path []trace.Node
	for i, f := range o.findings[:min(len(o.findings), maxNamed)] {
		at := o.values[i].Node.At()
		finding = finding.At(at)
		if f.Path == nil {
			f.Path = []trace.Node{{Text: f.Text, At: at}}
		}
		path = append(path, f.Path...)
	}
	return finding.Because(path...)
}

func pushEffect(x dag.Value, maybePoison []dag.Value) string {
	effect := fmt.Sprintf("The freeze moves from %s to its %s %s", x, plural(len(maybePoison), "operand", "operands"), list(maybePoison))
	if len(maybePoison) == 0 {
		effect = fmt.Sprintf("No operand of %s needs freezing, so the freeze goes away", x)
	}
	if lost := x.Node.Flags &^ dag.ValueFlags; lost != 0 {
		effect += fmt.Sprintf(", and the %s loses %s", x.Op(), lost)
	}
	return effect + "."
}

func (c *combiner) freezeOperands(freeze *dag.Node, positions []int) {
	frozen := func(v dag.Value) dag.Value {
		f := c.graph.Make(dag.Freeze, v.Type(), v)
		c.madeByRule[f.Node] = f.Node.Location.Value == ""
		return f
	}
	for _, i := range positions {
		// Merging may have put an equal node in the operation's place, so it is looked up each time.
		if operand := freeze.Operands[0].Operand(i); !operand.IsUndef() && operand.Op() != dag.Freeze {
			c.graph.Replace(operand, frozen(operand))
		}
		if freeze.Deleted() {
			c.deleteOrphans()
			return
		}
	}
	x := freeze.Operands[0]
	rebuilt := x.Node.Shape
	rebuilt.Operands = slices.Clone(rebuilt.Operands)
	rebuilt.Flags = rebuilt.Flags & dag.ValueFlags
	for i, operand := range rebuilt.Operands {
		switch {
		case !operand.IsUndef():
		case freezable(x.Node, i):
			rebuilt.Operands[i] = frozen(operand) // for this user alone
		case x.Op() == dag.Shuffle:
			rebuilt.Operands[i] = c.graph.Make(dag.Undef, operand.Type()) // also if it was poison
		}
	}
	if slices.Equal(rebuilt.Operands, x.Node.Operands) {
		c.graph.KeepFlags(x.Node, rebuilt.Flags)
	} else {
		x.Node = c.graph.Get(rebuilt).Node
	}
	c.replace(freeze, x)
}
