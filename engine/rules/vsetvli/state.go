package vsetvli

import (
	"slices"

	"foldstep/engine/mir"
)

// A state is what may be in force just before a setting.
type state struct {
	// from is the setting that chose vtype. If the state is not known it is what spoilt it, or nil for the function's entry.
	from  *mir.Instr
	known bool
	vtype mir.VType
	avl   avl
	// sameAVL is set if the setting asks for the length that was asked for or granted before.
	sameAVL bool
	// via and join are the edge that it arrives by, at the nearest place where paths meet.
	via, join *mir.Block
}

// statesBefore lists the states that reach a setting.
func statesBefore(s setting) []state {
	t := tracker{setting: s, wanted: s.avl()}
	var states []state
	walkBack(above(s.Instr), pursuit{holder: t.wanted.reg}, func(in *mir.Instr, p *pursuit) bool {
		done := t.step(in, p)
		if done && !slices.Contains(states, p.state) {
			states = append(states, p.state)
		}
		return !done
	})
	return states
}

// A tracker finds the states before one setting.
type tracker struct {
	setting
	wanted avl
}

// A pursuit is a state in the making, on one path backwards.
type pursuit struct {
	state
	holder *mir.Register // where the setting's AVL is at this point; nil if it is yet to be computed
}

func (p *pursuit) cross(pred, block *mir.Block) {
	if p.via == nil && len(block.Preds) > 1 {
		p.via, p.join = pred, block
	}
}

// step learns from one more instruction, and reports whether the state is complete.
func (t tracker) step(in *mir.Instr, p *pursuit) (done bool) {
	if in == nil {
		p.sameAVL = p.known && t.keepsVL()
		return true
	}
	earlier, isSetting := asSetting(in)
	if isSetting && !p.known {
		p.from, p.known, p.vtype = in, true, earlier.vtype
	}
	switch {
	case isSetting && !earlier.keepsVL():
		p.avl = earlier.avl()
		p.sameAVL = p.sameAVL || t.keepsVL() || p.avl.constant() && t.wanted.constant() && p.avl.n == t.wanted.n ||
			p.holder != nil && p.holder == in.Operands[0].Reg || sameValue(p.holder, p.avl.reg, above(in))
		return true
	case isSetting:
	case trims(in):
		return t.trimmed(in, p)
	case forgets(in):
		if !p.known {
			p.from = in
		}
		p.sameAVL = p.known && t.keepsVL()
		return true
	case in.WritesPart(p.holder):
		p.sameAVL, p.holder = p.sameAVL || in.Opcode == "PseudoReadVL", copied(in)
	}
	return false
}

// trimmed ends the search for the AVL at a fault-only-first load, which ran under the vtype that is wanted.
func (t tracker) trimmed(load *mir.Instr, p *pursuit) bool {
	p.avl, p.sameAVL = avl{known: true, trimmed: true}, p.sameAVL || t.keepsVL()
	walkBack(above(load), struct{}{}, func(in *mir.Instr, _ *struct{}) bool {
		if earlier, ok := asSetting(in); ok && !p.known {
			p.from, p.known, p.vtype = in, true, earlier.vtype
		}
		return !p.known
	})
	return true
}

// String is "AVL 4, e32, m1, ta, ma".
func (s state) String() string {
	if !s.avl.known {
		return s.vtype.String()
	}
	return "AVL " + s.avl.String() + ", " + s.vtype.String()
}
