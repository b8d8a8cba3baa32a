package whole

import (
	"fmt"
	"sort"

	"foldstep/engine/machine"
	"foldstep/engine/machine/ssa"
)

// The address space. Globals and the frames of machine code are where package machine puts them.
const (
	nullPage = 1 << 12

	// Each pointer that is drawn has a region of its own, and points into the middle of a page in the middle of it.
	regionSize   = 1 << 18
	regionCount  = heapStart / regionSize
	regionCentre = regionSize/2 + nullPage/2
	// highHalf is added to them on a 64-bit target, so that a pointer that is cut to 32 bits shows.
	highHalf = 0x35 << 32

	heapStart, heapEnd = 0x1000_0000, 0x3000_0000
	heapBlockSize      = 1 << 20

	// The frames of IR lie between the slots of machine code and its stack pointer.
	framesStart, framesEnd = 0x7f00_0000, 0x7f80_0000
	// Arguments in memory lie above the stack pointer.
	argumentsEnd = machine.StackPointer + 1<<19
)

type objectKind uint8

const (
	regionObject objectKind = iota // behind a pointer that was drawn
	frameObject
	heapObject
	globalObject
)

// An object is memory that an access must stay within.
type object struct {
	kind       objectKind
	name       string
	start, end uint64
	// base is the address that the name stands for.
	base uint64

	exclusive bool // only one pointer leads to it, as noalias promises
	byValue   bool // it is the function's own copy of an argument
	readable  bool // an attribute says that some of it may be read, whether or not the function does so
	freed     bool
	element   ssa.Type // of the first access
	symbol    *symbol
	pointer   Key // that a region was drawn for
}

// isPrivate holds for memory that a callee can see only through its arguments.
func (o *object) isPrivate() bool {
	return o.exclusive || o.kind == frameObject || o.kind == heapObject
}

// objectAt is the object that an address points into, or just past. It is nil if there is none.
func (w *world) objectAt(address uint64) *object {
	var o *object
	switch {
	case framesStart <= address && address < framesEnd:
		if i := sort.Search(len(w.frames), func(i int) bool { return w.frames[i].start > address }); i > 0 {
			o = w.frames[i-1]
		}
	case heapStart <= address && address < heapEnd:
		o = w.heap[address/heapBlockSize]
	case machine.Globals <= address && address < machine.Stack:
		return w.reference.symbols.objectAt(address)
	default:
		return w.regions[address/regionSize]
	}
	if o == nil || address > o.end {
		return nil
	}
	return o
}

// Object implements ireval.Host.
func (w *world) Object(address uint64) (start, end uint64, found bool) {
	if o := w.objectAt(address); o != nil {
		return o.start, o.end, true
	}
	return 0, 0, false
}

// newFrameObject leaves a gap after each object. The second run of a reference puts all objects elsewhere, and aligns them no more than it must.
func (w *world) newFrameObject(name string, size, alignment int) uint64 {
	const gap, usualAlignment = 64, 64
	start := uint64(framesStart)
	if n := len(w.frames); n > 0 {
		start = w.frames[n-1].end
	}
	unit := uint64(max(alignment, usualAlignment))
	start = (start + gap + unit - 1) / unit * unit
	if w.choosesOtherwise {
		start += unit*nullPage/usualAlignment + uint64(max(alignment, 1))
	}
	if start+uint64(size) >= framesEnd {
		w.stop(machine.Haltf(machine.OutOfSteps, "the stack is full"))
		return framesStart
	}
	w.frames = append(w.frames, &object{kind: frameObject, name: name, start: start, base: start, end: start + uint64(size)})
	return start
}

// newHeapBlock places a block by its size, so that an allocation that the optimiser removes seldom moves the others.
func (w *world) newHeapBlock(size uint64) uint64 {
	const first, count = heapStart / heapBlockSize, (heapEnd - heapStart) / heapBlockSize
	if size >= heapBlockSize || len(w.heap) >= count/2 {
		w.stop(machine.Haltf(machine.OutOfSteps, "it allocates more than foldstep has room for"))
		return heapStart
	}
	slot := first + machine.Mix(size, 0)%count
	for attempt := uint64(1); w.heap[slot] != nil; attempt++ {
		slot = first + machine.Mix(size, attempt)%count
	}
	start := slot * heapBlockSize
	w.heap[slot] = &object{kind: heapObject, name: fmt.Sprintf("malloc(%d)", size), start: start, base: start, end: start + size}
	return start
}

// newRegion places a region by the key of its pointer, so that it stays where it is when other values of the input change.
func (c *Case) newRegion(key Key, name string) *object {
	var firstSlot uint64
	if c.pointerBits() == 64 {
		firstSlot = highHalf / regionSize
	}
	slot := firstSlot + 1 + key.hash()%(regionCount-1)
	for attempt := uint64(1); c.regions[slot] != nil; attempt++ {
		slot = firstSlot + 1 + machine.Mix(key.hash(), attempt)%(regionCount-1)
	}
	start := slot * regionSize
	c.regions[slot] = &object{name: name, pointer: key, start: start, base: start + regionCentre, end: start + regionSize - 1}
	return c.regions[slot]
}

func (k Key) hash() uint64 { return machine.Mix(machine.Hash(k.Name)^k.Address, uint64(k.Call)) }

// isLocal reports whether an address is in the function's own frame, where no two stages need agree on it.
func (c *Case) isLocal(address uint64) bool {
	region := c.regions[address/regionSize]
	return machine.Stack <= address && address < argumentsEnd || region != nil && region.byValue
}

// startsUndefined holds for the memory that nothing has written before the function does.
func startsUndefined(address uint64) bool {
	return machine.OwnStack(address) || heapStart <= address && address < heapEnd
}

// Place names an address after the object that it is in: %p+8, @table, or [%p+16] for what the pointer at %p+16 points to.
func (c *Case) Place(address uint64) string {
	o := c.drawing.objectAt(address)
	switch {
	case address == 0:
		return "null"
	case o == nil && c.isLocal(address):
		return "the stack"
	case o == nil:
		return fmt.Sprintf("%#x", address)
	case address == o.base:
		return o.name
	}
	return fmt.Sprintf("%s%+d", o.name, int64(address-o.base))
}

// ObjectName is Place without the offset.
func (c *Case) ObjectName(address uint64) string {
	if o := c.drawing.objectAt(address); o != nil {
		return o.name
	}
	return c.Place(address)
}

// PointsToOwnMemory reports whether a cell is a pointer to the start of memory that is named after it.
func (c *Case) PointsToOwnMemory(cell Cell) bool {
	region := c.regions[cell.Lane().Bits/regionSize]
	return cell.Type.Use == machine.Pointer && cell.Type.Lanes == 1 && region != nil && region.pointer == cell.Key && region.base == cell.Lane().Bits
}
