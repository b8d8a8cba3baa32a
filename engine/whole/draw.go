package whole

import (
	"fmt"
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
