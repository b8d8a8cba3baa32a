package ptrace

import "encoding/binary"

const pageSize = 4096

type page [pageSize]byte

// Read fills into from the process's memory, and reports whether all of it is mapped.
func (p *Process) Read(address uint64, into []byte) bool {
	for len(into) > 0 {
		content := p.page(address &^ (pageSize - 1))
		if content == nil {
			return false
		}
		n := copy(into, content[address%pageSize:])
		into, address = into[n:], address+uint64(n)
	}
	return true
}

// Word reads eight bytes. It is 0 for memory that is not mapped.
func (p *Process) Word(address uint64) uint64 {
	var word [8]byte
	if !p.Read(address, word[:]) {
		return 0
	}
	return binary.LittleEndian.Uint64(word[:])
}

func (p *Process) page(start uint64) *page {
	content, known := p.pages[start]
	if known || start == 0 {
		return content
	}
	if last := len(p.sparePages) - 1; last >= 0 {
		content, p.sparePages = p.sparePages[last], p.sparePages[:last]
	} else {
		content = new(page)
	}
	if _, err := p.memory.ReadAt(content[:], int64(start)); err != nil {
		p.sparePages = append(p.sparePages, content)
		content = nil
	}
	p.pages[start] = content
	return content
}

func (p *Process) forgetMemory() {
	for _, content := range p.pages {
		if content != nil {
			p.sparePages = append(p.sparePages, content)
		}
	}
	clear(p.pages)
}

// Write changes memory, code included. It fails only if the process is gone, which Resume reports.
func (p *Process) Write(address uint64, data []byte) {
	_, _ = p.memory.WriteAt(data, int64(address))
	for len(data) > 0 {
		n := min(len(data), int(pageSize-address%pageSize))
		if content := p.pages[address&^(pageSize-1)]; content != nil {
			copy(content[address%pageSize:], data[:n])
		}
		data, address = data[n:], address+uint64(n)
	}
}

// WriteWords writes words of eight bytes, one after the other.
func (p *Process) WriteWords(address uint64, words ...uint64) {
	data := make([]byte, 0, 8*len(words))
	for _, word := range words {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	p.Write(address, data)
}
