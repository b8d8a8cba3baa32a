package harness

import (
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// The bounds of a neighbourhood, which keep a step's cost apart from the size of its function.
const (
	mostMembers   = 96
	deepestFeeder = 2
	longestMove   = 2000
)

// A neighbourhood is all that a step may turn out to touch or depend on, noted before the step is taken.
type neighbourhood struct {
	block     *mir.Block
	members   []*member // in an order in which they can run
	added     []*member // by the step
	byKey     map[trace.Key]*member
	rewritten bool
	moves     bool
	cutShort  bool // not all the hazards are members
}

type member struct {
	live, was *mir.Instr
	feeders   []*member
	depth     int           // how many computations lie between it and the subject, itself included
	fact      bool          // a copy or a constant: rules look through those
	hazard    bool          // it could change what a member does, if that moved past it
	source    *mir.Register // the physical register that it copies
	defines   []string
	readers   []reader

	touched, focus bool
}

// A reader is an operand that reads a member's result, and will still do so after a renaming.
type reader struct {
	name    string
	in      *mir.Instr
	operand int
}

func (c *mirCutter) surround(subject *mir.Instr, rewritten bool) *neighbourhood {
	n := &neighbourhood{block: subject.Block, byKey: map[trace.Key]*member{}, rewritten: rewritten}
	root := &member{live: subject, focus: true}
	n.byKey[subject.Key] = root
	for queue := []*member{root}; len(queue) > 0; queue = queue[1:] {
		queue = append(queue, n.feed(queue[0])...)
	}
	n.order(root, map[*member]bool{})
	if rewritten {
		for _, m := range n.members {
			n.addHazards(m, subject)
		}
	}
	slices.SortStableFunc(n.members, func(a, b *member) int { return n.compare(a.live, b.live) })
	for _, m := range n.members {
		m.was = c.freeze(m.live)
		n.noteResults(m)
	}
	return n
}

// feed finds the instructions that a member reads, and returns those that are new.
func (n *neighbourhood) feed(m *member) (found []*member) {
	for _, op := range m.live.Operands {
		def := op.Reg.Def()
		if def == nil || op.Is(mir.Def) || m.live.Opcode == "PHI" {
			continue
		}
		feeder := n.byKey[def.Key]
		if feeder == nil {
			feeder = n.admit(def, m.depth)
			if feeder == nil {
				continue
			}
			n.byKey[def.Key], found = feeder, append(found, feeder)
		}
		m.feeders = append(m.feeders, feeder)
	}
	return found
}

func (n *neighbourhood) admit(in *mir.Instr, depth int) *member {
	m := &member{live: in, depth: depth + 1, fact: isFact(in, 3)}
	if from := copied(in); from != nil && !from.Virtual() && !m.fact {
		m.source = from
	}
	if in.Opcode == "COPY" {
		m.depth = depth
	}
	switch {
	case len(n.byKey) >= mostMembers, in.Opcode == "PHI", in.Is(target.Call):
		return nil
	case m.fact, m.source != nil, m.depth <= 1, m.depth <= deepestFeeder && in.Block == n.block:
		return m
	}
	return nil
}

// isFact holds for a copy of a virtual register, a vector made from scalars, and a scalar made from constants.
func isFact(in *mir.Instr, depth int) bool {
	if in == nil || depth == 0 || in.Opcode == "PHI" || in.Is(target.MayLoad|target.Call) {
		return false
	}
	return !slices.ContainsFunc(in.Explicit(), func(op mir.Operand) bool {
		switch {
		case op.Reg == nil || op.Is(mir.Def):
			return false
		case !op.Reg.Virtual():
			return op.Reg.Name != "$x0"
		case in.Desc.Vector != nil:
			return strings.HasPrefix(op.Reg.Class, "v")
		}
		return !isFact(op.Reg.Def(), depth-1) && (in.Opcode != "COPY" || depth < 3)
	})
}

// order lists feeders ahead of what they feed.
func (n *neighbourhood) order(m *member, seen map[*member]bool) {
	if seen[m] {
		return
	}
	seen[m] = true
	for _, feeder := range m.feeders {
		n.order(feeder, seen)
	}
	n.members = append(n.members, m)
}

// compare puts the instructions of other blocks first, and those of the subject's in their order.
func (n *neighbourhood) compare(a, b *mir.Instr) int {
	switch aHere, bHere := a.Block == n.block, b.Block == n.block; {
	case !aHere && !bHere:
		return 0
	case !aHere || bHere && a.Precedes(b):
		return -1
	}
	return 1
}

// addHazards adds what a producer would have to pass on its way down to the subject.
func (n *neighbourhood) addHazards(m *member, subject *mir.Instr) {
	p := m.live
	loads := p.Is(target.MayLoad) && !loadsConstants(p)
	physical := slices.DeleteFunc(slices.Clone(p.Operands), func(op mir.Operand) bool {
		return op.Reg == nil || op.Reg.Virtual() || op.Reg.Name == "$x0"
	})
	if m.depth != 1 || m.source != nil || p.Block != n.block || !p.Precedes(subject) || !loads && len(physical) == 0 {
		return
	}
	for in, distance := p.Next, 0; in != subject; in, distance = in.Next, distance+1 {
		n.cutShort = n.cutShort || distance == longestMove || len(n.byKey) >= 2*mostMembers
		if n.cutShort {
			return
		}
		clashes := func(op mir.Operand) bool { return in.Defines(op.Reg) || op.Is(mir.Def) && in.Reads(op.Reg) }
		if !slices.ContainsFunc(physical, clashes) && (!loads || !in.Is(target.MayStore|target.Call)) {
			continue
		}
		if n.byKey[in.Key] == nil {
			n.byKey[in.Key] = &member{live: in, depth: deepestFeeder}
			n.members = append(n.members, n.byKey[in.Key])
		}
		n.byKey[in.Key].hazard = true
	}
}

func loadsConstants(in *mir.Instr) bool {
	accesses := in.Accesses()
	return len(accesses) > 0 && !slices.ContainsFunc(accesses, func(a mir.Access) bool {
		return !a.Invariant && a.Place != "constant-pool" && a.Place != "got" && !strings.HasPrefix(a.Place, "%fixed-stack.")
	})
}

// noteResults finds each result's readers among the members, and one beyond them.
func (n *neighbourhood) noteResults(m *member) {
	for _, result := range m.live.Results() {
		r := result.Reg
		if r.Def() != nil {
			m.defines = append(m.defines, r.Name)
		}
		if !n.rewritten || !r.Virtual() || m.depth > 1 {
			continue
		}
		for in := range r.MentionedByNewestFirst() {
			if i := in.FirstRead(r); i >= 0 && !in.IsDebug() {
				m.readers = append(m.readers, reader{r.Name, in, i})
				if n.byKey[in.Key] == nil {
					break
				}
			}
		}
	}
}

// cite brings the producers that a refusal speaks of into focus.
func (n *neighbourhood) cite(step *trace.Step) {
	if step.Detail == nil || n.rewritten {
		return
	}
	for _, check := range step.Detail.Checks {
		for _, key := range check.Lines {
			if m := n.byKey[key]; m != nil && m.depth == 1 && m.source == nil {
				m.focus = true
			}
		}
	}
}

// keep picks the members of a slice. A load or a live-in that only feeds it is better as an input,
// which can be chosen freely, unless its place among the changed instructions matters.
func (n *neighbourhood) keep(bare bool) map[*member]bool {
	late := map[*member]bool{}
	if first := slices.IndexFunc(n.members, func(m *member) bool { return m.touched }); first >= 0 {
		for _, m := range n.members[first:] {
			late[m] = m.depth <= 1 && m.live.Block == n.block
		}
	}
	kept := map[*member]bool{}
	var keep func(*member)
	keep = func(m *member) {
		kept[m] = true
		for _, feeder := range m.feeders {
			computed := feeder.source == nil && feeder.live.Block == n.block && !feeder.live.Is(target.MayLoad|target.SideEffects)
			if !kept[feeder] && (feeder.fact || feeder.depth == 1 && keepsLanes(feeder.live) || !bare && (computed || late[feeder])) {
				keep(feeder)
			}
		}
	}
	for _, m := range n.members {
		if m.focus || m.hazard && n.moves {
			keep(m)
		}
	}
	return kept
}

// keepsLanes holds for a producer with a mask or a passthru: a rule may have counted on the lanes that it leaves alone.
func keepsLanes(in *mir.Instr) bool {
	if in.Desc == nil || in.Desc.Vector == nil || in.OperandMismatch() != "" {
		return false
	}
	v := in.Desc.Vector
	return v.Unmasked != "" || v.Passthru >= 0 && in.Operands[v.Passthru].Reg != nil
}

// outputs names, on each side, the results that the step may have changed and that other code reads.
func (n *neighbourhood) outputs(kept map[*member]bool) (names [2][]string) {
	add := func(before, after string) {
		if !slices.Contains(names[Before], before) {
			names[Before], names[After] = append(names[Before], before), append(names[After], after)
		}
	}
	affected := map[*member]bool{}
	for _, m := range n.members {
		affected[m] = kept[m] && (m.focus || slices.ContainsFunc(m.feeders, func(f *member) bool { return affected[f] }))
		if !affected[m] {
			continue
		}
		for _, r := range m.readers {
			if !kept[n.byKey[r.in.Key]] {
				add(r.name, r.in.Operands[r.operand].Reg.String())
			}
		}
		for _, result := range m.was.Results() {
			if result.Reg != nil && !result.Reg.Virtual() && !result.Is(mir.Dead) {
				add(result.Reg.Name, result.Reg.Name)
			}
		}
	}
	return names
}
