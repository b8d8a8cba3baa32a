package debugger

import (
	"fmt"
	"slices"

	"foldstep/engine/trace"
)

func (d *Debugger) checks() []trace.Check { return d.current().Explain().Checks }

// decidingGuard is the index of the check that gave the verdict, or none.
func (d *Debugger) decidingGuard() int { return decidingCheck(d.current(), d.checks()) }

// decidingCheck falls back on a waived guard, which is why a forked step applies.
func decidingCheck(step *trace.Step, checks []trace.Check) int {
	return slices.IndexFunc(checks, func(c trace.Check) bool {
		if step.Guard == nil {
			return c.Status == trace.Waived
		}
		return c.Guard.ID == step.Guard.ID
	})
}

// check is the guard under the cursor, or else the one that gave the verdict.
func (d *Debugger) check() (trace.Check, bool) {
	i := d.guard
	if i == none {
		i = d.decidingGuard()
	}
	if i == none {
		return trace.Check{}, false
	}
	return d.checks()[i], true
}

// A branch is a node of a tree, with the lines that lead to it.
type branch struct {
	trace.Node
	lead string
}

// reasons lists the tree of the guard under the cursor, top to bottom.
func (d *Debugger) reasons() []branch {
	check, _ := d.check()
	return flatten(check.Path)
}

func flatten(nodes []trace.Node) []branch {
	const most, deepest = 2000, 40 // a tree over shared nodes can be far larger than its graph
	var branches []branch
	var walk func(nodes []trace.Node, lead string, depth int)
	walk = func(nodes []trace.Node, lead string, depth int) {
		for i, node := range head(nodes, max(0, most-len(branches))) {
			here, below := "├ ", "│ "
			if i == len(nodes)-1 {
				here, below = "└ ", "  "
			}
			if depth >= deepest {
				below = ""
			}
			branches = append(branches, branch{node, lead + here})
			walk(node.Children, lead+below, depth+1)
		}
	}
	walk(nodes, "", 0)
	return branches
}

func (d *Debugger) guardIDs() (ids []string) {
	if d.view != nil {
		for _, check := range d.checks() {
			ids = append(ids, check.Guard.ID)
		}
	}
	return ids
}

func (d *Debugger) findGuard(id string) (int, error) {
	ids := d.guardIDs()
	if i := slices.Index(ids, id); i >= 0 {
		return i, nil
	}
	if len(ids) == 0 {
		return none, fmt.Errorf("step %d has no guards", d.step)
	}
	return none, d.unknown("guard of this step", id, ids)
}

func (d *Debugger) goToGuard(c call) (err error) {
	p := d.position
	if p.guard, err = d.findGuard(c.argument); err == nil {
		p.reason = none
		d.moveTo(p)
	}
	return err
}
