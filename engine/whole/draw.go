package whole

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/integer"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/sample"
	"foldstep/engine/machine/ssa"
)

// mostCells bounds the values of one case, and mostRegions its pointers.
const mostCells, mostRegions = 1 << 14, regionCount / 2

// A drawer makes up each value of a case as the reference first reads it.
type drawer struct {
	*world
	trail trail
	promises

	shared   []uint64 // the pointers that another may point near
	overlaps bool     // one does

	// The latest call that may have written each object, by its start, and any that is not private.
	writers      map[uint64]writer
	publicWriter writer
	// touched has, for each byte, how many calls had been made when it was last read or written.
	touched map[uint64]int
}

// A writer is a call that may have written an object, and the argument through which it could.
type writer struct {
	call     int // from 1
	argument int
	pointer  uint64
}

func newDrawer(w *world) *drawer {
	return &drawer{world: w, trail: newTrail(), writers: map[uint64]writer{}, touched: map[uint64]int{}}
}

// follow makes an evaluator report to the drawer.
func (d *drawer) follow(m *ireval.Machine) {
	m.OnAccess = func(t ssa.Type, address uint64, write bool) { d.access(m, t, address, write) }
	m.Hook = func(in *ir.Instr) {
		d.trail.step(m, in, d.Seed)
		d.checkAssumptions(m, in)
		if len(m.Uncovered) > 0 {
			m.Limit = 0
		}
	}
}

// A slot is a place for a value, with what is promised of it.
type slot struct {
	Key
	attributes ir.Attributes
	ranges     []ir.Range
}

func (d *drawer) drawArguments() {
	m := d.newEvaluator(d.code.IR)
	for _, arg := range d.code.IR.Args {
		v := d.drawTyped(m, slot{Key{Name: arg.Name}, arg.Attributes, arg.Ranges}, arg.Ty)
		d.arguments = append(d.arguments, v)
		d.trail.origins[arg] = len(d.Cells)
		for i, lane := range d.Buffers[arg.Name].As(8).Lanes {
			d.bytes[v.Lane().Bits+uint64(i)] = byte(lane.Bits)
		}
	}
}

// drawTyped makes a cell of each member of an aggregate.
func (d *drawer) drawTyped(m *ireval.Machine, s slot, t *ir.Type) ssa.Value {
	switch whole := m.TypeOf(t); {
	case whole.Size() == 0:
		return ssa.Value{}
	case whole.Size() > ssa.MostBits/64:
		d.giveUp("a value of type %s is too large to draw", t)
		return ssa.Value{}
	case !t.IsAggregate():
		return d.draw(m, s, whole)
	}
	var parts []machine.Vector
	for i, member := range m.Members(t) {
		parts = append(parts, d.draw(m, slot{Key: Key{Name: s.Name + "." + strconv.Itoa(i), Call: s.Call}}, m.TypeOf(member)).Vector)
	}
	return m.TypeOf(t).Hold(machine.Concat(parts...))
}

// draw makes a cell.
func (d *drawer) draw(m *ireval.Machine, s slot, t ssa.Type) ssa.Value {
	given, isGiven := d.Given[s.Key]
	isGiven = isGiven && given.Size() == t.Size()
	v := t.Build(func(i int) ssa.Value {
		switch {
		case t.Use == machine.Pointer && isGiven:
			return d.pointer(d.keepPointer(s, i, t.Hold(given).Element(i).Lane().Bits))
		case t.Use == machine.Pointer:
			return d.pointer(d.drawPointer(s, i))
		case isGiven:
			return t.Hold(given).Element(i)
		}
		return d.drawElement(m, s, t, i)
	})
	d.Cells = append(d.Cells, Cell{s.Key, v})
	if len(d.Cells) > mostCells {
		m.Stop(machine.Haltf(machine.OutOfSteps, "it reads more than %d values", mostCells))
	}
	return v
}

// drawElement tries a few values for one that keeps the slot's promises.
func (d *drawer) drawElement(m *ireval.Machine, s slot, whole ssa.Type, i int) ssa.Value {
	const attempts = 8
	t, shape := whole.Of(1), whole.Of(1).Shape()
	chance := machine.Mix(d.Seed^s.hash(), uint64(i))
	var v ssa.Value
	for attempt := range uint64(attempts) {
		v = ssa.Value{Type: t, Vector: machine.Build(shape.Width, shape.Lanes, func(part int) machine.Lane {
			if part > 0 && (d.Style < Mixed || chance%2 == 0) {
				return machine.Of(0)
			}
			bits := d.Style.bits(shape, d.ordinal(s.Key, whole, i), machine.Mix(chance, attempt<<8|uint64(part)))
			return machine.Of(bits & integer.Ones(shape.Width))
		})}
		if s.ranges == nil && !ir.Has(s.attributes, "nofpclass") {
			return v
		}
		if m.Checked(v, s.ranges, ir.Attributes{"nofpclass": s.attributes["nofpclass"]}, "").Lane().Known() {
			return v
		}
	}
	if s.ranges != nil {
		r := s.ranges[chance%uint64(len(s.ranges))]
		return t.Number([...]*big.Int{r.Low, new(big.Int).Sub(r.High, big.NewInt(1))}[chance>>8%2])
	}
	return v
}

// ordinal is the value that an element has in the Orderly style. A scalar argument may be a count, so it stays small.
func (d *drawer) ordinal(key Key, t ssa.Type, i int) int {
	if key.Address == 0 && t.Lanes == 1 {
		return 5 + len(d.Cells)%7
	}
	if key.Address == 0 {
		return 10*(len(d.Cells)%9+1) + i
	}
	o := d.objectAt(key.Address)
	number := max(slices.IndexFunc(d.Cells, func(c Cell) bool { return c.Type.Use == machine.Pointer && c.Lane().Bits == o.base }), 0)
	return (10*(number%9+1) + int(int64(key.Address-o.base))/max(t.Bits/8, 1)) & 127
}

// bits is a value of the style, picked by a random number.
func (style Style) bits(shape machine.Shape, ordinal int, chance uint64) uint64 {
	format, isFloat := float.OfWidth(shape.Width)
	isFloat = isFloat && shape.Use == machine.Float
	// Out of sixteen, so many are edge cases, and as many again are random.
	unusual := [...]uint64{Orderly: 0, Small: 0, Mixed: 2, Wild: 7}[style]
	pick, chance := chance%16, chance/16
	n := int64(chance%24) - 4
	switch {
	case style == Orderly && shape.Width == 1:
		return 0b0100_1101 >> (ordinal % 8)
	case style == Orderly:
		n = int64(ordinal)
	case pick < unusual && isFloat:
		return sample.FloatEdge(format, chance)
	case pick < unusual:
		return sample.IntegerEdge(shape.Width, chance)
	case pick < 2*unusual && isFloat && chance%2 == 0:
		return format.FromFloat64(float64(int32(chance>>8)) / (1 << 22))
	case pick < 2*unusual && chance%4 == 1: // of any magnitude
		return uint64(int64(machine.Mix(chance, 0)) >> (64 - 1 - chance>>8%uint64(shape.Width)))
	case pick < 2*unusual:
		return machine.Mix(chance, 0)
	case pick == 15:
		n = 0
	}
	if isFloat {
		return format.FromFloat64(float64(n) / 2)
	}
	return uint64(n)
}

// nearby has the distances at which a pointer may be drawn from another.
var nearby = [...]int64{0, 0, 0, 1, 2, 4, 4, 8, 8, 12, 16, 32, -1, -2, -4, -4, -8, -16}

func (s slot) isExclusive() bool {
	return ir.Has(s.attributes, "noalias") || ir.Has(s.attributes, "byval")
}

func (s slot) isReadable() bool {
	return ir.Has(s.attributes, "dereferenceable") || ir.Has(s.attributes, "dereferenceable_or_null") || ir.Has(s.attributes, "byval")
}

func (d *drawer) drawPointer(s slot, lane int) uint64 {
	chance := machine.Mix(d.Seed^s.hash(), uint64(lane))
	alignment, _ := strconv.ParseInt(s.attributes["align"], 10, 64)
	distance := nearby[chance>>8%uint64(len(nearby))]
	distance -= distance % max(alignment, 1)
	if d.Overlap && chance%4 != 0 && len(d.shared) > 0 {
		return d.keepPointer(s, lane, d.shared[chance>>16%uint64(len(d.shared))]+uint64(distance))
	}
	region := d.ownRegion(s, lane)
	if d.Style >= Mixed && chance>>24%4 == 0 && !s.isExclusive() { // so that it is aligned no more than it must be
		return region.base + uint64(distance)
	}
	return region.base
}

func (d *drawer) ownRegion(s slot, lane int) *object {
	name := s.Name
	switch {
	case s.Call != 0 && s.Address == 0:
		name += "()"
	case s.Address != 0:
		name = "[" + d.Place(s.Address) + "]"
	}
	if lane > 0 {
		name = fmt.Sprintf("%s[%d]", name, lane)
	}
	if len(d.regions) >= mostRegions {
		d.stop(machine.Haltf(machine.OutOfSteps, "it reads more than %d pointers", mostRegions))
		return &object{}
	}
	key := s.Key
	key.Address += uint64(lane)
	region := d.newRegion(key, name)
	region.exclusive, region.byValue, region.readable = s.isExclusive(), ir.Has(s.attributes, "byval"), s.isReadable()
	region.freed = ir.Has(s.attributes, "dead_on_return")
	if !region.exclusive {
		d.shared = append(d.shared, region.base)
	}
	return region
}

// keepPointer takes a pointer that was asked for: null, one into its own region, or one near another if both allow that.
func (d *drawer) keepPointer(s slot, lane int, address uint64) uint64 {
	if address == 0 {
		return 0
	}
	if other := d.regions[address/regionSize]; other != nil && !other.exclusive && !s.isExclusive() {
		d.overlaps = true
		other.readable = other.readable || s.isReadable()
		return address
	}
	own := d.ownRegion(s, lane)
	if own.start <= address && address < own.end {
		return address
	}
	return own.base
}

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

// drawReply adds the next event to the case. What the callee writes is added as the reference reads it.
func (d *drawer) drawReply(m *ireval.Machine, name string, site *ir.Instr, arguments []ssa.Value) {
	if len(d.replies) == mostCalls {
		d.stop(machine.Haltf(machine.OutOfSteps, "it makes more than %d calls", mostCalls))
	}
	number := len(d.replies) + 1
	r := reply{callee: name, site: site, effects: d.reference.effectsOf(name).and(statedEffects(site.Attributes))}
	r.noReturn = ir.Has(site.Attributes, "noreturn") || site.Next() != nil && site.Next().Op == ir.Unreachable ||
		slices.ContainsFunc(d.reference.declarations(name), func(g *ir.Global) bool { return ir.Has(g.Attributes, "noreturn") })
	if ir.Has(site.Attributes, "returns_twice") {
		d.giveUp("%s returns twice, which is not covered", name)
	}
	r.result = d.drawResult(m, Key{Name: name, Call: number}, site, arguments)
	for i, argument := range arguments {
		o := d.objectAt(argument.Lane().Bits)
		if argument.Type.Use == machine.Pointer && o != nil && r.effects.writesArguments && !d.reference.argumentHas(&r, i, "readonly", "readnone") {
			d.writers[o.start] = writer{number, i, argument.Lane().Bits}
		}
	}
	if r.effects.writesOther && r.effects.writesArguments {
		d.publicWriter = writer{call: number, argument: absolute}
	}
	d.replies = append(d.replies, r)
}

func (d *drawer) drawResult(m *ireval.Machine, key Key, site *ir.Instr, arguments []ssa.Value) ssa.Value {
	for i, operand := range site.Operands {
		if o := d.regions[arguments[i].Lane().Bits/regionSize]; o != nil && (slot{attributes: operand.Attributes}).isReadable() {
			o.readable = true
		}
	}
	if i := returnedArgument(site); i >= 0 {
		return arguments[i]
	}
	s := slot{key, ir.Attributes{}, site.Ranges}
	maps.Copy(s.attributes, site.Result)
	for _, g := range d.reference.declarations(key.Name) {
		maps.Copy(s.attributes, g.Result)
	}
	v := d.drawTyped(m, s, site.Ty)
	d.trail.returned = len(d.Cells)
	return v
}
