package vsetvli

import (
	"slices"

	"foldstep/engine/mir"
	"foldstep/engine/rules/vector"
)

// A cause is why a field gets a new value.
type cause uint8

const (
	unexplained cause = iota
	demanded          // an instruction cannot run with the old value
	returned          // the VL that the setting returns is read, and depends on it
	comesAlong        // nothing needs it, but a vsetvli writes every field
	keepsRatio        // LMUL follows SEW, so that VL can stay
)

// A change is one field getting a new value, on the way from one state.
type change struct {
	field
	cause cause
	by    *mir.Instr // that demands it, or reads the result
	was   []string   // the old values; none if the state is not known
}

// An account is all that is known about one setting.
type account struct {
	setting
	loops   *mir.Loops
	wanted  avl
	before  []state
	demands []demand
	reader  *mir.Instr // of its result
	joined  *mir.Block // the block that it prepares for, if it stands at the end of a predecessor
}

func accountFor(s setting, loops *mir.Loops) *account {
	a := &account{setting: s, loops: loops, wanted: s.avl(), before: statesBefore(s), demands: demandsAfter(s), reader: s.resultReader()}
	if succs := s.Block.Succs; len(succs) == 1 && len(succs[0].Preds) > 1 && a.reader == nil && len(a.demands) > 0 && !a.servesOwnBlock() {
		a.joined = succs[0]
	}
	return a
}

// servesOwnBlock reports whether anything below the setting in its block reads or sets the state.
func (a *account) servesOwnBlock() bool {
	for in := a.Next; in != nil; in = in.Next {
		_, demands := demandOf(in)
		if _, sets := asSetting(in); demands || sets {
			return true
		}
	}
	return false
}

// changes lists the fields that differ from a state, or if that is not known those that something needs.
func (a *account) changes(old state) (changes []change) {
	for f := range fieldCount {
		if !a.differs(f, old) {
			continue
		}
		c := change{field: f}
		if old.known && (f != avlField || old.avl.known) {
			c.was = []string{f.value(old.avl, old.vtype)}
		}
		switch by := a.objector(f, old); {
		case a.reader != nil && (f == avlField || f == ratioField):
			c.cause, c.by = returned, a.reader
		case by != nil:
			c.cause, c.by = demanded, by
		case !old.known:
			continue
		default:
			c.cause = a.sideEffect(f, old)
		}
		changes = append(changes, c)
	}
	return changes
}

// changesFromAny is one change for each field that differs from one of several known states, with the best cause that it has.
func (a *account) changesFromAny(states []state) []change {
	var merged [fieldCount]*change
	for _, old := range states {
		for _, c := range a.changes(old) {
			if earlier := merged[c.field]; earlier != nil {
				was := appendNew(earlier.was, c.was...)
				if earlier.by != nil || c.by == nil {
					c = *earlier
				}
				c.was = was
			}
			merged[c.field] = &c
		}
	}
	var changes []change
	for _, c := range merged {
		if c != nil {
			changes = append(changes, *c)
		}
	}
	return changes
}

func (a *account) differs(f field, old state) bool {
	if f == avlField {
		return !old.sameAVL && !a.keepsVL()
	}
	return !old.known || f.of(old.vtype) != f.of(a.vtype)
}

// objector is the nearest instruction that needs exactly the field's new value, or failing that any other value than the old.
func (a *account) objector(f field, old state) (by *mir.Instr) {
	for _, d := range a.demands {
		switch {
		case !a.objects(d, f, old):
		case d.fields[f] == exactly:
			return d.in
		case by == nil:
			by = d.in
		}
	}
	return by
}

// objects reports whether an instruction needs the field to change. Where its VL was a register, LLVM has erased that,
// and the setting's AVL stands for it.
func (a *account) objects(d demand, f field, old state) bool {
	switch {
	case d.fields[f] == anything:
		return false
	case !old.known:
		return true
	case f == avlField:
		return d.fields[f] == exactly || old.avl.n == 0 || a.wanted.n == 0
	}
	return !d.accepts(f, old.vtype) && d.accepts(f, a.vtype)
}

// sideEffect explains the new value of a field that nothing demands.
func (a *account) sideEffect(f field, old state) cause {
	keptFromAnother := func(other state) bool { return other.known && !a.differs(f, other) }
	ratioKept := func(other state) bool { return other.known && other.vtype.Ratio() == a.vtype.Ratio() }
	switch {
	case f == lmulField && ratioKept(old) && a.objector(sewField, old) != nil:
		return keepsRatio
	case a.reader != nil, a.joined != nil, // the program chose the value, or the other paths into the next block did
		slices.ContainsFunc(a.demands, func(d demand) bool { return a.chooses(d, f) }),
		slices.ContainsFunc(a.before, keptFromAnother),
		f == lmulField && slices.ContainsFunc(a.before, ratioKept),
		f >= tailField && f.of(a.vtype) != 0: // LLVM prefers agnostic
		return comesAlong
	case f == ratioField && (a.objector(sewField, old) != nil || a.objector(lmulField, old) != nil):
		return comesAlong
	}
	return unexplained
}

// chooses reports whether the field's new value is what an instruction would pick, were it alone.
func (a *account) chooses(d demand, f field) bool {
	switch v := vector.Desc(d.in); {
	case f != avlField:
		return f.of(d.own) == f.of(a.vtype)
	case v == nil || v.VL < 0:
		return a.wanted.n == 1
	default:
		vl := d.in.Operands[v.VL]
		return vl.Kind != mir.Immediate || vl.Imm == a.wanted.n
	}
}
