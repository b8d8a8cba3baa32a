package history

import (
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// A spill is a stack slot that a register allocator has made, with the instructions that use it.
type spill struct {
	slot          string
	stores, loads []*trace.Line
}

// slotOf is the slot of the function's own frame that an instruction accesses, or "".
func slotOf(in *dump.Instruction) string {
	for _, access := range in.Accesses {
		if slot, _, _ := strings.Cut(access.Place, "+"); strings.HasPrefix(slot, "%stack.") {
			return slot
		}
	}
	return ""
}

// findSpills lists the slots that a step brings into machine code that has virtual registers.
// Those that come later hold the caller's registers.
func (v *stepView) findSpills() (spills []*spill) {
	isNew := func(row trace.Row) bool {
		return row.Change == trace.Added && strings.Contains(row.Text, "%stack.") && slotOf(v.read(row.Line)) != ""
	}
	if v.form != trace.MIR || !slices.ContainsFunc(v.rows, isNew) {
		return nil
	}
	known, hasVirtual := map[string]bool{}, false
	for _, line := range v.before().Lines {
		hasVirtual = hasVirtual || len(line.Defines) > 0 && dump.IsVirtual(line.Defines[0])
		if strings.Contains(line.Text, "%stack.") {
			known[slotOf(v.read(line))] = true
			for _, symbol := range v.read(line).Texts(dump.Symbol) {
				known[symbol] = true
			}
		}
	}
	bySlot := map[string]*spill{}
	for _, row := range keep(v.rows, isNew) {
		slot := slotOf(v.read(row.Line))
		if known[slot] || !hasVirtual {
			continue
		}
		if bySlot[slot] == nil {
			bySlot[slot] = &spill{slot: slot}
			spills = append(spills, bySlot[slot])
		}
		if s := bySlot[slot]; v.read(row.Line).Access().Stores {
			s.stores = append(s.stores, row.Line)
		} else {
			s.loads = append(s.loads, row.Line)
		}
	}
	return spills
}

// noteSpills remembers a step's slots, and those of their accesses that are not the line's own instructions in another form.
func (f *follower) noteSpills(v *stepView) {
	if len(v.spills()) == 0 {
		return
	}
	replaced, _ := unbalanced(keep(v.rows, func(row trace.Row) bool { return f.holds(row.Line) }))
	for _, s := range v.spills() {
		f.spillSlots[s.slot] = true
		for _, line := range slices.Concat(s.stores, s.loads) {
			f.spillCode[line.Key] = len(replaced) == 0
		}
	}
}

// spillChanges says whether the line's results are spilled, and whether its operands are reloaded.
func (d *description) spillChanges() {
	if len(d.spills()) == 0 {
		return
	}
	flow := d.dataflow()
	read := map[*trace.Line]bool{}
	for _, row := range d.rows {
		if row.Change == trace.Added && d.owns(row.Line) && !d.isSpill(row.Line) {
			read[row.Line] = true // the reload may be folded into it
			for _, producer := range flow.Producers(row.Line) {
				read[producer] = true
			}
		}
	}
	spilled, reloaded := Change{Kind: Spilled}, Change{Kind: Reloaded}
	var spilledTo, reloadedFrom []string
	for _, s := range d.spills() {
		stores := keep(s.stores, func(store *trace.Line) bool { return slices.ContainsFunc(flow.Producers(store), d.owns) })
		if len(stores) > 0 {
			spilled.After, spilledTo = append(spilled.After, stores...), append(spilledTo, s.slot)
			spilled.Calls = append(spilled.Calls, d.callsAcross(s)...)
		}
		if loads := keep(s.loads, func(load *trace.Line) bool { return read[load] }); len(loads) > 0 {
			reloaded.After, reloadedFrom = append(reloaded.After, loads...), append(reloadedFrom, s.slot)
		}
	}
	spilled.To, reloaded.From = someOf(spilledTo), someOf(reloadedFrom)
	for _, c := range []Change{spilled, reloaded} {
		if len(c.After) > 0 {
			c.Loop = slices.ContainsFunc(c.After, func(line *trace.Line) bool { return flow.LoopOf(flow.BlockOf(line.Key)) != nil })
			d.add(c)
		}
	}
}

func (d *description) isSpill(line *trace.Line) bool {
	return slices.ContainsFunc(d.spills(), func(s *spill) bool { return slices.Contains(s.stores, line) })
}

// callsAcross names the calls that are sure to lie between a spill and a reload: those below the spill or
// above a reload in the same block, with no other access to the slot between.
func (d *description) callsAcross(s *spill) (callees []string) {
	flow := d.flowAfter()
	search := func(lines []*trace.Line) {
		for _, line := range lines {
			if slotOf(d.read(line)) == s.slot {
				return
			}
			if callee := d.read(line).Callee; callee != "" {
				callees = append(callees, callee)
			}
		}
	}
	for _, store := range s.stores {
		search(flow.BlockOf(store.Key).Instructions[flow.Position(store.Key)+1:])
	}
	for _, load := range s.loads {
		above := slices.Clone(flow.BlockOf(load.Key).Instructions[:flow.Position(load.Key)])
		slices.Reverse(above)
		search(above)
	}
	return callees
}
