package snapshot

import "foldstep/engine/trace"

// LoopFacts is what LLVM's own analyses say of a loop.
type LoopFacts struct {
	Header int // the index of that block
	// Location is where LLVM's remarks place the loop, with columns and inlined calls.
	// Places is the same as lines, innermost first. If Marked is set, it is the loop statement.
	Location string
	Places   []trace.Origin
	Column   int // of the innermost place
	Marked   bool

	Hints     map[string]int // from pragmas, by LLVM's names
	CountBits int            // the width of the trip count; 0 if it is not known on entry
	MostTrips int            // 0 if there is no small bound
	Multiple  int            // the trip count is a multiple of this
	Accesses  []Access       // for each load and store, in the order of the text
}

// Access is how an address moves from one iteration to the next.
type Access struct {
	Stride int  // in elements; 0 if it is no constant
	Even   bool // it is the start plus some multiple of a loop's counter
	Fixed  bool // it does not move in this loop
	// Provisional is set if Stride holds only while the address does not wrap around.
	Provisional bool

	// The addresses of one Group stay a constant distance apart. Offset, within the group, and Step are in bytes.
	Group  int
	Offset int
	Step   int // 0 if it is no constant
	// A store is Entangled if its array is also accessed at no constant distance from it,
	// and Overlaps if nothing keeps it apart from an access through another pointer.
	Entangled bool
	Overlaps  bool
}
