package whole

import (
	"maps"
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
	"foldstep/engine/machine/ssa"
)

// This file makes up what a callee returns.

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
