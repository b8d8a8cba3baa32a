package run

import "foldstep/engine/machine"

// Blocks have no addresses, so an entry of a jump table holds the index of its block. Code jumps either to
// the entry or to the entry plus the table's address, and the low bits give the index in both cases.
const (
	jumpTables    = 0x3000_0000 // the address of the first
	jumpTableSize = 1 << 20
)

// jumpTableEntry reads an address if it lies in a jump table. The width of the load is that of the entries.
func (s *Step) jumpTableEntry(address uint64, width int) (entry machine.Lane, inTable bool) {
	if address < jumpTables || address >= machine.Globals || width < 8 {
		return entry, false
	}
	blocks, inTable := s.Machine.Function.JumpTables[int((address-jumpTables)/jumpTableSize)]
	if index := int(address%jumpTableSize) / (width / 8); index < len(blocks) {
		return machine.Of(uint64(blocks[index].Index)), true
	}
	if inTable {
		s.Stop(machine.Haltf(machine.UndefinedBehaviour, "the index is past the end of the jump table"))
	}
	return entry, inTable
}

// JumpThroughTable branches to an address that was computed from an entry of a jump table.
func (s *Step) JumpThroughTable(address machine.Lane) {
	if !s.Need(address, "the target") {
		return
	}
	blocks, index := s.Machine.Function.Blocks, int(address.Bits%jumpTableSize)
	if len(s.Machine.Function.JumpTables) == 0 || index >= len(blocks) {
		s.Decline()
		return
	}
	s.Taken = blocks[index]
}
