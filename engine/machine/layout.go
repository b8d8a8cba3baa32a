package machine

import (
	"hash/fnv"
	"sync"
)

// The layout of the address space. It fits in 31 bits, so it suits every target. Pointer inputs belong below Globals.
const (
	Globals      = 0x4000_0000
	Stack        = 0x7000_0000 // the function's own stack reaches from here up to StackPointer
	StackPointer = 0x7ff0_0000 // on entry

	slotsEnd   = 0x7f00_0000
	chunkSize  = 1 << 14
	globalSize = 1 << 18 // the room for a global, whose size is seldom known
)

// OwnStack reports whether an address is in the running function's frame, which its caller cannot see.
func OwnStack(address uint64) bool { return Stack <= address && address < StackPointer }

// Global returns the address of a global, a function or a constant. Clones agree on it.
func (m *Memory) Global(name string) uint64 {
	if m.Symbols != nil {
		return m.Symbols(name)
	}
	return m.layout.place(name, globalSize, Globals, Stack)
}

// OffsetTableEntry returns the address of a symbol's entry in the global offset table, and makes that hold a value.
func (m *Memory) OffsetTableEntry(name string, value Vector) Lane {
	entry := m.Global(name + "@GOT")
	m.Preset(entry, value)
	return Of(entry)
}

// Slot returns the address of an object in the function's own frame. Clones agree on it.
func (m *Memory) Slot(name string, size int) uint64 {
	return m.layout.place(name, uint64(max(size, 1)), Stack, slotsEnd)
}

// ObjectAt names the global or slot that an address falls in, and gives the offset into it.
func (m *Memory) ObjectAt(address uint64) (name string, offset uint64, found bool) {
	m.layout.Lock()
	defer m.layout.Unlock()
	name, found = m.layout.chunks[address/chunkSize]
	return name, address - m.layout.addresses[name], found
}

// objectLayout places objects by the hash of their names, so that an address seldom depends on the order of asking.
type objectLayout struct {
	sync.Mutex
	addresses map[string]uint64
	chunks    map[uint64]string
}

func newLayout() *objectLayout {
	return &objectLayout{addresses: map[string]uint64{}, chunks: map[uint64]string{}}
}

func (l *objectLayout) place(name string, size, low, high uint64) uint64 {
	l.Lock()
	defer l.Unlock()
	if address, placed := l.addresses[name]; placed {
		return address
	}
	room := (high - low) / chunkSize
	need := min((size+chunkSize-1)/chunkSize, room/8)
	var first uint64
	for attempt := range uint64(64) { // in a crowded region objects overlap
		first = low/chunkSize + Mix(Hash(name), attempt)%(room-need)
		if l.free(first, need) {
			break
		}
	}
	for i := range need {
		l.chunks[first+i] = name
	}
	l.addresses[name] = first * chunkSize
	return first * chunkSize
}

func (l *objectLayout) free(first, n uint64) bool {
	for i := range n {
		if _, taken := l.chunks[first+i]; taken {
			return false
		}
	}
	return true
}

// Hash turns a name into a seed.
func Hash(name string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(name))
	return h.Sum64()
}

// Mix returns the nth number that a seed gives, by the SplitMix64 generator.
func Mix(seed, n uint64) uint64 {
	x := seed + (n+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
