package harness

import (
	"maps"
	"math/rand/v2"

	"foldstep/engine/machine"
	"foldstep/engine/machine/float"
	"foldstep/engine/machine/fpenv"
	"foldstep/engine/machine/integer"
	"foldstep/engine/machine/sample"
)

// Style is the sort of values that a trial makes up.
type Style uint8

// The styles, from the easiest to read to the hardest.
const (
	Orderly Style = iota // 10, 11, 12 in one register and 20, 21, 22 in the next
	Small
	Edges
	Random
)

// Trial decides every input of a run. Equal trials give equal runs.
type Trial struct {
	VLEN   int
	Seed   uint64
	Style  Style
	Length int  // the first input that counts elements or iterations
	Alias  bool // pointers point into one buffer
	Poison bool // some lanes are poison, where the code allows that
	// LeastVL makes a RISC-V core grant the least vl that the specification allows.
	LeastVL bool
	// Values and Memory are given rather than made up.
	Values map[string]machine.Vector
	Memory []Preset
}

// Preset is what memory holds at an address before a run.
type Preset struct {
	Address uint64
	machine.Vector
}

// With returns the trial with one input given.
func (t Trial) With(name string, v machine.Vector) Trial {
	values := map[string]machine.Vector{}
	maps.Copy(values, t.Values)
	values[name], t.Values = v, values
	return t
}

// BufferSize is the room behind each pointer input. The nth one points at n times this.
const BufferSize = 1 << 16

// A feed makes up the inputs of one trial, and gives both sides the same.
type feed struct {
	*profile
	Trial
	given   []Value
	numbers map[string]int // indices of given
	counts  [machine.Control + 1]int
	closed  bool // the runs are over, so what they have not read has no value
}

func newFeed(p *profile, t Trial) *feed {
	return &feed{profile: p, Trial: t, numbers: map[string]int{}}
}

func (f *feed) state() *machine.State {
	state := machine.NewState(f.Seed)
	state.Memory.Contents = f.byteAt
	for _, preset := range f.Memory {
		state.Memory.Preset(preset.Address, preset.Vector)
	}
	return state
}

func (f *feed) input(name string, shape machine.Shape) machine.Vector {
	if n, asked := f.numbers[name]; asked {
		return f.given[n].Vector
	}
	shape = f.shapeOf(name, shape)
	v := f.makeUp(name, shape)
	if f.closed {
		v = untouched(name, shape)
	}
	if given, isGiven := f.Values[name]; isGiven {
		v = given
	}
	f.numbers[name], f.given = len(f.given), append(f.given, Value{name, shape.Use, v})
	return v
}

// untouched is a register that a run has had no use for. Only modes and flags start with a value.
func untouched(name string, shape machine.Shape) machine.Vector {
	if fpenv.Register(name) != nil || name == "$vxsat" || name == "$vxrm" {
		return machine.Splat(shape.Width, shape.Lanes, machine.Of(0))
	}
	return machine.Splat(shape.Width, shape.Lanes, machine.Lane{Kind: machine.Undefined})
}

func (f *feed) makeUp(name string, shape machine.Shape) machine.Vector {
	family := shape.Use
	if family == machine.Raw || family == machine.Float {
		family = machine.Integer
	}
	nth := f.counts[family]
	f.counts[family]++
	dice := rand.New(rand.NewPCG(f.Seed, machine.Hash(name)))
	switch {
	case shape.Use == machine.Mask:
		return f.mask(shape, nth, dice)
	case name == fpenv.Cell:
		return fpenv.Reset(f.arch).Insert(fpenv.Reset(f.arch).Size(), machine.Splat(1, shape.Size(), machine.Of(0))).View(0, shape.Width, shape.Lanes)
	}
	return machine.Build(shape.Width, shape.Lanes, func(i int) machine.Lane {
		lane := machine.Of(f.bits(name, shape, nth, i, dice) & integer.Ones(shape.Width))
		if f.Poison && f.fragile[name] && (family == machine.Integer || family == machine.Index) && dice.IntN(3) == 0 {
			lane.Kind = machine.Poison
		}
		return lane
	})
}

// bits is lane i of the nth input of its use.
func (f *feed) bits(name string, shape machine.Shape, nth, i int, dice *rand.Rand) uint64 {
	switch shape.Use {
	case machine.Pointer:
		return f.pointer(nth, dice) + uint64(16*i)
	case machine.Length:
		return f.length(nth, dice)
	case machine.Control:
		return f.control(name, dice)
	case machine.Index:
		if f.Style == Orderly {
			return uint64((3*i + nth + 1) % max(shape.Lanes, 4))
		}
		if f.Style != Edges {
			return dice.Uint64N(uint64(max(shape.Lanes, f.lanes) + 2))
		}
	}
	return f.datum(shape, nth, i, dice.Uint64())
}

func (f *feed) pointer(nth int, dice *rand.Rand) uint64 {
	if f.Alias {
		return BufferSize + [...]uint64{0, 0, 0, 4, 8, 16}[dice.IntN(6)]
	}
	return uint64(nth%(machine.Globals/BufferSize-1)+1) * BufferSize
}

func (f *feed) length(nth int, dice *rand.Rand) uint64 {
	if nth == 0 || f.Style == Orderly || dice.IntN(3) == 0 {
		return uint64(f.Length)
	}
	return dice.Uint64N(uint64(f.longest() + 1))
}

// control varies the rounding modes, and leaves all else as a program finds it.
func (f *feed) control(name string, dice *rand.Rand) uint64 {
	if modes := map[string]uint64{"$frm": 5, "$vxrm": 4}[name]; modes > 0 && f.Style >= Edges {
		return dice.Uint64N(modes)
	}
	return 0
}

func (f *feed) mask(shape machine.Shape, nth int, dice *rand.Rand) machine.Vector {
	const mixed = 0b0100_1101
	uniform, on := f.Style == Edges && dice.IntN(2) == 0, dice.IntN(2) == 0
	return machine.Build(1, shape.Size(), func(i int) machine.Lane {
		switch {
		case uniform || i%f.maskBits != 0:
		case f.Style == Orderly:
			on = mixed>>((i/f.maskBits+2*nth)%8)&1 != 0
		default:
			on = dice.IntN(2) == 0
		}
		return machine.Bool(on)
	})
}

// datum is element i of the nth register or buffer of data.
func (f *feed) datum(shape machine.Shape, nth, i int, chance uint64) uint64 {
	format, isFloat := float.OfWidth(shape.Width)
	isFloat = isFloat && shape.Use == machine.Float
	pick, chance := chance%8, chance/8
	n := int64(chance%24) - 4
	switch {
	case f.Style == Orderly:
		n = int64((10*(nth%9+1) + i) % 128)
	case f.Style == Random && pick > 0:
		return machine.Mix(chance, 0)
	case f.Style == Edges && isFloat && pick > 1:
		return sample.FloatEdge(format, chance)
	case f.Style == Edges && pick > 5 && len(f.constants) > 0:
		return uint64(f.constants[chance/3%uint64(len(f.constants))]) + chance%3 - 1
	case f.Style == Edges && pick > 1:
		return sample.IntegerEdge(shape.Width, chance)
	case pick == 0:
		n = 0
	}
	if isFloat {
		return format.FromFloat64(float64(n) / 2)
	}
	return uint64(n)
}

// byteAt fills each buffer with elements of the sort that the code loads from it.
func (f *feed) byteAt(address uint64) byte {
	buffer, offset := address/BufferSize, address%BufferSize
	shape := f.elementAt(address)
	size := uint64(shape.Width / 8)
	element := f.datum(shape, int((buffer+8)%9), int(offset/size), machine.Mix(f.Seed, address/size))
	return byte(element >> (offset % size * 8))
}
