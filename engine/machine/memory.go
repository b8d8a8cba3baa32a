package machine

import (
	"iter"
	"maps"
	"slices"
)

const pageSize = 32

type page struct {
	bytes   [pageSize]Lane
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
	bytes := Build(8, (width*n+7)/8, func(i int) Lane { return m.byteAt(address + uint64(i)) })
	return bytes.View(0, width, n)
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

func (m *Memory) byteAt(address uint64) Lane {
	if p := m.pages[address/pageSize]; p != nil {
		return p.bytes[address%pageSize]
	}
	return Of(uint64(m.Contents(address)))
}

func (m *Memory) put(address uint64, v Vector, written bool) {
	for i, lane := range v.As(8).Lanes {
		at := address + uint64(i)
		p := m.ownPage(at / pageSize)
		p.bytes[at%pageSize] = lane.WithRole(Active)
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
	} else {
		for i := range p.bytes {
			p.bytes[i] = m.byteAt(number*pageSize + uint64(i))
		}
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
