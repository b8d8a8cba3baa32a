package whole

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/lazy"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/source"
)

// promises follows the accesses of one run, to find two that overlap although the code says that they cannot.
type promises struct {
	accesses map[uint64][]pastAccess // by address over 8
}

// A pastAccess is some of eight bytes, and what was said of the accesses to them.
type pastAccess struct {
	*aliasFacts
	bytes uint8
	write bool
}

// aliasFacts is the metadata by which a pass may tell that two accesses do not overlap.
type aliasFacts struct {
	tag             string   // of type-based alias analysis
	scopes, noalias []string // that it is in, and that it does not alias
	invariant       bool
}

// aliasRules answers for one module.
type aliasRules struct {
	module   source.Definitions
	byInstr  map[*ir.Instr]*aliasFacts
	byText   map[[4]string]*aliasFacts
	disjoint map[[2]*aliasFacts]bool
}

func (r *aliasRules) factsOf(in *ir.Instr) *aliasFacts {
	if facts := r.byInstr[in]; facts != nil {
		return facts
	}
	if r.byInstr == nil {
		r.byInstr, r.byText, r.disjoint = map[*ir.Instr]*aliasFacts{}, map[[4]string]*aliasFacts{}, map[[2]*aliasFacts]bool{}
	}
	text := [4]string{in.Metadata["tbaa"], in.Metadata["alias.scope"], in.Metadata["noalias"], in.Metadata["invariant.load"]}
	if r.byText[text] == nil {
		r.byText[text] = &aliasFacts{text[0], r.module.Metadata(text[1]), r.module.Metadata(text[2]), text[3] != ""}
	}
	r.byInstr[in] = r.byText[text]
	return r.byInstr[in]
}

// saidDisjoint may hold for accesses that a pass could not tell apart after all. That only discards an input.
func (r *aliasRules) saidDisjoint(a, b *aliasFacts) bool {
	disjoint, known := r.disjoint[[2]*aliasFacts{a, b}]
	if !known {
		excludes := func(a, b *aliasFacts) bool {
			return a.invariant || slices.ContainsFunc(a.scopes, func(scope string) bool { return slices.Contains(b.noalias, scope) })
		}
		typed := a.tag != "" && b.tag != ""
		disjoint = excludes(a, b) || excludes(b, a) || typed && !r.reaches(a.tag, b.tag) && !r.reaches(b.tag, a.tag)
		r.disjoint[[2]*aliasFacts{a, b}] = disjoint
	}
	return disjoint
}

// reaches reports whether the place that one tag names lies within that of another. It walks from a
// struct to the field at the offset, and from a scalar type to its parent, as the language reference does.
func (r *aliasRules) reaches(from, to string) bool {
	const deepest = 64
	inner, outer := r.module.Metadata(from), r.module.Metadata(to)
	if len(inner) < 3 || len(outer) < 3 {
		return from == to
	}
	node, offset := inner[0], metadataNumber(inner[2])
	for range deepest {
		if node == outer[0] && offset == metadataNumber(outer[2]) {
			return true
		}
		fields := r.module.Metadata(node) // a name, and then pairs of a type and its offset
		i := len(fields) - 2
		for i > 1 && metadataNumber(fields[i+1]) > offset {
			i -= 2
		}
		if i < 1 {
			return false
		}
		node, offset = fields[i], offset-metadataNumber(fields[i+1])
	}
	return false
}

// metadataNumber reads "i64 8".
func metadataNumber(operand string) int {
	_, digits, _ := strings.Cut(operand, " ")
	n, _ := strconv.Atoi(digits)
	return n
}

func (d *drawer) checkAliasing(m *ireval.Machine, address, size uint64, write bool) {
	in := m.Current
	if ir.Has(in.Metadata, "llvm.access.group") && d.overlaps {
		m.Violate("pointers overlap in a loop whose iterations are said to be independent")
	}
	facts := d.reference.aliasing.factsOf(in)
	if d.accesses == nil {
		d.accesses = map[uint64][]pastAccess{}
	}
	for at, end := address, address+size; at < end; {
		next := min(end, at/8*8+8)
		now := pastAccess{facts, uint8((1<<(next-at) - 1) << (at % 8)), write}
		past, merged := d.accesses[at/8], false
		for i, before := range past {
			if before.bytes&now.bytes != 0 && (before.write || write) && d.reference.aliasing.saidDisjoint(before.aliasFacts, facts) {
				m.Violate("two accesses that are said not to alias overlap at %s", d.Place(at))
			}
			if before.aliasFacts == facts && before.write == write {
				past[i].bytes |= now.bytes
				merged = true
			}
		}
		if !merged {
			d.accesses[at/8] = append(past, now)
		}
		at = next
	}
}

// checkExclusive discards a call whose noalias argument may point where another pointer does.
func (d *drawer) checkExclusive(f *ir.Function, arguments []ssa.Value) {
	for i, arg := range f.Args {
		o := d.objectAt(arguments[i].Lane().Bits)
		if !ir.Has(arg.Attributes, "noalias") || o == nil {
			continue
		}
		others := slices.Delete(slices.Clone(arguments), i, i+1)
		if d.overlaps && !o.isPrivate() || slices.ContainsFunc(others, func(other ssa.Value) bool { return d.objectAt(other.Lane().Bits) == o }) {
			d.stop(machine.Haltf(machine.UndefinedBehaviour, "the noalias argument %s of %s may overlap another", arg.Name, f.Name))
		}
	}
}

func (d *drawer) enterCallee(site *ir.Instr, f *ir.Function, arguments []ssa.Value) {
	d.checkExclusive(f, arguments)
	for i, arg := range f.Args {
		if o := d.regions[arguments[i].Lane().Bits/regionSize]; o != nil && (slot{attributes: arg.Attributes}).isReadable() {
			o.readable = true
		}
	}
	d.trail.enter(site, f)
}

var assumptionBundle = lazy.Regexp(`"(\w+)"\(ptr (%[^,)]+)(?:, i\d+ (\d+))?`)

// checkAssumptions holds an llvm.assume to its operand bundles.
func (d *drawer) checkAssumptions(m *ireval.Machine, in *ir.Instr) {
	if !in.Bundles || in.Intrinsic() != "assume" {
		return
	}
	for _, bundle := range assumptionBundle().FindAllStringSubmatch(in.Text, -1) {
		address := m.State.Regs[bundle[2]].Lane(0).Bits
		number, _ := strconv.ParseUint(bundle[3], 10, 64)
		if o := d.regions[address/regionSize]; o != nil && bundle[1] == "dereferenceable" {
			o.readable = true
		}
		switch kind := bundle[1]; {
		case kind == "align" && address%max(number, 1) != 0, kind != "align" && address == 0, kind == "separate_storage" && d.overlaps:
			m.Violate("the assumption %q is false of %s", kind, bundle[2])
		}
	}
}
