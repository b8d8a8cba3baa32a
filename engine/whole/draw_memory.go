package whole

import (
	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/ssa"
)

// This file makes up what the reference reads from memory, when it first reads it.

// access holds a load or a store to the reference's promises, and draws what a load finds.
func (d *drawer) access(m *ireval.Machine, t ssa.Type, address uint64, write bool) {
	size := uint64(t.Size()+7) / 8
	o := d.objectAt(address)
	if o == nil || address+size > o.end || o.freed && o.kind == heapObject {
		m.Violate("it accesses %s, where no object is", d.Place(address))
		return
	}
	if isCopy := m.Current.Callee != nil && t.Bits == 8; o.element.Bits == 0 && !isCopy {
		o.element = t.Of(1)
	}
	global := role{drawn: o.kind == regionObject}
	if o.kind == globalObject {
		global = d.reference.roleOf(o.symbol)
	}
	if write && global.constant {
		m.Violate("it writes the constant %s", o.name)
	}
	if o.kind != frameObject {
		d.checkAliasing(m, address, size, write)
	}
	if write {
		d.trail.store(m, address)
	} else {
		d.drawRead(m, t, address, o, global)
		d.trail.load(address)
	}
	for i := uint64(0); i < size && len(d.replies) > 0; i++ {
		d.touched[address+i] = len(d.replies)
	}
	m.Stop(d.halt)
}

// drawRead draws each element that has not been read or written before, or that a callee may have written since.
func (d *drawer) drawRead(m *ireval.Machine, t ssa.Type, address uint64, o *object, global role) {
	by := d.writers[o.start]
	if !o.isPrivate() && !global.local && d.publicWriter.call > by.call {
		by = d.publicWriter
	}
	if global.constant || ir.Has(m.Current.Metadata, "invariant.load") {
		by = writer{}
	}
	if o.kind == globalObject && !global.drawn {
		if first := d.reference.symbols.image(d.code.Globals, o.symbol); first != nil && first.unreadable {
			d.giveUp("the first value of %s cannot be read", o.name)
		}
	}
	if !global.drawn && by.call == 0 {
		return
	}
	s := slot{ranges: m.Current.Ranges, attributes: m.Current.Metadata}
	element, count := elementsOf(t, m.Current, address)
	size := uint64(element.Bits / 8)
	for at := address; at < address+uint64(count)*size; at += size {
		s.Key = Key{Address: at}
		switch {
		case d.calleeWrites(by, at, size):
			s.Call = by.call
			v := d.draw(m, s, element).Vector
			r := &d.replies[by.call-1]
			r.writes = append(r.writes, calleeWrite{by.argument, at - by.pointer, v})
			d.memory.Preset(at, v)
			d.trail.stored[at] = len(d.Cells)
		case global.drawn:
			d.drawFirstBytes(m, s, element)
		}
	}
}

// elementsOf is how a read is drawn. A copy shows no type, and words are the likeliest.
func elementsOf(t ssa.Type, reader *ir.Instr, address uint64) (element ssa.Type, count int) {
	bytes, name := (t.Size()+7)/8, reader.Intrinsic()
	switch isCopy := name == "memcpy" || name == "memmove"; {
	case isCopy && bytes%4 == 0 && address%4 == 0:
		return ssa.Int(32), bytes / 4
	case t.Bits%8 != 0:
		return ssa.Int(8), bytes
	}
	return t.Of(1), t.Lanes
}

// calleeWrites decides whether a call has written an element. It must have if that is undefined, or the run would be discarded.
func (d *drawer) calleeWrites(by writer, address, size uint64) bool {
	if by.call == 0 {
		return false
	}
	for i := range size {
		if d.touched[address+i] >= by.call {
			return false
		}
	}
	key := Key{Call: by.call, Address: address}
	_, given := d.Given[key]
	return given || startsUndefined(address) && !d.memory.Holds(address) || d.Style != Orderly && machine.Mix(d.Seed, key.hash())%3 == 0
}

// drawFirstBytes makes a cell of an element if all of it is new. If only a part is, that keeps the bytes that it has.
func (d *drawer) drawFirstBytes(m *ireval.Machine, s slot, element ssa.Type) {
	size, fresh := uint64(element.Bits/8), uint64(0)
	for at := s.Address; at < s.Address+size; at++ {
		if _, drawn := d.bytes[at]; !drawn && !d.memory.Holds(at) {
			fresh++
		}
	}
	if fresh == 0 {
		return
	}
	bytes := d.memory.Peek(s.Address, 8, int(size))
	if fresh == size {
		bytes = d.draw(m, s, element).Vector.As(8)
		d.trail.stored[s.Address] = len(d.Cells)
	}
	for i, lane := range bytes.Lanes {
		if at := s.Address + uint64(i); !d.memory.Holds(at) {
			d.bytes[at] = byte(lane.Bits)
		}
	}
}
