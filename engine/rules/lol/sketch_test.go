package lol_test

import (
	"cmp"
	"fmt"
	"strings"
)

// A sketch is a function around one loop. What it leaves empty is taken from a
// masked copy loop, with the elements in $r2 and the iterations in $r3.
type sketch struct {
	name   string
	want   []string // decisions: rule, verdict and guard, then after a colon a part of the reason
	flag   string   // for llc
	setup  string   // the entry block
	body   string   // the loop, down to its end
	end    string
	exit   string // the block after the loop, down to its return
	blocks string // the whole function, in place of all the above
	// undefined is set if llc cannot be asked, because it would crash or hang.
	undefined bool
}

// shorthand expands the words that sketches use, in the order listed.
var shorthand = [][2]string{
	{"LOAD", "MVE_VPST 8, implicit $vpr\n$r1, $q0 = MVE_VLDRWU32_post $r1, 16, THEN"},
	{"STORE", "MVE_VPST 8, implicit $vpr\n$r0 = MVE_VSTRWU32_post $q0, $r0, 16, THEN"},
	{"MASK", "$vpr = MVE_VCTP32 $r2, ALL"},
	{"STEP", "$r2 = t2SUBri $r2, 4, AL, $noreg"},
	{"ROUND", "$r3 = t2ADDri $r2, 3, AL, $noreg\n$r3 = t2LSRri $r3, 2, AL, $noreg"},
	{"START", "$lr = t2DoLoopStartTP $r3, $r2"},
	{"PLAIN", "$lr = t2DoLoopStart $r3"},
	{"CALL", "tBL AL, &tick, csr_aapcs, implicit-def dead $lr, implicit $sp, implicit-def $sp\n$lr = tMOVr $r4, AL"},
	{"RETURN", "tPOP_RET AL, def $r4, def $pc"},
	{"LIVE", "liveins: $lr, $q0, $q1, $q2, $q3, $r0, $r1, $r2, $r3, $r4, $r5"},
	{"FLAGS", "implicit-def dead $cpsr"},
	{"THEN", "1, $vpr, $noreg"},
	{"ELSE", "2, $vpr, $noreg"},
	{"ALL", "0, $noreg, $noreg"},
	{" AL", " 14, $noreg"},
}

const (
	llcFlags = "-mtriple=thumbv8.1m.main-none-eabi -mattr=+mve.fp -run-pass=arm-low-overhead-loops"
	header   = `---
name: %s
tracksRegLiveness: true
stack:
  - { id: 0, type: spill-slot, offset: -24, size: 16, alignment: 8 }
  - { id: 1, type: spill-slot, offset: -4, size: 4, callee-saved-register: '$lr', callee-saved-restored: false }
  - { id: 2, type: spill-slot, offset: -8, size: 4, callee-saved-register: '$r4' }
body: |
`
	oneLoop = "bb.0:\nLIVE\n%s\nbb.1:\nLIVE\n%s\n%s\ntB %%bb.2, AL\nbb.2:\n%s\nRETURN"
)

// function is the sketch as a MIR document.
func (s sketch) function() string {
	code := cmp.Or(s.blocks, fmt.Sprintf(oneLoop, cmp.Or(s.setup, "ROUND\nSTART"), cmp.Or(s.body, "MASK\nLOAD\nSTORE\nSTEP"),
		cmp.Or(s.end, "$lr = t2LoopEndDec $lr, %bb.1, FLAGS"), s.exit))
	for _, word := range shorthand {
		code = strings.ReplaceAll(code, word[0], word[1])
	}
	var text strings.Builder
	fmt.Fprintf(&text, header, s.name)
	for line := range strings.Lines(code + "\n") {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "bb.") {
			fmt.Fprintf(&text, "  %s\n", line)
		} else if line != "" {
			fmt.Fprintf(&text, "    %s\n", line)
		}
	}
	return text.String() + "...\n"
}

// module is a MIR file of sketches that share a flag.
func module(sketches ...sketch) string {
	text := fmt.Sprintf("# RUN: llc %s %s %%s -o -\n", llcFlags, sketches[0].flag)
	for _, s := range sketches {
		text += s.function()
	}
	return text
}
