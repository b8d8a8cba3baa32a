package lanes

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
)

// A view by origin names each lane after the input lane that it is a copy of. Lanes carry no
// such name through the machines. Instead the code runs a few times on random data, and a lane
// is taken for a copy of the input lane that it equals each time.

// A drawable is code whose lanes can be drawn.
type drawable interface {
	// draw runs the code. A variation above 0 puts random numbers in its data, and returns them.
	draw(o Options, variation uint64) (View, []inputLanes, error)
}

// inputLanes is a vector that is an input, or some of the elements that a pointer leads to.
type inputLanes struct {
	name  string
	first int // the number of the first element
	machine.Vector
}

// variations is enough that a byte equals another by chance only once in 2^32 times.
const variations = 4

// A fingerprint is the values that one byte has in all variations.
type fingerprint [variations]byte

// A byteOrigin is one byte of an input.
type byteOrigin struct {
	name                string
	offset, elementSize int // in bytes
}

func randomLanes(name string, variation uint64, width, count int) machine.Vector {
	random := rand.New(rand.NewPCG(variation, machine.Hash(name)))
	return machine.Build(width, count, func(int) machine.Lane { return machine.Of(random.Uint64() & integer.Ones(width)) })
}

// withOrigins draws by origin if that is asked for, or if no format is and the code only shuffles its inputs.
func withOrigins(code drawable, o Options) (View, error) {
	view, _, err := code.draw(o, 0)
	asked := o.As.Format == Origin
	byDefault := o.As == Type{} && len(o.Sets) == 0 && o.Trial == nil && !o.AllRegisters
	if err != nil || !asked && !byDefault || !view.Has(func(c Cell) bool { return c.Kind == machine.Value }) {
		return view, err
	}
	traced, kind := traceOrigins(code, o)
	switch {
	case kind == onlyShuffles, asked && kind != untraceable:
		return traced, nil
	case asked:
		view.Notes = append(view.Notes, "These lanes have no origin to show: no vector that is left unset reaches them, or their data steers the code.")
	}
	return view, nil
}

// A movement is what some code does with the lanes of its inputs.
type movement uint8

const (
	untraceable movement = iota
	computesOrCopies
	onlyShuffles // all lanes are copies or constants, and some have changed their order
)

func traceOrigins(code drawable, o Options) (View, movement) {
	_, inputs, err := code.draw(o, 1)
	if err != nil || len(inputs) == 0 {
		return View{}, untraceable
	}
	width := inputs[0].Width
	if o.As.Width == 0 && !slices.ContainsFunc(inputs, func(other inputLanes) bool { return other.Width != width }) {
		o.As.Width = width // so that a shuffle of bytes is shown as one of the inputs' elements
	}
	view, _, _ := code.draw(o, 0)
	var varied [variations]View
	var data [variations][]inputLanes
	for n := range variations {
		varied[n], data[n], err = code.draw(o, uint64(n+1))
		if err != nil || !sameShape(view, varied[n]) {
			return View{}, untraceable
		}
	}
	origins := fingerprints(data)
	computes, reorders := false, false
	for t, table := range view.Tables {
		for r, row := range table.Rows {
			var rows [variations]Row
			for n := range rows {
				rows[n] = varied[n].Tables[t].Rows[r]
			}
			rowComputes, rowReorders := nameByOrigin(row, rows, origins)
			computes = computes || rowComputes
			reorders = reorders || rowReorders
		}
	}
	view.ByOrigin = true
	if reorders && !computes {
		return view, onlyShuffles
	}
	return view, computesOrCopies
}

func sameShape(a, b View) bool {
	return slices.EqualFunc(a.Tables, b.Tables, func(a, b Table) bool {
		return slices.EqualFunc(a.Rows, b.Rows, func(a, b Row) bool {
			return a.Name == b.Name && a.Width == b.Width && len(a.Cells) == len(b.Cells)
		})
	})
}

func fingerprints(data [variations][]inputLanes) map[fingerprint]byteOrigin {
	origins := map[fingerprint]byteOrigin{}
	for i, input := range data[0] {
		for offset := range input.Size() / 8 {
			var values fingerprint
			for n := range variations {
				values[n] = byte(data[n][i].Field(8*offset, 8).Bits)
			}
			size := input.Width / 8
			origins[values] = byteOrigin{input.name, input.first*size + offset, size}
		}
	}
	return origins
}

// nameByOrigin rewrites the cells of a row, given the same row in each variation. A constant stays a number.
func nameByOrigin(row Row, varied [variations]Row, origins map[fingerprint]byteOrigin) (computes, reorders bool) {
	size := row.Width / 8
	distances := map[int]bool{} // from where a lane was to where it is
	for i := range row.Cells {
		cell := &row.Cells[i]
		isConstant := !slices.ContainsFunc(varied[:], func(other Row) bool { return other.Cells[i].bits != cell.bits })
		if cell.Kind != machine.Value || cell.Text == NotStored || isConstant {
			continue
		}
		origin, isCopy := originOf(varied, i, origins)
		if !isCopy {
			cell.Text = Computed
			computes = true
			continue
		}
		cell.Text = origin.label(size)
		distances[i*size-origin.offset] = true
	}
	return computes, len(distances) > 1
}

// originOf finds the first byte of a cell, if all its bytes are neighbours in one input.
func originOf(varied [variations]Row, cell int, origins map[fingerprint]byteOrigin) (first byteOrigin, isCopy bool) {
	for offset := range varied[0].Width / 8 {
		var values fingerprint
		for n, row := range varied {
			values[n] = byte(row.Cells[cell].bits >> (8 * offset))
		}
		origin, found := origins[values]
		if offset == 0 {
			first = origin
		}
		if !found || origin.name != first.name || origin.offset != first.offset+offset {
			return byteOrigin{}, false
		}
	}
	return first, first.name != ""
}

// label names the bytes of a lane: a3 for an element, a2:3 for several, and a3.1 for a part of one.
func (o byteOrigin) label(size int) string {
	element, within := o.offset/o.elementSize, o.offset%o.elementSize
	index := strconv.Itoa(element)
	switch {
	case size < o.elementSize && within%size == 0:
		index += "." + strconv.Itoa(within/size)
	case within != 0:
		index += "+" + strconv.Itoa(within) + "B"
	case size > o.elementSize:
		index += ":" + strconv.Itoa(element+size/o.elementSize-1)
	}
	name := strings.TrimLeft(o.name, "%$")
	if strings.TrimRight(name, "0123456789") != name {
		return o.name + "[" + index + "]"
	}
	return name + index
}
