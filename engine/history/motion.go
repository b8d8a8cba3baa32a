package history

import (
	"cmp"
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// motions finds the instructions that a step takes to another block.
func (d *description) motions() {
	type route struct{ from, to *dump.Block }
	moves := map[route]*Change{}
	var order []route
	for _, row := range d.rows {
		if row.Change != trace.Added || d.removed[row.Key] == nil || isPlumbing(row.Line) || !d.movesAny() {
			continue
		}
		before, after := d.flowBefore(), d.flowAfter()
		r := route{before.BlockOf(row.Key), after.BlockOf(row.Key)}
		if r.from == nil || r.to == nil || r.from.Label == r.to.Label || r.from.Name == r.to.Name {
			continue
		}
		left := after.BlockOf(r.from.Label)
		wasSplit := before.BlockOf(r.to.Label) == nil && !d.inserted[row.Key]
		if left == nil || left.Label != r.from.Label || wasSplit {
			continue // its block was joined to another, or split above it
		}
		if moves[r] == nil {
			moves[r] = d.motion(left, r.to)
			order = append(order, r)
		}
		c := moves[r]
		c.After, c.Calls = append(c.After, row.Line), append(c.Calls, d.callsPassed(row.Key, c.Kind, r.from, left)...)
	}
	for _, r := range order {
		d.add(*moves[r])
	}
}

// motion is a move between two blocks of the code after the step.
func (d *description) motion(from, to *dump.Block) *Change {
	flow := d.flowAfter()
	c := &Change{Kind: Moved, From: cmp.Or(from.Name, "the entry block"), To: cmp.Or(to.Name, "the entry block")}
	switch {
	case flow.Dominates(to, from):
		c.Kind = Hoisted
	case flow.Dominates(from, to):
		c.Kind = Sunk
	}
	loop := flow.LoopOf(from)
	c.Loop = loop != nil && !loop.Contains(to)
	return c
}

// callsPassed names the calls that stay behind in a block, and that an instruction which left it now runs on the other side of.
func (d *description) callsPassed(key trace.Key, kind Kind, was, is *dump.Block) (callees []string) {
	var passed []*trace.Line
	switch at := d.flowBefore().Position(key); kind {
	case Hoisted:
		passed = was.Instructions[:at]
	case Sunk:
		passed = was.Instructions[at+1:]
	}
	for _, line := range passed {
		if callee := d.read(line).Callee; callee != "" && d.flowAfter().BlockOf(line.Key) == is {
			callees = append(callees, callee)
		}
	}
	return callees
}

// reorderings finds what the line's instructions pass within their blocks. It matters if they
// pass a call, or if two accesses change places and one of them is a store.
func (d *description) reorderings() {
	up, down, reordered := Change{Kind: MovedUp}, Change{Kind: MovedDown}, false
	for _, line := range d.instructions {
		before, after := d.flowBefore(), d.flowAfter()
		was, is := before.BlockOf(line.Key), after.BlockOf(line.Key)
		if was == nil || is == nil || was.Label != is.Label || isPlumbing(line) {
			continue
		}
		oldPosition, position := before.Position(line.Key), after.Position(line.Key)
		for i, other := range is.Instructions {
			if before.BlockOf(other.Key) != was || (before.Position(other.Key) < oldPosition) == (i < position) || isPlumbing(other) {
				continue
			}
			reordered = true
			c := &down
			if i > position {
				c = &up
			}
			if d.orderMatters(line, other) && !d.owns(other) {
				c.After, c.Before = appendNew(c.After, line), appendNew(c.Before, other)
			}
		}
	}
	for _, c := range []Change{up, down} {
		if len(c.After) > 0 {
			c.Other = c.Before[0].Origin
			d.add(c)
		}
	}
	if reordered && len(up.After)+len(down.After) == 0 {
		d.add(Change{Kind: Reordered})
	}
}

func (d *description) orderMatters(line, other *trace.Line) bool {
	a, b := d.read(line), d.read(other)
	if b.Callee != "" || b.Has(dump.Calls) {
		return true
	}
	return len(a.Accesses) > 0 && len(b.Accesses) > 0 && (a.Access().Stores || b.Access().Stores)
}

func appendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}
