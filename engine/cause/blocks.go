package cause

import (
	"fmt"
	"slices"

	"foldstep/engine/ir"
)

// Instruction selection sees one block at a time, so these edits bring a value and its user into one.

// hoisted moves a block's instructions above the branch that leads to it.
func (b *body) hoisted(block *ir.Block) []*change {
	predecessors := block.Predecessors()
	if len(predecessors) != 1 || predecessors[0] == block || predecessors[0].Terminator().Op != ir.Br {
		return nil
	}
	moved := slices.Collect(block.Instrs())
	moved = moved[:len(moved)-1]
	if len(moved) == 0 || moved[0].Op == ir.Phi {
		return nil
	}
	branch := predecessors[0].Terminator()
	c := b.editOf(moved[0], OtherBlock)
	c.Because = fmt.Sprintf("%s is in a block of its own, behind %s", b.name(moved[0]), b.name(branch))
	if user, value := readsFrom(moved, predecessors[0]); user != nil {
		c = b.editOf(value, OtherBlock)
		c.Because = fmt.Sprintf("%s and %s are in different blocks, with %s between them", b.name(value), b.name(user), b.name(branch))
	}
	c.detail = block.Name
	c.background = ", and instruction selection sees one block at a time"
	c.If = "both blocks' instructions stand before that branch"
	c.caution = "Those instructions then run whichever way the branch goes."
	if slices.ContainsFunc(moved, func(in *ir.Instr) bool { return in.Op == ir.Call && in.Intrinsic() == "" }) {
		c.rank = otherProgram
	}
	c.edit = func(at instructions) {
		// The block may by now hold those of a later one too.
		from := at[block.Terminator().Key].Block
		for in := range from.Instrs() {
			if in != from.Terminator() {
				in.MoveAbove(at[branch.Key])
			}
		}
		if from.Terminator().Op == ir.Br { // or LLVM would delete the empty block, and the branch with it
			ir.InsertBefore(from.Terminator()).Barrier()
		}
	}
	return []*change{c}
}

// readsFrom finds the first of some instructions that reads a value of another block.
func readsFrom(users []*ir.Instr, block *ir.Block) (user, value *ir.Instr) {
	for _, user := range users {
		for _, value := range operandsOf(user) {
			if value.Block == block {
				return user, value
			}
		}
	}
	return nil, nil
}

// sunk moves a value, and what only it reads, down to the one other block that uses it. That may be into a loop.
func (b *body) sunk(in *ir.Instr) []*change {
	users := usersOf(&in.Local)
	elsewhere := func(user *ir.Instr) bool { return user.Block != users[0].Block || user.Op == ir.Phi }
	if !movable(in) || len(users) == 0 || users[0].Block == in.Block || slices.ContainsFunc(users, elsewhere) {
		return nil
	}
	c := b.editOf(in, OtherBlock)
	c.detail = "sunk"
	c.Because = fmt.Sprintf("%s is not in the block of %s, which reads it", b.name(in), b.name(users[0]))
	c.If = "it is computed in that block"
	moved := treeOf(in)
	if slices.ContainsFunc(moved, func(in *ir.Instr) bool { return in.Op == ir.Load }) {
		c.caution = "The load then comes later, and sees what is stored in between."
	}
	c.edit = func(at instructions) {
		for _, in := range moved {
			if at[in.Key].Block != nil && at[users[0].Key].Block != nil {
				at[in.Key].MoveAbove(at[users[0].Key])
			}
		}
	}
	return []*change{c}
}

func movable(in *ir.Instr) bool {
	switch in.Op {
	case ir.ICmp, ir.FCmp, ir.Select, ir.Freeze, ir.FNeg, ir.GetElementPtr, ir.InsertElement, ir.ExtractElement, ir.ShuffleVector:
		return true
	case ir.Load:
		return !in.Flags.Has(ir.Volatile | ir.Atomic)
	}
	return in.Op.IsBinary() || in.Op.IsCast()
}

// treeOf lists an instruction after the operands in its block that nothing else reads.
func treeOf(root *ir.Instr) (tree []*ir.Instr) {
	for _, operand := range operandsOf(root) {
		if operand.Block == root.Block && operand.NumUses() == 1 && movable(operand) {
			tree = append(tree, treeOf(operand)...)
		}
	}
	return append(tree, root)
}
