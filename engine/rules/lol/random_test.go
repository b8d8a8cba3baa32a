package lol_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A sketcher draws loops that are valid MIR, and need not compute anything sensible.
type sketcher struct{ *rand.Rand }

func randomSketches(seed uint64, count int) []sketch {
	s := sketcher{rand.New(rand.NewPCG(seed, 0))}
	sketches := make([]sketch, count)
	for i := range sketches {
		sketches[i] = sketch{name: fmt.Sprint("random", i), setup: s.setup(), body: s.body(), end: s.end(), exit: s.exit()}
	}
	return sketches
}

func (s sketcher) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

// fill picks a pattern and gives it registers: Q and R for any, D for one vector throughout.
func (s sketcher) fill(patterns ...string) string {
	words, d := strings.Split(s.pick(patterns...), " "), fmt.Sprint("$q", s.IntN(4))
	for i, word := range words {
		switch name := strings.TrimSuffix(word, ","); name {
		case "Q":
			words[i] = fmt.Sprint("$q", s.IntN(4), word[1:])
		case "R":
			words[i] = fmt.Sprint("$r", 2+s.IntN(4), word[1:])
		case "D":
			words[i] = d + word[1:]
		}
	}
	return strings.Join(words, " ") + "\n"
}

func (s sketcher) some(maxNamed int, draw func() string) (lines string) {
	for range s.IntN(maxNamed + 1) {
		lines += draw()
	}
	return lines
}

func (s sketcher) scalar() string {
	return s.fill("R = tMOVr R, AL", "R = tMOVr R, AL", "R = t2ADDri R, 3, AL, $noreg", "R = t2ADDrr R, R, AL, $noreg", "R, dead $cpsr = tMOVi8 1, AL",
		"R, dead $cpsr = tSUBi3 R, 4, AL", "t2STRi12 R, $r0, 0, AL", "R = t2LDRi12 $r0, 0, AL",
		"t2CMPri R, 0, AL, implicit-def $cpsr\nt2IT 0, 8, implicit-def $itstate\n R = t2MOVi 1, 0, $cpsr, $noreg, implicit killed $itstate")
}

func (s sketcher) vector() string {
	return s.fill("D = MVE_VADDi32 Q, Q, ALL, undef D", "D = MVE_VADDi32 D, D, ALL, undef D", "D = MVE_VMVN Q, ALL, undef D", "D = MVE_VMOVimmi32 0, ALL, undef D",
		"D = MVE_VADD_qr_i32 Q, R, ALL, undef D", "Q = MQPRCopy Q", "Q = MQPRCopy Q", "$r4 = MVE_VADDVu32acc $r4, Q, ALL", "D = MVE_VMOVNi32bh D, Q, ALL",
		"D = MVE_VMOVLs16bh Q, ALL, undef D", "Q = MVE_VLDRWU32 $r1, 0, ALL", "$vpr = MVE_VCMPi32 Q, Q, 0, ALL", "MASK", spill, reload)
}

func (s sketcher) vptBlock() string {
	members, mask := "", 8
	for i := range 1 + s.IntN(3) {
		slot := "THEN"
		if i > 0 {
			last := mask & -mask
			mask |= last >> 1
			if s.IntN(8) == 0 {
				slot = "ELSE"
			} else {
				mask &^= last
			}
		}
		members += strings.ReplaceAll(s.fill("Q = MVE_VLDRWU32 $r1, 0, SLOT", "Q = MVE_VLDRWU32 $r1, 0, SLOT", "MVE_VSTRWU32 Q, $r0, 0, SLOT",
			"D = MVE_VADDi32 Q, Q, SLOT, D", "$vpr = MVE_VCMPs32r Q, R, 12, SLOT", "$vpr = MVE_VCMPf16 Q, Q, 10, SLOT", "$vpr = MVE_VCTP32 $r2, SLOT",
			"$r4 = MVE_VADDVu32acc $r4, Q, SLOT"), "SLOT", slot)
	}
	const vpst = "MVE_VPST %d, implicit $vpr"
	return fmt.Sprintf(s.fill(vpst, vpst, vpst, vpst, "MVE_VPTv4s32 %d, Q, Q, 11, implicit-def $vpr"), mask) + members
}

func (s sketcher) setup() string {
	start := s.pick("START", "$lr = t2DoLoopStartTP $r3, $r5", "PLAIN\n"+s.some(2, s.scalar), "$lr = t2DoLoopStart $lr\n"+s.some(1, s.scalar))
	if s.IntN(4) == 0 {
		start = s.pick("$lr = t2WhileLoopStartLR $r3, %bb.2, FLAGS", "$lr = t2WhileLoopStartTP $r3, $r2, %bb.2, FLAGS") +
			"\ntB %bb.3, AL\nbb.3:\nLIVE\n" + s.some(2, s.scalar)
	}
	return s.some(2, s.vector) + s.some(4, s.scalar) + s.pick("ROUND\n", "") + start
}

func (s sketcher) body() string {
	part := func() string { return []func() string{s.scalar, s.vector, s.vptBlock, s.vptBlock}[s.IntN(4)]() }
	return "MASK\n" + s.some(5, part) + s.pick("STEP\n", "STEP\n", "STEP\n", "$r5 = t2SUBri $r2, 4, AL, $noreg\n$r2 = tMOVr $r5, AL\n", "") + s.some(1, part)
}

func (s sketcher) end() string {
	const padding = "$r12 = SPACE %d, undef $r12\n"
	before := s.pick("", "", "", "", "", "", fmt.Sprintf(padding, 4030+2*s.IntN(30)), fmt.Sprintf(padding+"$r12 = tMOVr $lr, AL\n", 190+2*s.IntN(30)))
	if s.IntN(3) > 0 {
		return before + "$lr = t2LoopEndDec $lr, %bb.1, FLAGS"
	}
	return before + "$lr = t2LoopDec $lr, 1\n" + s.some(1, s.scalar) + s.pick("", "", "$r12 = tMOVr $lr, AL\n") + "t2LoopEnd $lr, %bb.1, FLAGS"
}

func (s sketcher) exit() string {
	return s.fill("", "liveins: D \nMVE_VSTRWU32 D, $sp, 0, ALL", "liveins: D \nMVE_VSTRWU32 D, $sp, 0, ALL", "liveins: $r2\nt2STRi12 $r2, $sp, 0, AL",
		"liveins: $q0:0x000000000000000C\nVSTRD $d0, $sp, 0, AL", reload)
}
