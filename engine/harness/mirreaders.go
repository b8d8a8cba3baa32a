package harness

import (
	"slices"

	"foldstep/engine/mir"
)

// A step that shortens its subject changes the subject's result on purpose. What has to
// stay the same is what the readers make of it, so they belong to the slice.

// shortened reports whether a member now has another VL, which is not VLMAX, and is otherwise the same.
func (m *member) shortened() bool {
	v := m.was.Desc
	if !m.touched || v == nil || v.Vector == nil || v.Vector.VL < 0 || m.live.Block == nil || m.was.Opcode != m.live.Opcode {
		return false
	}
	was := *m.was
	was.Operands = slices.Clone(was.Operands)
	was.Operands[v.Vector.VL] = m.live.Operands[v.Vector.VL]
	const vlmax = -1
	return sameMeaning(&was, m.live) && !m.live.Operands[v.Vector.VL].IsImm(vlmax)
}

// addReaders takes in all that reads the subject, and goes on past those that hand lanes on unseen. It says so if it cannot.
func (c *mirCutter) addReaders(n *neighbourhood, subject *member) (unknownReason string) {
	added := []*member{subject}
	for i := 0; i < len(added); i++ {
		m := added[i]
		if m != subject && !handsOn(m.live, added) {
			continue
		}
		for _, in := range readersOf(m.live) {
			if n.byKey[in.Key] != nil {
				continue
			}
			if in.Block != n.block || in.Opcode == "PHI" || len(n.byKey) >= 2*mostMembers {
				return "the shortened value is read beyond its slice"
			}
			n.byKey[in.Key] = &member{live: in, focus: true}
			added = append(added, n.byKey[in.Key])
		}
	}
	for _, m := range added[1:] {
		for queue := []*member{m}; len(queue) > 0; queue = queue[1:] {
			queue = append(queue, n.feed(queue[0])...)
		}
	}
	ordered, seen := len(n.members), map[*member]bool{}
	for _, m := range n.members {
		seen[m] = true
	}
	for _, m := range added {
		n.order(m, seen)
	}
	for _, m := range n.members[ordered:] {
		m.was = c.freeze(m.live)
	}
	slices.SortStableFunc(n.members, func(a, b *member) int { return n.compare(a.live, b.live) })
	for _, m := range n.members {
		m.defines, m.readers = nil, nil
		n.noteResults(m)
	}
	return ""
}

func readersOf(in *mir.Instr) (readers []*mir.Instr) {
	for _, result := range in.Results() {
		if result.Reg.Virtual() {
			readers = append(readers, result.Reg.Readers(in, 2*mostMembers)...)
		}
	}
	return slices.DeleteFunc(readers, (*mir.Instr).IsDebug)
}

// handsOn reports whether dropped lanes may come out in an instruction's result: it is a copy,
// keeps the tail of one of the others, or runs at a greater VL than the first of them.
func handsOn(in *mir.Instr, others []*member) bool {
	if in.Desc == nil || in.Desc.Vector == nil || in.Desc.Vector.VL < 0 {
		return true
	}
	v, subject := in.Desc.Vector, others[0].live
	keeps := func(m *member) bool { return v.Passthru >= 0 && in.Operands[v.Passthru].Reg.Def() == m.live }
	return slices.ContainsFunc(others, keeps) || !in.Operands[v.VL].Same(subject.Operands[subject.Desc.Vector.VL])
}
