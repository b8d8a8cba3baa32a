package machine

import (
	"iter"
	"maps"
	"slices"
)

const pageSize = 32

type page struct {
	bytes   [pageSize]Lane
	present uint32 // one bit for each byte that is set; the others are as Contents gives them
	written uint32 // one bit for each byte that the program stored to
	owner   *Memory
}

// Access is a range of bytes that the program read or wrote.
type Access struct {
	Address uint64
	Size    int
	Write   bool
}

// Extend joins the next access to this one, if it carries on where this one ends.
func (a *Access) Extend(next Access) bool {
	continues := a.Write == next.Write && a.Address+uint64(a.Size) == next.Address
	if continues {
		a.Size += next.Size
	}
	return continues
}

// Memory is sparse and little-endian. Every address can be read.
type Memory struct {
	// Contents gives a byte that was never written. It must depend on the address alone.
	Contents func(address uint64) byte
	// Uninitialised, if not nil, reports whether a byte that was never written is undefined.
	Uninitialised func(address uint64) bool
	// Symbols, if not nil, gives the address of a global in place of the memory's own layout.
	Symbols func(name string) uint64
	// Log lists the accesses in order. One that continues the previous one is joined to it.
	Log []Access

	pages     map[uint64]*page
	copied    []uint64 // the pages that have been copied since the last checkpoint
	layout    *objectLayout
	sharedLog int // how much of Log is shared with a clone
}

// NewMemory returns a memory whose contents follow from the seed.
func NewMemory(seed uint64) *Memory {
	contents := func(address uint64) byte { return byte(Mix(seed, address)) }
	return &Memory{Contents: contents, pages: map[uint64]*page{}, layout: newLayout()}
}

// Clone returns an independent memory. The two share each page until one of them writes it.
// Once a memory has been cloned, and while it is not written, many goroutines may clone it.
func (m *Memory) Clone() *Memory {
	for _, p := range m.pages {
		if p.owner != nil { // write only if needed, so that cloning a clone is free of data races
			p.owner = nil
		}
	}
	if m.sharedLog != len(m.Log) {
		m.sharedLog = len(m.Log)
	}
	clone := *m
	clone.pages = maps.Clone(m.pages)
	clone.copied = slices.Clip(m.copied)
	clone.Log = slices.Clip(m.Log)
	return &clone
}

// checkpoint returns the pages that have changed since the last one. They will not change again.
func (m *Memory) checkpoint() map[uint64]*page {
	changed := map[uint64]*page{}
	for _, number := range m.copied {
		changed[number] = m.pages[number]
		if changed[number].owner == m {
			changed[number].owner = nil
		}
	}
	m.copied = nil
	return changed
}

// Load reads n elements of a width that is a multiple of 8.
func (m *Memory) Load(address uint64, width, n int) Vector {
	m.record(Access{address, width * n / 8, false})
	return m.Peek(address, width, n)
}

// Store writes a vector. A last partial byte is filled up with undefined bits.
func (m *Memory) Store(address uint64, v Vector) {
	m.record(Access{address, (v.Size() + 7) / 8, true})
	m.put(address, v, true)
}

// Peek is Load without a trace in the log.
func (m *Memory) Peek(address uint64, width, n int) Vector {
	if n == 1 && width%8 == 0 {
		if bits, plain := m.peekValue(address, width/8); plain {
			return Scalar(width, Of(bits))
		}
	}
	bytes := Build(8, (width*n+7)/8, func(i int) Lane { return m.byteAt(address + uint64(i)) })
	return bytes.View(0, width, n)
}

// peekValue is the quick way to read up to eight bytes, if they are all plain values.
func (m *Memory) peekValue(address uint64, size int) (bits uint64, plain bool) {
	p := m.pages[address/pageSize]
	for i := range uint64(size) {
		if i > 0 && (address+i)%pageSize == 0 {
			p = m.pages[(address+i)/pageSize]
		}
		lane := m.byteIn(p, address+i)
		if !lane.Known() {
			return 0, false
		}
		bits |= lane.Bits << (8 * i)
	}
	return bits, true
}

// Holds reports whether a byte has been stored to or preset.
func (m *Memory) Holds(address uint64) bool {
	p := m.pages[address/pageSize]
	return p != nil && p.present>>(address%pageSize)&1 != 0
}

// Forget makes a range of bytes as if they had never been stored to or preset.
func (m *Memory) Forget(address uint64, size int) {
	for at, end := address, address+uint64(size); at < end; {
		next := min(end, (at/pageSize+1)*pageSize)
		if m.pages[at/pageSize] != nil {
			p, bytes := m.ownPage(at/pageSize), uint32((uint64(1)<<(next-at)-1)<<(at%pageSize))
			p.present &^= bytes
			p.written &^= bytes
		}
		at = next
	}
}

// Preset gives memory its contents before a run. It counts as no write.
func (m *Memory) Preset(address uint64, v Vector) { m.put(address, v, false) }

// Written yields the address of each byte that was stored to, in rising order.
func (m *Memory) Written() iter.Seq[uint64] { return writtenIn(m.pages) }

func writtenIn(pages map[uint64]*page) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for _, number := range slices.Sorted(maps.Keys(pages)) {
			for i := range uint64(pageSize) {
				if pages[number].written>>i&1 != 0 && !yield(number*pageSize+i) {
					return
				}
			}
		}
	}
}

func (m *Memory) byteAt(address uint64) Lane { return m.byteIn(m.pages[address/pageSize], address) }

// byteIn reads a byte whose page, which may be nil, has been looked up.
func (m *Memory) byteIn(p *page, address uint64) Lane {
	if p != nil && p.present>>(address%pageSize)&1 != 0 {
		return p.bytes[address%pageSize]
	}
	lane := Of(uint64(m.Contents(address)))
	if m.Uninitialised != nil && m.Uninitialised(address) {
		lane.Kind = Undefined
	}
	return lane
}

func (m *Memory) put(address uint64, v Vector, written bool) {
	var p *page
	for i := range (v.Size() + 7) / 8 {
		at := address + uint64(i)
		if p == nil || at%pageSize == 0 {
			p = m.ownPage(at / pageSize)
		}
		p.bytes[at%pageSize] = v.Field(8*i, 8).WithRole(Active)
		p.present |= 1 << (at % pageSize)
		if written {
			p.written |= 1 << (at % pageSize)
		}
	}
}

// ownPage returns a page that no clone can see.
func (m *Memory) ownPage(number uint64) *page {
	old := m.pages[number]
	if old != nil && old.owner == m {
		return old
	}
	p := new(page)
	if old != nil {
		*p = *old
	}
	p.owner = m
	m.pages[number] = p
	m.copied = append(m.copied, number)
	return p
}

func (m *Memory) record(a Access) {
	if n := len(m.Log); n == m.sharedLog || !m.Log[n-1].Extend(a) {
		m.Log = append(m.Log, a)
	}
}
