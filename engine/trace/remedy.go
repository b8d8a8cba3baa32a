package trace

import "strings"

// Remedy is a change to a compilation that may get a guard to hold. It is one
// of a pragma, flags of clang and a switch of LLVM, so it can be tried by compiling again.
type Remedy struct {
	Pragma string   // what follows "#pragma clang loop", above the loop: "vectorize(enable)"
	Flags  []string // of clang: "-fno-math-errno"
	Switch string   // of LLVM, as llc takes it; clang takes it after -mllvm

	// GivesUp says, as a sentence, how the program may then behave differently.
	// It is empty if the remedy leaves the program's meaning alone.
	GivesUp string
}

// String is the remedy as the user types it for clang.
func (r Remedy) String() string {
	switch {
	case r.Pragma != "":
		return "#pragma clang loop " + r.Pragma
	case r.Switch != "":
		return "-mllvm " + r.Switch
	}
	return strings.Join(r.Flags, " ")
}
