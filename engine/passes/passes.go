// Package passes is the table of modelled passes, and the only importer of their rules.
package passes

import (
	"slices"
	"strings"

	"foldstep/engine/rule"
	"foldstep/engine/rules/cgp"
	"foldstep/engine/rules/combine"
	"foldstep/engine/rules/gates"
	"foldstep/engine/rules/lol"
	"foldstep/engine/rules/rvv"
	"foldstep/engine/rules/vlopt"
	"foldstep/engine/rules/vsetvli"
)

// The names by which a Source asks for a modelled pass.
const (
	CodeGenPrepare   = cgp.Name
	DAGCombine       = combine.Name
	VectorPeephole   = rvv.Name
	VLOptimizer      = vlopt.Name
	Vsetvlis         = vsetvli.Name
	LowOverheadLoops = lol.Name
	LoopGates        = gates.Name
	// None shows the code an instruction at a time, and changes nothing.
	None = "none"
)

// All lists the modelled passes in pipeline order.
var All = []*rule.Pass{cgp.Pass, combine.Pass, rvv.Pass, vlopt.Pass, vsetvli.Pass, lol.Pass, gates.Pass}

// Find returns the modelled pass of that name, or nil.
func Find(name string) *rule.Pass {
	if i := slices.IndexFunc(All, func(p *rule.Pass) bool { return p.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}

// Explains reports whether a pass rewrites nothing, and only accounts for what LLVM did.
func Explains(name string) bool {
	pass := Find(name)
	return pass != nil && pass.Review
}

// Rules lists the rules of all passes.
func Rules() []*rule.Rule {
	var rules []*rule.Rule
	for _, pass := range All {
		rules = append(rules, pass.Rules...)
	}
	return rules
}

// FindRule returns the rule with that id, or nil.
func FindRule(id string) *rule.Rule {
	for _, r := range Rules() {
		if r.ID == id {
			return r
		}
	}
	return nil
}

// RuleNamed is FindRule for what a user types, which may lack the family.
func RuleNamed(name string) *rule.Rule {
	for _, r := range Rules() {
		if r.ID == name || strings.HasSuffix(r.ID, "."+name) {
			return r
		}
	}
	return nil
}

// RuleIDs lists the id of every rule.
func RuleIDs() (ids []string) {
	for _, r := range Rules() {
		ids = append(ids, r.ID)
	}
	return ids
}

// SwitchNames lists what a what-if can switch on or off.
func SwitchNames() (names []string) {
	for _, change := range rule.Changes {
		names = append(names, change.Name)
	}
	return append(names, RuleIDs()...)
}
