package mir

import "foldstep/engine/target"

// InlineAssembly is what an INLINEASM instruction says about itself, however the release spells it.
type InlineAssembly struct {
	Text       string          // the statements, with LLVM's escapes
	Properties target.Property // of SideEffects, MayLoad and MayStore
	// Classes has the register class that a constraint asks for, by the index of the operand.
	Classes map[int]*target.Class
}
