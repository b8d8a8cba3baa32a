// Package symbols finds and names the functions of an ELF library for x86-64.
// Its addresses are the file's own, before the library is loaded anywhere.
package symbols

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"
)

// NameSource says where a library's names come from.
type NameSource int

// The sources of names, from the poorest.
const (
	ExportedOnly NameSource = iota
	Archives                // the static archives of the same build
	SymbolTable
)

// Library is an open library or program. Several goroutines may use it at once.
type Library struct {
	Path  string
	Names NameSource

	file    *elf.File
	text    *elf.Section
	extents []extent          // of every function, named or not, by address
	symbols []Symbol          // of functions, by address
	vtables map[uint64]string // mangled names
	lines   func() *lineTable
}

type extent struct{ address, size uint64 }

// Symbol is a function's name.
type Symbol struct {
	Address uint64
	Mangled string
	// Local is set if only its own object file can call the function. The
	// compiler is then free to drop its parameters or pass them otherwise.
	Local bool
}

// Function is a function, or a part that the compiler split off one. Mangled is empty if the name is not known.
type Function struct {
	Symbol
	Size uint64
}

// Holds reports whether an address is within the function.
func (f Function) Holds(address uint64) bool { return address-f.Address < f.Size }

// IsFragment reports whether it is a rarely run part of another function, which jumps to it.
func (f Function) IsFragment() bool {
	return strings.Contains(f.Mangled, ".cold") || strings.Contains(f.Mangled, ".warm")
}

// Open reads a library's own names.
func Open(path string) (*Library, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	l := &Library{Path: path, Names: SymbolTable, file: file, text: file.Section(".text"), vtables: map[uint64]string{}}
	l.lines = sync.OnceValue(func() *lineTable { return readLineTable(file) })
	if err := l.read(); err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

func (l *Library) read() (err error) {
	if l.file.Machine != elf.EM_X86_64 || l.text == nil {
		return errors.New("it holds no code for x86-64")
	}
	l.extents, err = readExtents(l.file)
	if err != nil {
		return err
	}
	all, err := l.file.Symbols()
	if errors.Is(err, elf.ErrNoSymbols) {
		l.Names = ExportedOnly
		all, err = l.file.DynamicSymbols()
	}
	for _, s := range all {
		switch {
		case s.Section == elf.SHN_UNDEF, strings.HasSuffix(s.Name, ".localalias"):
		case elf.ST_TYPE(s.Info) == elf.STT_FUNC:
			l.symbols = append(l.symbols, Symbol{Address: s.Value, Mangled: s.Name, Local: hasInternalLinkage(s.Name)})
		case strings.HasPrefix(s.Name, "_ZTV"):
			l.vtables[s.Value] = s.Name
		}
	}
	l.sortSymbols()
	return err
}

// hasInternalLinkage goes by the name, since the linker also makes local the functions that are only hidden.
func hasInternalLinkage(mangled string) bool {
	return strings.HasPrefix(mangled, "_ZL") || strings.HasPrefix(mangled, "_ZZ") || strings.HasPrefix(mangled, "_ZN4llvmL") ||
		strings.Contains(mangled, "12_GLOBAL__N_") || strings.Contains(mangled, ".")
}

func (l *Library) sortSymbols() {
	slices.SortFunc(l.symbols, func(a, b Symbol) int { return cmp.Compare(a.Address, b.Address) })
}

// readExtents takes the functions from the unwinding tables, which even a stripped library has.
func readExtents(file *elf.File) ([]extent, error) {
	const headerSize, usualEncodings = 12, "\x01\x1b\x03\x3b"
	index, frames := file.Section(".eh_frame_hdr"), file.Section(".eh_frame")
	if index == nil || frames == nil {
		return nil, errors.New("it has no unwinding tables")
	}
	table, tableErr := index.Data()
	records, recordsErr := frames.Data()
	if err := cmp.Or(tableErr, recordsErr); err != nil {
		return nil, err
	}
	if len(table) < headerSize || string(table[:4]) != usualEncodings {
		return nil, errors.New("its unwinding tables are of an unknown form")
	}
	addressAt := func(field []byte) uint64 { return index.Addr + uint64(int32(binary.LittleEndian.Uint32(field))) }
	extents := make([]extent, 0, len(table)/8)
	for row := table[headerSize:]; len(row) >= 8; row = row[8:] {
		const sizeField = 12
		if at := addressAt(row[4:]) - frames.Addr + sizeField; at < uint64(len(records))-3 {
			extents = append(extents, extent{addressAt(row), uint64(binary.LittleEndian.Uint32(records[at:]))})
		}
	}
	return extents, nil
}

// FirstAddress is the address of the file's first byte: 0, unless it has to be loaded at a fixed place.
func (l *Library) FirstAddress() uint64 {
	for _, segment := range l.file.Progs {
		if segment.Type == elf.PT_LOAD {
			return segment.Vaddr - segment.Off
		}
	}
	return 0
}

// FunctionAt gives the function that holds an address.
func (l *Library) FunctionAt(address uint64) (Function, bool) {
	i := sort.Search(len(l.extents), func(i int) bool { return l.extents[i].address > address }) - 1
	if i < 0 || address-l.text.Addr >= l.text.Size {
		return Function{}, false
	}
	f := Function{Symbol: l.symbolAt(l.extents[i].address), Size: l.extents[i].size}
	return f, f.Holds(address)
}

// symbolAt gives no name where the code of several functions was merged, since any of them may be meant.
func (l *Library) symbolAt(address uint64) Symbol {
	i := sort.Search(len(l.symbols), func(i int) bool { return l.symbols[i].Address >= address })
	if i == len(l.symbols) || l.symbols[i].Address != address {
		return Symbol{Address: address}
	}
	first := l.symbols[i]
	for _, other := range l.symbols[i+1:] {
		if other.Address != address {
			break
		}
		if Name(other.Mangled) != Name(first.Mangled) {
			return Symbol{Address: address}
		}
	}
	return first
}

// Search yields the whole functions whose mangled names hold a text.
func (l *Library) Search(text string) iter.Seq[Function] {
	return func(yield func(Function) bool) {
		var last uint64
		for _, s := range l.symbols {
			if s.Address == last || !strings.Contains(s.Mangled, text) {
				continue
			}
			last = s.Address
			f, found := l.FunctionAt(s.Address)
			if !found || f.Address != s.Address || f.Mangled == "" || f.IsFragment() {
				continue
			}
			f.Symbol = s
			if !yield(f) {
				return
			}
		}
	}
}

// Starting gives, for each prefix, the address of a function whose mangled name starts so, or 0.
func (l *Library) Starting(prefixes ...string) map[string]uint64 {
	found := map[string]uint64{}
	for _, s := range l.symbols {
		for _, prefix := range prefixes {
			if strings.HasPrefix(s.Mangled, prefix) && !strings.Contains(s.Mangled, ".") {
				found[prefix] = s.Address
			}
		}
	}
	return found
}

// Vtables maps the addresses of the tables of virtual functions to their mangled names. It must not be changed.
func (l *Library) Vtables() map[uint64]string { return l.vtables }

// Code reads a function's machine code.
func (l *Library) Code(f Function) []byte {
	code := make([]byte, f.Size)
	n, _ := l.text.ReadAt(code, int64(f.Address-l.text.Addr))
	return code[:n]
}

// IsVariable reports whether an address is in the library's writable data.
func (l *Library) IsVariable(address uint64) bool {
	return slices.ContainsFunc(l.file.Sections, func(s *elf.Section) bool {
		return address-s.Addr < s.Size && (s.Name == ".bss" || s.Name == ".data")
	})
}
