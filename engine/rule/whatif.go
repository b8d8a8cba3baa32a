package rule

import "slices"

// The upstream changes that can be switched by name.
const (
	LookThroughCopies = "look-through-copies"
	FreezeMoreOpcodes = "freeze-more-opcodes"
	Next              = "next"
)

// Change is a change to LLVM that the model can be run with or without.
type Change struct {
	Name, Summary string
	On            bool // in the modelled release
}

// Changes lists the named upstream changes.
var Changes = []Change{
	{LookThroughCopies, "vmerge-to-mask follows copies of the merge's operands", true},
	{FreezeMoreOpcodes, "a freeze is pushed through saturating, min/max and high-multiply nodes", true},
	{Next, "the rules newer than " + Release, false},
}

// Everywhere is the Step of a waiver that is not tied to one place.
const Everywhere = -1

// Waiver treats a guard as holding.
type Waiver struct {
	Rule  string `json:"rule,omitzero"`
	Guard string `json:"guard,omitzero"`
	Step  int    `json:"step,omitzero"` // the index of the one step it is for, or Everywhere
}

// WhatIf changes what the model does. Its zero value is the modelled release.
type WhatIf struct {
	Waivers []Waiver `json:"waivers,omitzero"`
	With    []string `json:"with,omitzero"` // rule ids and the names of changes
	Without []string `json:"without,omitzero"`
}

// Has reports whether a named change is in force.
func (w WhatIf) Has(change string) bool {
	on := slices.ContainsFunc(Changes, func(c Change) bool { return c.Name == change && c.On })
	return w.switched(change, on)
}

// Runs reports whether a rule may rewrite anything.
func (w WhatIf) Runs(r *Rule) bool {
	return w.switched(r.ID, !r.Next || w.Has(Next))
}

func (w WhatIf) switched(name string, byDefault bool) bool {
	return (byDefault || slices.Contains(w.With, name)) && !slices.Contains(w.Without, name)
}

func (w WhatIf) waives(r *Rule, g *Guard, step int) bool {
	return slices.ContainsFunc(w.Waivers, func(waiver Waiver) bool {
		return waiver.Rule == r.ID && waiver.Guard == g.ID && (waiver.Step == Everywhere || waiver.Step == step)
	})
}
