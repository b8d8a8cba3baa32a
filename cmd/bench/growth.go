//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A shape makes inputs of any size. In its parts # stands for the number of
// the function or the piece, and ^ for the number of the next.
type shape struct {
	name, extension              string
	file, opening, piece, ending string
}

var shapes = []shape{
	{
		name: "RISC-V MIR", extension: ".mir",
		file: "# RUN: llc -mtriple=riscv64 -mattr=+v %s\n",
		opening: `---
name: f#
body: |
  bb.0:
    %p:gpr = COPY $x10
    %n:gprnox0 = COPY $x11
    %old:vrnov0 = COPY $v8
`,
		piece: `    %sum#:vrnov0 = PseudoVADD_VI_M1 $noreg, %old, 1, -1, 5, 3
    %mask#:vmv0 = PseudoVMSEQ_VI_M1 %old, 3, %n, 5
    %new#:vrnov0 = PseudoVMERGE_VVM_M1 $noreg, %old, %sum#, %mask#, %n, 5
    PseudoVSE32_V_M1 %new#, %p, %n, 5
`,
		ending: "    PseudoRET\n...\n",
	},
	{
		name: "ARM MIR", extension: ".mir",
		file:    "# RUN: llc -mtriple=thumbv8.1m.main -mattr=+mve %s\n",
		opening: "---\nname: f#\ntracksRegLiveness: true\nbody: |\n",
		piece: `  bb.#1:
    liveins: $r0, $r1, $r3
    $r2 = tMOVr $r1, 14, $noreg
    $lr = t2DoLoopStartTP $r3, $r2
  bb.#2:
    liveins: $lr, $r0, $r1, $r2, $r3
    $vpr = MVE_VCTP32 $r2, 0, $noreg, $noreg
    MVE_VPST 4, implicit $vpr
    $q0 = MVE_VLDRWU32 $r0, 0, 1, $vpr, $noreg
    $r0 = MVE_VSTRWU32_post $q0, $r0, 16, 1, $vpr, $noreg
    $r2 = t2SUBri $r2, 4, 14, $noreg, $noreg
    $lr = t2LoopEndDec killed $lr, %bb.#2, implicit-def dead $cpsr
    tB %bb.^1, 14, $noreg
`,
		ending: "  bb.#1:\n    tBX_RET 14, $noreg\n...\n",
	},
	{
		name: "x86 IR", extension: ".ll",
		file:    "target triple = \"x86_64\"\n",
		opening: "define void @f#(ptr %p, i32 %v1) {\n",
		piece: `  %sum# = add nsw i32 %v#, 3
  %v^ = freeze i32 %sum#
  store volatile i32 %v^, ptr %p
`,
		ending: "  ret void\n}\n",
	},
}

func (s shape) text(functions, pieces int) string {
	numbered := func(part string, n int) string {
		return strings.NewReplacer("#", strconv.Itoa(n), "^", strconv.Itoa(n+1)).Replace(part)
	}
	var text strings.Builder
	text.WriteString(s.file)
	for f := range functions {
		text.WriteString(numbered(s.opening, f))
		for piece := range pieces {
			text.WriteString(numbered(s.piece, piece+1))
		}
		text.WriteString(numbered(s.ending, pieces+1))
	}
	return text.String()
}

func (b bench) growth() {
	for _, s := range shapes {
		explain := func(functions, pieces int) side {
			path := filepath.Join(b.scratch, fmt.Sprintf("%d-%d%s", functions, pieces, s.extension))
			must(os.WriteFile(path, []byte(s.text(functions, pieces)), 0o600))
			return toEnd(b.foldstep, "explain", "--no-llvm", path)
		}
		compare(s.name+", 200 functions of 5 pieces", explain(2000, 5), explain(200, 5))
		compare(s.name+", one function of 1,000 pieces", explain(1, 10_000), explain(1, 1000))
	}
}
