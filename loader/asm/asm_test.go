package asm_test

import (
	"fmt"
	"strings"
	"testing"

	"foldstep/loader/asm"
)

const loop = `	.globl	f   # -- Begin function f
f:          # @f
# %bb.0:    # %entry
	mov	r0, 0
.LBB0_1:    # %for.body
            # =>This Inner Loop Header: Depth=1
	.loc	1 3 7   # mix.h:3:7 @[ k.c:9:2 ]
	ldr	r1, [sp]   # 4-byte Reload
# %bb.2:    #   in Loop: Header=BB0_1 Depth=1
	bne	.LBB0_1
            # -- End function
	nop
`

func TestBlocksLoopsAndReloadsUnderEachCommentMarker(t *testing.T) {
	const want = "BB0_0 entry in  at depth 0: mov. BB0_1 for.body in BB0_1 at depth 1: ldr reloads at MIX.H:3. BB0_2  in BB0_1 at depth 1: bne. "
	for _, marker := range []string{"#", "@", "//"} {
		for _, newline := range []string{"\n", "\r\n"} {
			functions := asm.Read(strings.NewReplacer("#", marker, "\n", newline).Replace(loop), strings.ToUpper)
			if len(functions) != 1 {
				t.Fatalf("with %s there are %d functions", marker, len(functions))
			}
			got := ""
			for _, b := range functions[0].Blocks {
				got += fmt.Sprintf("%s %s in %s at depth %d:", b.Label, b.IRName, b.Header, b.Depth)
				for _, in := range b.Instructions {
					got += " " + in.Mnemonic
					if in.Reload {
						got += " reloads at " + in.Place.Short()
					}
				}
				got += ". "
			}
			if got != want {
				t.Errorf("with %s got\n%s\nwant\n%s", marker, got, want)
			}
		}
	}
}
