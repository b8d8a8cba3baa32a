// Package passes is the table of modelled passes, and the only importer of their rules.
package passes

import (
	"slices"
	"strings"

	"foldstep/engine/rule"
	"foldstep/engine/rules/cgp"
	"foldstep/engine/rules/combine"
	"foldstep/engine/rules/lol"
	"foldstep/engine/rules/mveloop"
	"foldstep/engine/rules/rvv"
	"foldstep/engine/rules/vectorize"
	"foldstep/engine/rules/vlopt"
	"foldstep/engine/rules/vsetvli"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// The names by which a Source asks for a modelled pass.
const (
	DAGCombine       = combine.Name
	VectorPeephole   = rvv.Name
	VLOptimizer      = vlopt.Name
	Vsetvlis         = vsetvli.Name
	LowOverheadLoops = lol.Name
	LoopGates        = mveloop.Name
	// None shows the code an instruction at a time, and changes nothing.
	None = "none"
)

// All lists the modelled passes in pipeline order.
var All = []*rule.Pass{cgp.Pass, combine.Pass, rvv.Pass, vlopt.Pass, vsetvli.Pass, lol.Pass, vectorize.Pass, mveloop.Pass}

// Find returns the modelled pass of that name, or nil.
func Find(name string) *rule.Pass {
	if i := slices.IndexFunc(All, func(p *rule.Pass) bool { return p.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}

// Explains reports whether a pass rewrites nothing, and gives the reasons for what LLVM did.
func Explains(name string) bool {
	pass := Find(name)
	return pass != nil && pass.Explains != nil
}

// Combiner returns the pass that models the DAG combiner.
func Combiner() *rule.Pass {
	return All[slices.IndexFunc(All, func(p *rule.Pass) bool { return p.Combines != nil })]
}

// Reading lists the passes that read code of a form on a target, in pipeline order.
func Reading(form trace.Form, arch target.Arch) []*rule.Pass {
	return slices.DeleteFunc(slices.Clone(All), func(p *rule.Pass) bool { return p.Form != form || !p.RunsOn(arch) })
}

// Switches lists the switches of LLVM that some pass reads.
func Switches() (names []string) {
	for _, pass := range All {
		names = append(names, pass.Switches...)
	}
	return names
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
