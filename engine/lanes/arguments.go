package lanes

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"foldstep/engine/harness"
	"foldstep/engine/ir"
	"foldstep/engine/machine"
	"foldstep/engine/machine/ssa"
	"foldstep/engine/trace"
	"foldstep/engine/whole"
	"foldstep/engine/words"
)

// This file chooses the arguments on which an excerpt runs, and names memory after them.

func plainName(name string) string { return strings.TrimPrefix(name, "%") }

// given reads the inputs that were set: n=11 for an argument, and x=i32:1,2,3 or [x]=1,2,3 for what a pointer leads to.
func (e *Excerpt) given(reference *whole.Reference, o Options) (whole.Input, error) {
	input := whole.Input{Style: whole.Orderly, VLEN: e.subject().VLEN(o.VLEN), Given: map[whole.Key]machine.Vector{}, Buffers: map[string]machine.Vector{}}
	if len(o.Sets) == 0 {
		return input, nil
	}
	example := reference.Draw(input)
	for _, text := range o.Sets {
		name, value, found := strings.Cut(text, "=")
		name = plainName(strings.Trim(name, " []"))
		if !found || name == "" {
			return input, fmt.Errorf("%q sets nothing: write a name and a value, as in 'n=11' or 'x=i32:1,2,3,4'", text)
		}
		cell, found := argumentNamed(example, name)
		if !found {
			return input, e.noSuchArgument(name)
		}
		if err := setArgument(&input, example, cell, value); err != nil {
			return input, valueError(name, err)
		}
	}
	return input, nil
}

// subject stands for the excerpt where a harness.Case is asked about the target.
func (e *Excerpt) subject() *harness.Case {
	form := trace.IR
	if e.stages[0].code.MIR != nil {
		form = trace.MIR
	}
	return &harness.Case{Form: form, Subtarget: e.reference.IR.Subtarget}
}

func isArgument(cell whole.Cell) bool { return cell.Call == 0 && cell.Address == 0 }

func isPointer(cell whole.Cell) bool { return cell.Type.Use == machine.Pointer && cell.Type.Lanes == 1 }

func argumentNamed(c *whole.Case, name string) (whole.Cell, bool) {
	for _, cell := range c.Cells {
		if isArgument(cell) && plainName(cell.Name) == name {
			return cell, true
		}
	}
	return whole.Cell{}, false
}

func (e *Excerpt) noSuchArgument(name string) error {
	var names []string
	for _, arg := range e.arguments() {
		names = append(names, plainName(arg.Name))
	}
	if len(names) == 0 {
		return fmt.Errorf("%s %w: the function has no arguments", name, ErrNoSuchInput)
	}
	return fmt.Errorf("%s %w: the arguments are %s", name, ErrNoSuchInput, strings.Join(names, ", "))
}

func setArgument(input *whole.Input, example *whole.Case, cell whole.Cell, text string) error {
	shape := cell.Type.Shape()
	if isPointer(cell) {
		shape = buffersOf(example).find(cell.Lane().Bits).element.Shape()
	}
	v, typed, err := parseValue(text, shape.Use, shape.Width)
	switch {
	case err != nil:
		return err
	case isPointer(cell) && v.Width%8 != 0:
		return errors.New("memory takes whole bytes")
	case isPointer(cell):
		input.Buffers[cell.Name] = v
		return nil
	case v.Size() > shape.Size():
		return fmt.Errorf("%s do not fit in its %d", words.Count(v.Size(), "bit"), shape.Size())
	case len(v.Lanes) == 1 && !typed:
		v = machine.Splat(v.Width, shape.Lanes, v.Lanes[0])
	}
	input.Given[cell.Key] = machine.Splat(1, shape.Size(), machine.Of(0)).Insert(0, v).As(shape.Width)
	return nil
}

// exampleCounts are tried for each integer argument that is not set. Each leaves a tail, whatever the length of a vector.
var exampleCounts = []uint64{11, 19, 37, 67, 139, 3}

// chooseInput looks for arguments on which the instructions that are shown run, and their loop runs twice.
func (e *Excerpt) chooseInput(reference *whole.Reference, given whole.Input, iterations int) whole.Input {
	best, bestScore := given, -1
	for _, candidate := range e.candidates(given) {
		c := reference.Draw(candidate)
		if c.Discarded != nil {
			continue
		}
		last := e.stages[len(e.stages)-1]
		score, isEnough := last.watch(c).score(last, max(iterations, 2))
		if score > bestScore {
			best, bestScore = candidate, score
		}
		if isEnough {
			break
		}
	}
	return best
}

// candidates lists the inputs to try, the easiest to read first.
func (e *Excerpt) candidates(given whole.Input) []whole.Input {
	const maxSingly, randomInputs = 4, 12
	var free []*ir.Arg
	for _, arg := range slices.Backward(e.arguments()) { // counts tend to come last
		if _, isSet := given.Given[whole.Key{Name: arg.Name}]; !isSet && arg.Ty.Kind == ir.IntKind && arg.Ty.Bits >= 16 && arg.Ty.Bits <= 64 {
			free = append(free, arg)
		}
	}
	var groups [][]*ir.Arg
	for _, arg := range free[:min(len(free), maxSingly)] {
		groups = append(groups, []*ir.Arg{arg})
	}
	if len(free) > 1 {
		groups = append(groups, free)
	}
	inputs := []whole.Input{given}
	for _, count := range exampleCounts {
		for _, group := range groups {
			input := given
			input.Given = maps.Clone(given.Given)
			for _, arg := range group {
				input.Given[whole.Key{Name: arg.Name}] = machine.Values(arg.Ty.Bits, count)
			}
			inputs = append(inputs, input)
		}
	}
	for seed := range uint64(randomInputs) {
		input := given
		input.Seed, input.Style = seed, whole.Small
		inputs = append(inputs, input)
	}
	return inputs
}

// vary gives random data to each vector argument that is not set, and to what the function reads through its pointers.
func vary(usual *whole.Case, variation uint64) (whole.Input, []inputLanes) {
	input := usual.Input
	input.Given = maps.Clone(input.Given)
	var inputs []inputLanes
	buffers := buffersOf(usual)
	for _, cell := range usual.Cells {
		_, isSet := usual.Given[cell.Key]
		if isSet || cell.Call != 0 || cell.Type.Use > machine.Float || cell.Vector.Width%8 != 0 || isArgument(cell) && cell.Type.Lanes == 1 {
			continue
		}
		data := inputLanes{name: cell.Name, Vector: randomLanes(fmt.Sprint(cell.Key), variation, cell.Vector.Width, len(cell.Vector.Lanes))}
		if !isArgument(cell) {
			buffer := buffers.find(cell.Address)
			if buffer.name == "" {
				continue
			}
			data.name, data.first = buffer.name, int(cell.Address-buffer.base)/(data.Width/8)
		}
		input.Given[cell.Key] = data.Vector
		inputs = append(inputs, data)
	}
	return input, inputs
}

// A buffer is the memory that a pointer argument leads to.
type buffer struct {
	name    string
	base    uint64
	element ssa.Type // as the IR first reads it
	isRead  bool
}

type buffers []buffer

// maxBufferBytes is how far past a pointer an address is still named after it.
const maxBufferBytes = 1 << 14

func buffersOf(c *whole.Case) (all buffers) {
	for _, cell := range c.Cells {
		if !isArgument(cell) || !isPointer(cell) {
			continue
		}
		b := buffer{name: plainName(cell.Name), base: cell.Lane().Bits, element: ssa.Int(32)}
		if given := c.Buffers[cell.Name]; given.Width > 0 {
			b.element = ssa.Int(given.Width)
		}
		if i := slices.IndexFunc(c.Cells, func(read whole.Cell) bool { return !isArgument(read) && read.Address-b.base < maxBufferBytes }); i >= 0 {
			b.element, b.isRead = c.Cells[i].Type.Of(1), true
		}
		all = append(all, b)
	}
	return all
}

// find is the buffer that holds an address. Its name is empty if there is none.
func (all buffers) find(address uint64) buffer {
	for _, b := range all {
		if address-b.base < maxBufferBytes {
			return b
		}
	}
	return buffer{element: ssa.Int(32)}
}

// place names the elements from an address on, as C would: x[8…].
func (all buffers) place(address uint64, width int) string {
	b := all.find(address)
	if b.isRead {
		width = b.element.Bits
	}
	if b.name == "" || width < 8 {
		return ""
	}
	return fmt.Sprintf("%s[%d…]", b.name, (address-b.base)/uint64(width/8))
}

// settings spells the arguments and the data behind them, each as Options.Sets takes it.
func settings(c *whole.Case) (sets []string) {
	const maxElements = 64
	buffers := buffersOf(c)
	for _, cell := range c.Cells {
		if !isArgument(cell) {
			continue
		}
		use, value := cell.Type.Use, cell.Vector
		if isPointer(cell) {
			b := buffers.find(cell.Lane().Bits)
			use, value = b.element.Use, c.Buffers[cell.Name]
			for _, read := range c.Cells {
				follows := read.Address == b.base+uint64(value.Size()/8) && read.Type.Bits == b.element.Bits
				if read.Call == 0 && follows && use != machine.Pointer && len(value.Lanes) < maxElements {
					value = machine.Concat(value, read.Vector).As(read.Vector.Width)
				}
			}
		}
		if value.Size() > 0 {
			sets = append(sets, plainName(cell.Name)+"="+formatValue(use, value, isPointer(cell) || len(value.Lanes) > 1))
		}
	}
	return sets
}
