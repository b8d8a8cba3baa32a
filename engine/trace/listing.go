package trace

import (
	"fmt"
	"path"
)

// Form is the language of a listing.
type Form string

// The forms that code takes on its way through the back end.
const (
	IR       Form = "ir"
	DAG      Form = "dag"
	MIR      Form = "mir"
	Assembly Form = "asm"
)

// Key names a line or node within one listing, however it is edited or moved.
type Key int32

// NoKey names no line. As the place of an insertion it means the top.
const NoKey Key = 0

// Listing is code as the user sees it.
type Listing struct {
	Form  Form
	Lines []*Line
}

// Line is one version of a line. It is never changed once it is in a trace.
type Line struct {
	Key     Key
	Number  int // in the text that was read; 0 if a rewrite made the line
	Text    string
	Opcode  string   // empty unless the line is an instruction or node
	Defines []string // as the user spells them: %val, $q1, t5
	Reads   []Read   // a node's operands
	Margin  string   // magic operands, decoded: "e16 m1 ta"
	Loop    int      // numbers the innermost loop around the line; 0 outside loops
	Slot    Slot
	Origin  Origin
}

// Read is an edge from a node to one of its operands.
type Read struct {
	Key   Key
	Chain bool
}

// Slot is a line's part in a predicated block.
type Slot uint8

// The slots of a VPT block.
const (
	NoSlot Slot = iota
	HeadSlot
	ThenSlot
	ElseSlot
)

// Origin is the place in a source file that a line was compiled from.
type Origin struct {
	File string
	Line int
}

// Short is the origin as a sentence names it, without the folder: "kernel.c:12".
func (o Origin) Short() string { return fmt.Sprintf("%s:%d", path.Base(o.File), o.Line) }

// Within is the origin as a sentence about a file names it: "line 12" in that file, and "limit.h:3" in another.
func (o Origin) Within(file string) string {
	if o.File == file {
		return fmt.Sprintf("line %d", o.Line)
	}
	return o.Short()
}

// Place finishes a phrase such as "the store", in a sentence about a subject that
// comes from another origin: "on line 12", or "from vector.h:12" if the files differ.
// Without an origin it is "in %bb.2".
func (o Origin) Place(subject Origin, block string) string {
	switch {
	case o.Line == 0:
		return "in " + block
	case o.File == subject.File:
		return fmt.Sprint("on line ", o.Line)
	}
	return "from " + o.Short()
}

// EditOp is what an edit does. A move is a Delete and an Insert of one key.
type EditOp uint8

// The edits.
const (
	Insert EditOp = iota
	Replace
	Delete
)

// Edit is one change to a listing.
type Edit struct {
	Op    EditOp
	Key   Key
	After Key   // for Insert
	Line  *Line // for Insert and Replace
}
