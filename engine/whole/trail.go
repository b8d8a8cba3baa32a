package whole

import (
	"slices"

	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ireval"
)

// A trail is what a run of the reference shows about how to steer it: the way that each comparison
// went, and for each of its operands one cell that the operand was computed from.
type trail struct {
	// origins and stored give a cell's number, from 1, for a value and for an address.
	origins map[ir.Value]int
	stored  map[uint64]int

	decisions []decision // one for each way that an instruction went
	indices   map[way]int
	// suspects are the origins of the latest decision and of the latest instruction, which a run that is discarded failed on.
	suspects [2]int

	loaded   int // the origin of what the instruction in hand has loaded
	returned int // of the result of the call in hand
	count    uint64
}

// A way is one outcome of a comparison, branch or switch.
type way struct {
	in      *ir.Instr
	outcome int
}

// A decision is a way, with the operands that led there.
type decision struct {
	way
	width    int
	operands [2]uint64
	origins  [2]int
}

func newTrail() trail {
	return trail{origins: map[ir.Value]int{}, stored: map[uint64]int{}, indices: map[way]int{}}
}

func (t *trail) store(m *ireval.Machine, address uint64) {
	if m.Current.Op == ir.Store {
		t.stored[address] = t.origins[m.Current.Operand(0)]
	}
}

func (t *trail) load(address uint64) { t.loaded = t.stored[address] }

// enter hands the origins of a call's arguments to the callee's parameters.
func (t *trail) enter(site *ir.Instr, f *ir.Function) {
	for i, arg := range f.Args {
		t.origins[arg] = t.origins[site.Operand(i)]
	}
}

// step follows an instruction that has run. Of several origins it keeps one, by the seed, so that other inputs try the others.
func (t *trail) step(m *ireval.Machine, in *ir.Instr, seed uint64) {
	t.count++
	chance := machine.Mix(seed, t.count)
	origin, candidates := 0, uint64(0)
	for i, operand := range in.Operands {
		if in.Op == ir.Phi && in.Labels[i].Value != m.From {
			continue
		}
		if from := t.origins[operand.Value]; from != 0 {
			candidates++
			if chance>>(8*(candidates%8))%candidates == 0 {
				origin = from
			}
		}
	}
	if origin != 0 {
		t.suspects[1] = origin
	}
	switch {
	case in.Op == ir.Ret:
		t.returned = origin
	case t.loaded != 0 && (in.Op == ir.Load || chance>>60 != 0):
		origin = t.loaded
	case t.returned != 0 && in.Callee != nil:
		origin = t.returned
	}
	if in.Op != ir.Ret {
		t.loaded, t.returned = 0, 0
	}
	if in.Name != "" {
		t.origins[in] = origin
	}
	t.decide(m, in, chance)
}

func (t *trail) decide(m *ireval.Machine, in *ir.Instr, chance uint64) {
	if in.Op != ir.ICmp && in.Op != ir.FCmp && in.Op != ir.Switch && (in.Op != ir.Br || len(in.Operands) == 0) {
		return
	}
	first, plain := m.Scalar(in.Operand(0))
	if !plain {
		return
	}
	d := decision{way: way{in: in}, width: m.TypeOf(in.Operand(0).Type()).Bits, operands: [2]uint64{first}}
	d.origins[0] = t.origins[in.Operand(0)]
	switch in.Op {
	case ir.Br:
		d.outcome, d.operands[1] = int(first), 1-first
	case ir.Switch:
		d.outcome = 1 + slices.IndexFunc(in.Operands[1:], func(label *ir.Use) bool { return ir.IntValue(label.Value).Uint64() == first })
	default:
		result, _ := m.Scalar(in)
		d.outcome, d.origins[1] = int(result), t.origins[in.Operand(1)]
		d.operands[1], _ = m.Scalar(in.Operand(1))
	}
	if origin := max(d.origins[0], d.origins[1]); origin != 0 {
		t.suspects[0] = origin
	}
	i, seen := t.indices[d.way]
	switch {
	case !seen:
		t.indices[d.way] = len(t.decisions)
		t.decisions = append(t.decisions, d)
	case chance>>56%8 == 0: // in a loop, a later turn may be the easier one to change
		t.decisions[i] = d
	}
}

// outcomes is the number of ways that the instruction can go.
func (d decision) outcomes() int {
	if d.in.Op == ir.Switch {
		return len(d.in.Operands)
	}
	return 2
}
