// Package run executes MIR: a function, a loop or a list of instructions, one instruction at a time.
// It knows control flow, operands and the generic opcodes, and leaves the rest to a Target.
package run

import (
	"foldstep/engine/machine"
	"foldstep/engine/mir"
)

// Target is what the runner needs to know about one machine.
type Target struct {
	PointerBits   int
	StackPointer  string   // its cell
	ReturnAddress string   // the cell that a call sets for its own use, if any
	Sticky        []string // the registers that gather flags

	// Execute runs an instruction that is not generic, and reports whether it is covered.
	// A call or a return that it declines is handled by Step.Call and Step.Return.
	Execute func(*Step) bool
	// Physical locates a register such as "$v8m2".
	Physical func(name string) (Location, bool)
	// ClassBits is the size of a virtual register of a class, or 0 if the class is not known.
	ClassBits func(class string) int
	// SubRegister gives the bits that an index such as "sub_vrm1_1" selects.
	SubRegister func(index string) (low, size int, known bool)
	// Clobbered lists the cells that a call with this register mask leaves undefined. It may be nil.
	Clobbered func(mask string) []string
	// CopyClears reports whether a copy of a register clears the rest of a wider scalar. It may be nil.
	CopyClears func(source *mir.Register) bool
	// Initial holds the cells that start with a value of their own, and are no inputs.
	Initial map[string]machine.Vector
	// Wired holds the cells that always read the same and ignore writes.
	Wired map[string]machine.Vector
}

// Location is where a register's bits are. A cell is a key of State.Regs: a virtual register, or a
// physical one that overlaps no other cell. $v8m2 is the cells $v8 and $v9; $s5 is 32 bits from bit 32 of $q1.
type Location struct {
	Cells     []string // lowest first
	CellBits  int
	Low, Size int
	Alone     bool // it starts at bit 0, and writing it leaves the rest of its cell undefined
}

// Whole is the location that fills its cells.
func Whole(cellBits int, cells ...string) Location {
	return Location{Cells: cells, CellBits: cellBits, Size: cellBits * len(cells)}
}

// Part narrows a location to size bits from bit low on, and drops the cells that it no longer touches.
func (l Location) Part(low, size int) Location {
	low += l.Low
	first, last := low/l.CellBits, (low+size-1)/l.CellBits
	return Location{Cells: l.Cells[first : last+1], CellBits: l.CellBits, Low: low - first*l.CellBits, Size: size}
}
