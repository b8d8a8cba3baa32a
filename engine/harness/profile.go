package harness

import (
	"cmp"
	"math/bits"

	"foldstep/engine/machine"
	"foldstep/engine/target"
	"foldstep/engine/trace"
)

// A profile is what good inputs for a case look like at one VLEN. A first run finds it out.
type profile struct {
	cut  cut
	arch target.Arch
	outline
	shapes   map[string]machine.Shape
	width    int                      // of the subject's elements; 0 if it has none
	maskBits int                      // that a mask has for each element
	floats   map[int]bool             // the widths at which the code works on floats
	buffers  map[uint64]machine.Shape // what is loaded from each, or stored to it
}

func (s *Case) profile(vlen int) *profile {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.profiles[vlen] != nil {
		return s.profiles[vlen]
	}
	var p *profile
	for i, c := range s.cuts {
		p = s.measure(c, vlen)
		if i == len(s.cuts)-1 || s.runs(p, vlen) {
			break
		}
	}
	if s.profiles == nil {
		s.profiles = map[int]*profile{}
	}
	s.profiles[vlen] = p
	return p
}

func (s *Case) measure(c cut, vlen int) *profile {
	p := &profile{
		cut: c, arch: s.Arch(), outline: c.survey(vlen), maskBits: 1,
		shapes: map[string]machine.Shape{}, floats: map[int]bool{}, buffers: map[uint64]machine.Shape{},
	}
	for _, input := range p.inputs {
		p.shapes[input.Name] = input.Shape
	}
	lanes := 0
	events := p.run(Trial{VLEN: vlen, Length: p.longest()}, false, true).Before.Events
	if p.arch == target.X86 {
		p.learnFromUses(events)
	}
	for _, e := range events {
		if e.Layout.Lanes > 0 && (lanes == 0 || e.Key == s.Subject) {
			lanes, p.width = e.Layout.Lanes, e.Layout.Width
		}
		p.learn(e)
	}
	p.lanes = cmp.Or(p.lanes, lanes)
	if s.Arch() == target.ARM && s.Form == trace.MIR {
		p.maskBits = max(p.width/8, 1)
	}
	return p
}

func (p *profile) learn(e Event) {
	if p.arch == target.X86 && movesWhole(e) {
		return
	}
	for _, op := range e.Operands {
		if op.Shape.Use == machine.Float {
			p.floats[op.Shape.Width] = true
		}
	}
	if len(e.Accesses) == 0 {
		return
	}
	if buffer := e.Accesses[0].Address / BufferSize; p.buffers[buffer].Width == 0 {
		p.buffers[buffer] = machine.Shape{Use: machine.Integer, Width: accessWidth(e), Lanes: 1}
	}
}

// accessWidth is that of the elements in memory, which may be narrower than those in the register.
func accessWidth(e Event) int {
	bytes, elements := 0, 0
	for _, access := range e.Accesses {
		bytes += access.Size
	}
	if e.Layout.Width >= 8 && 8*bytes == e.Layout.Lanes*e.Layout.Width {
		return e.Layout.Width
	}
	for i := range e.Layout.VL {
		if e.Layout.Mask.Width == 0 || e.Layout.Mask.Lane(i).Bits != 0 {
			elements++
		}
	}
	widest := 8
	for _, op := range e.Operands {
		if op.Shape.Use <= machine.Float {
			widest = max(widest, op.Shape.Width)
		}
	}
	return 8 << bits.TrailingZeros(uint(bytes/max(elements, 1)|widest/8))
}

// runs reports whether a cut gets through on ordinary inputs, with no lane unknown.
func (s *Case) runs(p *profile, vlen int) bool {
	const attempts, enough = 5, 2
	completed := 0
	for n := 0; n < attempts && completed < enough; n++ {
		r := p.run(p.example(vlen, n), false, true).Before
		if r.Unknown() != "" {
			return false
		}
		if r.Halt == nil && (s.Kind != Loop || r.Iterations > 0) {
			completed++
		}
	}
	return completed == enough
}

// shapeOf prefers what the code takes an input for in the end to what its first reader does, which is often a copy.
func (p *profile) shapeOf(name string, shape machine.Shape) machine.Shape {
	if surveyed, known := p.shapes[name]; known {
		shape = surveyed
	}
	if size := shape.Size(); shape.Use == machine.Raw && size > 64 && p.width >= 8 && size%p.width == 0 {
		shape.Width, shape.Lanes = p.width, size/p.width
	}
	if shape.Use == machine.Integer && shape.Lanes > 1 && p.floats[shape.Width] {
		shape.Use = machine.Float
	}
	return shape
}

func (p *profile) elementAt(address uint64) machine.Shape {
	shape := p.buffers[address/BufferSize]
	if shape.Width == 0 {
		shape = machine.Shape{Use: machine.Integer, Width: max(p.width, 32), Lanes: 1}
	}
	if p.floats[shape.Width] && address < machine.Stack {
		shape.Use = machine.Float
	}
	return shape
}

func (p *profile) longest() int {
	if p.repeats {
		return 3*max(p.lanes, 1) + 1
	}
	return max(p.lanes, 4) + 1
}

// example is the nth guess at a trial worth looking at: a short vl, or a ragged last iteration.
func (p *profile) example(vlen, n int) Trial {
	const mostShown = 12
	t := Trial{VLEN: vlen, Seed: uint64(n), Length: max(min(max(p.lanes, 2)*3/4, mostShown), 1)}
	switch {
	case p.lanes <= 1:
		t.Length = 3
	case p.repeats:
		t.Length += 2 * p.lanes
	}
	if n > 0 {
		t.Style = Small
	}
	if n > 3 {
		t.Style = Small + Style(n%2)
	}
	if n > 3 && (p.repeats || p.lanes <= 1) {
		t.Length += n / 2 % 3 * p.lanes
	}
	return t
}

// Longest is the greatest length worth trying: more than a vector holds, or more than three iterations take.
func (s *Case) Longest(vlen int) int { return s.profile(vlen).longest() }

// ElementAt is the shape of the elements that the code takes memory to hold.
func (s *Case) ElementAt(vlen int, address uint64) machine.Shape {
	return s.profile(vlen).elementAt(address)
}
