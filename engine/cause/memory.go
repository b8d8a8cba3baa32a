package cause

import (
	"fmt"
	"math/bits"
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/source"
)

func isAccess(in *ir.Instr) bool { return in.Op == ir.Load || in.Op == ir.Store }

func accessedType(access *ir.Instr) *ir.Type {
	if access.Op == ir.Store {
		return access.Operand(0).Type()
	}
	return access.Ty
}

// plainAccess makes a volatile or atomic access an ordinary one, or takes out a fence.
func (b *body) plainAccess(in *ir.Instr) []*change {
	if in.Op == ir.Fence {
		c := b.editOf(in, Volatile)
		c.Because, c.If = "LLVM keeps "+b.name(in)+", whether or not it needs an instruction", "that fence is taken out"
		c.caution = "Accesses may then be reordered across it."
		c.edit = func(at instructions) { at[in.Key].Erase() }
		return []*change{c}
	}
	if !isAccess(in) || !in.Flags.Has(ir.Volatile|ir.Atomic) {
		return nil
	}
	kind := "volatile"
	if in.Flags.Has(ir.Atomic) {
		kind = "atomic"
	}
	c := b.editOf(in, Volatile)
	c.Because, c.If = b.name(in)+" is "+kind, b.name(in)+" is not "+kind
	c.caution = "The access may then be narrowed, merged with another, moved or left out."
	c.edit = func(at instructions) {
		at[in.Key].Respell(" volatile", "")
		if at[in.Key].Respell(" atomic", "") {
			at[in.Key].Respell(" "+in.Ordering, "")
		}
	}
	return []*change{c}
}

// aligned promises that an access is aligned as well as any instruction could ask.
func (b *body) aligned(in *ir.Instr) []*change {
	const enough = 16 // bytes; only a wider vector needs more
	if !isAccess(in) || in.Align == 0 {
		return nil
	}
	accessed := accessedType(in)
	if accessed.IsAggregate() || accessed.Kind == ir.OpaqueKind {
		return nil
	}
	real, most := log2(in.Align), log2(max(enough, b.Layout.StoreSize(accessed)))
	if real >= most {
		return nil
	}
	var with func(int64) *change
	with = func(exponent int64) *change {
		c := b.editOf(in, Alignment)
		c.detail = fmt.Sprint(1 << exponent)
		c.Because = fmt.Sprintf("%s is only known to be aligned to %d", b.name(in), in.Align)
		c.If = fmt.Sprintf("%s is aligned to %d bytes", b.name(in), 1<<exponent)
		c.caution = "That is a promise about the address. If it does not hold, the access may fault."
		c.scale = &scale{real: real, tried: exponent, least: real, most: most, with: with}
		c.edit = func(at instructions) { at[in.Key].Respell(fmt.Sprint("align ", in.Align), "align "+c.detail) }
		return c
	}
	return []*change{with(most)}
}

func log2(n int) int64 { return int64(bits.Len(uint(n - 1))) }

func writesMemory(in *ir.Instr) bool {
	return in.Op == ir.Store || in.Op == ir.Call && in.Ty.Kind == ir.VoidKind && !slices.Contains([]string{"assume", "lifetime.start", "lifetime.end"}, in.Intrinsic())
}

// outOfTheWay moves a store or call above the loads before it, as LLVM could if it knew that they touch other memory.
func (b *body) outOfTheWay(in *ir.Instr) []*change {
	if !writesMemory(in) {
		return nil
	}
	loads := loadsAbove(in)
	if loads == nil {
		return nil
	}
	load, last := loads[0], loads[len(loads)-1]
	c := b.editOf(in, Alias)
	c.distance = b.distance(last)
	c.Because = fmt.Sprintf("%s may write to what %s has read", b.name(in), b.name(last))
	c.If = "it comes before the load"
	c.caution = "That is the same program only if the two never touch the same memory."
	c.edit = func(at instructions) { at[in.Key].MoveAbove(at[load.Key]) }
	return []*change{c}
}

// loadsAbove lists the loads that an instruction could move above in its block: those after its own operands, and after the last call.
func loadsAbove(in *ir.Instr) (loads []*ir.Instr) {
	for above := range in.Block.Instrs() {
		switch {
		case above == in:
			return loads
		case slices.Contains(operandsOf(in), above), above.Op == ir.Call && writesMemory(above):
			loads = nil
		case above.Op == ir.Load:
			loads = append(loads, above)
		}
	}
	return loads
}

// runsIntoAnother reports whether an address with another constant index would overlap one of the function's
// other accesses from the same base. LLVM would then take the one for the other, and delete it.
func (b *body) runsIntoAnother(address *ir.Instr, real, index int64) bool {
	if address.Op != ir.GetElementPtr {
		return false
	}
	base, stride := address.Operand(0), int64(b.Layout.Size(address.Elem))
	size := int64(1)
	for _, user := range usersOf(&address.Local) {
		if isAccess(user) {
			size = max(size, int64(b.Layout.StoreSize(accessedType(user))))
		}
	}
	for in := range b.Instrs() {
		if !isAccess(in) {
			continue
		}
		offset, known := b.offsetFrom(base, in.Operand(len(in.Operands)-1))
		overlaps := func(index int64) bool {
			return index*stride < offset+int64(b.Layout.StoreSize(accessedType(in))) && offset < index*stride+size
		}
		if known && overlaps(index) && !overlaps(real) {
			return true
		}
	}
	return false
}

// offsetFrom is how many bytes a pointer is past a base, if it is the base itself or a constant index from it.
func (b *body) offsetFrom(base, pointer ir.Value) (offset int64, known bool) {
	if pointer == base {
		return 0, true
	}
	address := ir.As(pointer, ir.GetElementPtr)
	if address == nil || len(address.Operands) != 2 || address.Operand(0) != base || uniformLane(address.Operand(1)) == nil {
		return 0, false
	}
	return uniformLane(address.Operand(1)).Signed().Int64() * int64(b.Layout.Size(address.Elem)), true
}

// restricted promises that no other pointer reaches what a parameter points to.
func (b *body) restricted(arg *ir.Arg) []*change {
	if b.entry != source.Optimiser || arg.Ty.Kind != ir.PointerKind || ir.Has(arg.Attributes, "noalias") {
		return nil
	}
	name := parameterName(arg)
	return []*change{{
		Change: Change{Obstacle: Alias, Subject: arg.Name, Because: name + " may point to the same memory as another pointer", If: name + " is restrict"},
		entry:  b.entry, rank: inTheWay, distance: 1,
		caution: "That is a promise that no other pointer reaches the memory of " + name + ". If one does, the result is wrong.",
		remedy:  &Remedy{Text: "declare " + name + " restrict"},
		edit: func(at instructions) {
			f := at[b.Blocks[0].Terminator().Key].Block.Function
			f.AddAttribute(f.Args[arg.Index], "noalias")
		},
	}}
}
