package cause

import (
	"fmt"
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/words"
)

// fewerUses leaves a value one user, and gives the others something else to read. The edit in
// sideUses is the likely one, if there is such: it only changes what stores store.
func (b *body) fewerUses(v ir.Value, local *ir.Local) (sideUses, otherUses []*change) {
	const mostUsers = 4
	users := usersOf(local)
	definition, isInstr := v.(*ir.Instr)
	if len(users) < 2 || len(users) > mostUsers || b.Variadic || local.Ty.Kind == ir.OpaqueKind ||
		isInstr && (definition.Op == ir.Alloca || isPhi(definition)) || !isInstr && local.Ty.Kind == ir.PointerKind {
		return nil, nil
	}
	for _, kept := range slices.Backward(users) {
		others := slices.DeleteFunc(slices.Clone(users), func(user *ir.Instr) bool { return user == kept })
		c := b.soleUser(v, kept, others)
		if sideUses == nil && isInstr && !slices.ContainsFunc(others, func(user *ir.Instr) bool { return !stores(user, v) }) {
			sideUses = []*change{c}
		} else if !slices.ContainsFunc(others, isPhi) { // to cut a phi off is to take the loop's own work away
			c.rank = max(c.rank, otherReader)
			otherUses = append(otherUses, c)
		}
	}
	return sideUses, otherUses
}

func isPhi(in *ir.Instr) bool { return in.Op == ir.Phi }

func stores(in *ir.Instr, v ir.Value) bool {
	return in.Op == ir.Store && in.Operand(0) == v && in.Operand(1) != v
}

func (b *body) soleUser(v ir.Value, kept *ir.Instr, others []*ir.Instr) *change {
	c := b.editOf(kept, OtherUse)
	c.Subject, c.detail = v.String(), fmt.Sprint(kept.Key)
	if _, isArgument := v.(*ir.Arg); isArgument {
		c.rank = oneStep // no fold takes in a parameter, so its uses matter only in rarer ways
	}
	var names []string
	for _, user := range others {
		names = append(names, b.name(user))
	}
	c.Because = fmt.Sprintf("%s has another use: it is also read by %s", b.name(v), words.List(slices.Compact(names)))
	c.If = fmt.Sprintf("only %s reads %s", b.name(kept), b.name(v))
	c.caution = fmt.Sprintf("That is another program: in the experiment %s reads some other value.", names[0])

	type operand struct {
		user   *ir.Instr
		index  int
		stored bool
	}
	var operands []operand
	for _, user := range others {
		for i, use := range user.Operands {
			if use.Value == v {
				operands = append(operands, operand{user, i, stores(user, v)})
			}
		}
	}
	c.edit = func(at instructions) {
		var parameter ir.Value
		for _, o := range operands {
			user := at[o.user.Key]
			switch {
			case user.Block == nil: // another edit has taken it out
			case o.stored: // a constant needs no register, and no later step can fold a store away for it
				user.Operands[o.index].Set(ir.Zero(v.Type()))
				if loads := loadsAbove(user); loads != nil && !user.Flags.Has(ir.Volatile|ir.Atomic) {
					user.MoveAbove(loads[0]) // where it was, only because of the value, it would still keep them from their readers
				}
			default:
				if parameter == nil {
					parameter = user.Block.Function.AddParameter(v.Type(), "unrelated")
				}
				user.Operands[o.index].Set(parameter)
			}
		}
	}
	return c
}

func (b *body) withoutFreeze(in *ir.Instr) []*change {
	if in.Op != ir.Freeze {
		return nil
	}
	c := b.editOf(in, Freeze)
	c.Because = fmt.Sprintf("%s is frozen%s", b.name(in.Operand(0)), b.place(in.Origin))
	c.If = "that freeze is taken out"
	c.caution = "Without the freeze, a value that is poison spreads to what reads it."
	c.edit = func(at instructions) { at[in.Key].ReplaceWith(at[in.Key].Operand(0)) }
	return []*change{c}
}
