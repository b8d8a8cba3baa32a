package symbols

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"iter"
	"slices"
	"strconv"
)

// members yields the files in a static archive.
func members(archive []byte) iter.Seq[[]byte] {
	const headerSize, sizeStart, sizeEnd = 60, 48, 58
	return func(yield func([]byte) bool) {
		rest, isArchive := bytes.CutPrefix(archive, []byte("!<arch>\n"))
		for isArchive && len(rest) >= headerSize {
			size, err := strconv.Atoi(string(bytes.TrimSpace(rest[sizeStart:sizeEnd])))
			rest = rest[headerSize:]
			if err != nil || size < 0 || size > len(rest) || !yield(rest[:size]) {
				return
			}
			rest = rest[min(len(rest), size+size%2):]
		}
	}
}

// An unlinked is a function as an object file has it.
type unlinked struct {
	name    string
	weak    bool // other objects may have a copy, and the linker keeps one
	section elf.SectionIndex
	offset  uint64
	code    []byte
	unknown []bool // the bytes that the linker fills in or may change
}

// matches reports whether linked code can have come from the function.
func (u *unlinked) matches(linked []byte) bool {
	if len(linked) != len(u.code) {
		return false
	}
	for i, b := range u.code {
		if b != linked[i] && !u.unknown[i] {
			return false
		}
	}
	return true
}

// readObject gives an object file's functions in the order that a linker lays them out, or none for any other file.
func readObject(object []byte) []unlinked {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return nil
	}
	content := func(s *elf.Section) []byte {
		if s.Offset > uint64(len(object)) || s.FileSize > uint64(len(object))-s.Offset {
			return nil
		}
		return object[s.Offset:][:s.FileSize]
	}
	unknown := make([][]bool, len(file.Sections))
	for i, s := range file.Sections {
		if s.Flags&elf.SHF_EXECINSTR != 0 {
			unknown[i] = make([]bool, len(content(s)))
		}
	}
	for _, s := range file.Sections {
		if s.Type == elf.SHT_RELA && int(s.Info) < len(unknown) && unknown[s.Info] != nil {
			markRelocated(unknown[s.Info], content(s))
		}
	}
	var functions []unlinked
	all, _ := file.Symbols()
	for _, s := range all {
		if elf.ST_TYPE(s.Info) != elf.STT_FUNC || int(s.Section) >= len(unknown) || s.Size == 0 {
			continue
		}
		if end := s.Value + s.Size; s.Value < end && end <= uint64(len(unknown[s.Section])) {
			functions = append(functions, unlinked{
				name: s.Name, weak: elf.ST_BIND(s.Info) == elf.STB_WEAK, section: s.Section, offset: s.Value,
				code: content(file.Sections[s.Section])[s.Value:end], unknown: unknown[s.Section][s.Value:end],
			})
		}
	}
	byPlace := func(a, b unlinked) int {
		return cmp.Or(cmp.Compare(a.section, b.section), cmp.Compare(a.offset, b.offset))
	}
	slices.SortStableFunc(functions, byPlace)
	return slices.CompactFunc(functions, func(a, b unlinked) bool { return byPlace(a, b) == 0 })
}

func markRelocated(unknown []bool, relocations []byte) {
	const recordSize = 24
	for record := range slices.Chunk(relocations[:len(relocations)/recordSize*recordSize], recordSize) {
		first := int(binary.LittleEndian.Uint32(record))
		end := first + 4
		switch elf.R_X86_64(binary.LittleEndian.Uint32(record[8:])) {
		case elf.R_X86_64_GOTPCRELX, elf.R_X86_64_REX_GOTPCRELX, elf.R_X86_64_TLSGD, elf.R_X86_64_TLSLD, elf.R_X86_64_GOTTPOFF:
			first -= 3 // the linker may choose a cheaper instruction
		case elf.R_X86_64_64:
			end += 4
		}
		for i := max(0, first); i < min(end, len(unknown)); i++ {
			unknown[i] = true
		}
	}
}
