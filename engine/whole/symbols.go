package whole

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/source"
)

const symbolSlotSize = 1 << 18

// symbols gives each global one address for all stages, and each stage its own first values.
type symbols struct {
	build     *source.Build
	reference Code
	modules   []source.Definitions // the latest first

	bySpelling map[string]*symbol
	byIdentity map[string]*symbol
	slots      map[uint64]*symbol
	images     map[imageKey]*image
}

// A symbol is a global. It has several names if the optimiser may merge them.
type symbol struct {
	names   []string
	object  object
	members []*symbol // that the back end has merged into it, or that are aliases of it
}

type imageKey struct {
	module source.Definitions
	symbol *symbol
}

// An image is the first value of a global in one module.
type image struct {
	bytes      []byte // nil if all are zero
	unreadable bool
}

func newSymbols(build *source.Build, reference Code) *symbols {
	return &symbols{
		build: build, reference: reference, modules: []source.Definitions{build.Optimised, reference.Globals, build.Machine},
		bySpelling: map[string]*symbol{}, byIdentity: map[string]*symbol{}, slots: map[uint64]*symbol{}, images: map[imageKey]*image{},
	}
}

// address takes a name as IR or MIR spells it: @f, &memcpy, %const.0.
func (s *symbols) address(spelling string) uint64 { return s.named(spelling).object.start }

func (s *symbols) named(spelling string) *symbol {
	if known := s.bySpelling[spelling]; known != nil {
		return known
	}
	name := strings.TrimPrefix(strings.TrimPrefix(spelling, "@"), "&")
	if strings.HasPrefix(name, `"`) {
		name = unescape(name)
	}
	g := s.latest(name)
	identity := name
	if g != nil && isConstant(g) && isLocal(g) && g.Init != nil {
		identity = ir.Typed(g.Init) // equal constants may be merged
	}
	found := s.byIdentity[identity]
	if found == nil {
		found = s.place(name, identity)
		s.byIdentity[identity] = found
	}
	if !slices.Contains(found.names, name) {
		found.names = append(found.names, name)
	}
	s.bySpelling[spelling] = found
	return found
}

func (s *symbols) latest(name string) *ir.Global {
	for _, module := range s.modules {
		if g := module.Global(name); g != nil {
			return g
		}
	}
	return nil
}

func isConstant(g *ir.Global) bool { return ir.Has(g.Attributes, "constant") }

func isLocal(g *ir.Global) bool {
	return ir.Has(g.Attributes, "internal") || ir.Has(g.Attributes, "private")
}

// size is that which the reference knows, and generous if it knows none.
func (s *symbols) size(name string) uint64 {
	g := s.reference.Globals.Global(name)
	if g == nil {
		g = s.latest(name)
	}
	if g == nil || g.IsFunction || g.Content == nil || s.reference.IR.Layout.Size(g.Content) == 0 {
		return symbolSlotSize / 2
	}
	return uint64(s.reference.IR.Layout.Size(g.Content))
}

func (s *symbols) place(name, identity string) *symbol {
	const first, count = machine.Globals / symbolSlotSize, (machine.Stack - machine.Globals) / symbolSlotSize
	size, placed := s.size(name), &symbol{}
	var start uint64
	if alias := s.build.Machine.Global(name); alias != nil && ir.Has(alias.Attributes, "alias") && alias.Init != nil {
		start = s.evaluate(alias.Init).Lane(0).Bits
		if owner := s.slots[start/symbolSlotSize]; owner != nil {
			owner.members = append(owner.members, placed)
		}
	} else {
		need := min(size/symbolSlotSize+1, count/8)
		slot := uint64(0)
		for attempt := range uint64(64) { // in a crowded space, globals overlap
			slot = first + machine.Mix(machine.Hash(identity), attempt)%(count-need)
			if s.areFree(slot, need) {
				break
			}
		}
		for i := range need {
			s.slots[slot+i] = placed
		}
		start = slot * symbolSlotSize
	}
	placed.object = object{kind: globalObject, name: "@" + name, start: start, base: start, end: start + size, symbol: placed}
	return placed
}

func (s *symbols) areFree(first, count uint64) bool {
	for i := range count {
		if s.slots[first+i] != nil {
			return false
		}
	}
	return true
}

func (s *symbols) objectAt(address uint64) *object {
	owner := s.slots[address/symbolSlotSize]
	if owner == nil || address > owner.object.end {
		return nil
	}
	for _, member := range owner.members {
		if member.object.start <= address && address < member.object.end {
			return &member.object
		}
	}
	return &owner.object
}

// in is the symbol as a module declares it, or nil.
func (sym *symbol) in(module source.Definitions) *ir.Global {
	for _, name := range sym.names {
		if g := module.Global(name); g != nil {
			return g
		}
	}
	return nil
}

// firstByte is the byte of a global that a module starts with, if the module says.
func (s *symbols) firstByte(module source.Definitions, address uint64) (value byte, defined bool) {
	o := s.objectAt(address)
	if o == nil {
		return 0, false
	}
	for _, sym := range [...]*symbol{o.symbol, s.slots[address/symbolSlotSize]} {
		if first := s.image(module, sym); first != nil {
			if offset := address - sym.object.start; offset < uint64(len(first.bytes)) {
				value = first.bytes[offset]
			}
			return value, true
		}
	}
	return 0, false
}

// image is nil if the module does not define the symbol as a variable.
func (s *symbols) image(module source.Definitions, sym *symbol) *image {
	key := imageKey{module, sym}
	if known := s.images[key]; known != nil {
		return known
	}
	g := sym.in(module)
	if g == nil || !g.Defined || g.IsFunction || ir.Has(g.Attributes, "alias") {
		return nil
	}
	first := &image{unreadable: g.Init == nil}
	if g.Init != nil && !ir.IsConst(g.Init, ir.ZeroConst) {
		first.bytes = make([]byte, s.reference.IR.Layout.Size(g.Content))
		first.unreadable = !s.encode(g.Init, first.bytes)
	}
	s.images[key] = first
	return first
}

// encode writes a constant into zeroed bytes, and reports whether it understood it all.
func (s *symbols) encode(v ir.Value, into []byte) bool {
	c, isConst := v.(*ir.Const)
	layout, t := s.reference.IR.Layout, v.Type()
	switch {
	case isConst && (c.Kind == ir.ZeroConst || c.Kind == ir.UndefConst || c.Kind == ir.PoisonConst):
		return true
	case isConst && strings.HasPrefix(c.Text, `c"`):
		copy(into, unescape(c.Text[1:]))
		return true
	case isConst && c.Kind == ir.ListConst && t.IsAggregate():
		for i, member := range c.Elems {
			offset := i * layout.Size(member.Type())
			if t.Kind == ir.StructKind {
				offset = layout.Offset(t, i)
			}
			if !s.encode(member, into[min(offset, len(into)):]) {
				return false
			}
		}
		return true
	}
	bytes := s.evaluate(v).As(8).Lanes
	for i := range min(len(bytes), len(into)) {
		into[i] = byte(bytes[i].Bits)
	}
	return len(bytes) > 0 && bytes[0].Kind != machine.Unknown
}

func (s *symbols) evaluate(constant ir.Value) machine.Vector {
	if c, isConst := constant.(*ir.Const); isConst && c.Bits != nil && c.Ty.Bits <= 64 {
		return machine.Values(c.Ty.Bits, c.Bits.Uint64())
	}
	state := machine.NewState(0)
	state.Memory.Symbols = s.address
	return ireval.New(s.reference.IR, state, nil, 0).Value(constant)
}

// unescape reads a string in quotes, in which \0A is a byte and \\ a backslash.
func unescape(quoted string) string {
	text := strings.TrimSuffix(strings.TrimPrefix(quoted, `"`), `"`)
	var plain []byte
	for i := 0; i < len(text); i++ {
		b := text[i]
		if b == '\\' {
			code, err := strconv.ParseUint(text[i+1:min(i+3, len(text))], 16, 8)
			i++
			if err == nil {
				b = byte(code)
				i++
			}
		}
		plain = append(plain, b)
	}
	return string(plain)
}

// A role is what a global is to a comparison.
type role struct {
	drawn    bool // it may hold anything when the function starts, and otherwise has its first value
	compared bool // what is stored to it must stay the same
	constant bool
	local    bool // no code outside the module can name it
}

// roleOf allows for what the optimiser knows of a static variable, all of whose uses it sees. It may
// split, narrow or remove one, rely on the values stored to a scalar, and drop stores of pointers.
func (r *Reference) roleOf(sym *symbol) role {
	g := sym.in(r.Globals)
	if g == nil {
		return role{}
	}
	global := role{constant: isConstant(g), local: isLocal(g)}
	if !global.local || !r.acrossOptimiser {
		global.drawn, global.compared = !global.constant || !g.Defined, true
		return global
	}
	later := sym.in(r.build.Optimised)
	if survives := later != nil && !global.constant && !isConstant(later) && later.Content.Equal(g.Content); survives {
		global.drawn, global.compared = g.Content.IsAggregate(), !holdsPointer(g.Content)
	}
	return global
}

func holdsPointer(t *ir.Type) bool {
	return t.Kind == ir.PointerKind || t.Elem != nil && holdsPointer(t.Elem) || slices.ContainsFunc(t.Fields, holdsPointer)
}
