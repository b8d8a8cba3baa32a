package source

import (
	"cmp"
	"fmt"
	"hash/crc32"
)

// Entry is the place at which a module enters LLVM's pipeline.
type Entry string

// The places at which IR can be taken out and put back.
const (
	Optimiser Entry = "optimiser" // as clang's front end leaves it
	BackEnd   Entry = "back-end"  // as llc would get it
)

// Module is IR that is compiled in place of the user's file, with the user's
// flags: one function cut out of the file, and perhaps edited.
type Module struct {
	Entry Entry
	Text  string
	Title string // finishes "compiled …": "as if %sum were nsz"
	// Checksum stands for the text of a module that comes from a recording. Otherwise it is 0.
	Checksum uint32
}

// WithoutText gives a module that is known by the same name, but cannot be compiled. It is nil if m is.
func (m *Module) WithoutText() *Module {
	if m == nil {
		return nil
	}
	return &Module{Entry: m.Entry, Title: m.Title, Checksum: m.checksum()}
}

func (m *Module) checksum() uint32 { return cmp.Or(m.Checksum, crc32.ChecksumIEEE([]byte(m.Text))) }

// String gives the title, and a checksum that tells modules of one title apart.
func (m *Module) String() string {
	return fmt.Sprintf("%s (%s IR %08x)", m.Title, m.Entry, m.checksum())
}
