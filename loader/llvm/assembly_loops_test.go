package llvm

import (
	"slices"
	"testing"
)

func TestAssemblyLinesKnowTheirLoops(t *testing.T) {
	const text = `	.globl	f # -- Begin function f
f:
# %bb.0:
	jmp	.LBB0_2
.LBB0_1: # %latch
         #   in Loop: Header=BB0_2 Depth=1
	incl	%ecx
.LBB0_2: # =>This Loop Header: Depth=1
         #     Child Loop BB0_3 Depth 2
	xorl	%eax, %eax
.LBB0_3: #   Parent Loop BB0_2 Depth=1
         # =>  This Inner Loop Header: Depth=2
	jne	.LBB0_3
# %bb.4: #   in Loop: Header=BB0_2 Depth=1
	jne	.LBB0_1
# %bb.5:
	retq
         # -- End function
`
	var loops []int
	for _, line := range readAssembly(text, places{})[0].code.Lines {
		if line.Opcode != "" {
			loops = append(loops, line.Loop)
		}
	}
	if want := []int{0, 1, 1, 2, 1, 0}; !slices.Equal(loops, want) {
		t.Errorf("got %v, want %v", loops, want)
	}
}
