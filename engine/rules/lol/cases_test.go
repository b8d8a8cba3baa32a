package lol_test

import (
	"fmt"
	"slices"
)

func allCases() []sketch {
	return slices.Concat(hardwareLoopCases, scanCases, vptCases, laneCases, countCases, removalCases, revertCases)
}

func want(decisions ...string) []string { return decisions }

const (
	scalarBody = "early-clobber $r0 = t2STR_POST $r1, $r0, 4, AL"
	splitEnd   = "$lr = t2LoopDec $lr, 1\nt2LoopEnd $lr, %bb.1, FLAGS"
	whileStart = "$lr = t2WhileLoopStartLR $r3, %bb.2, FLAGS\ntB %bb.1, AL"
	predicated = "tail-predicate applied"
)

var hardwareLoopCases = []sketch{
	{name: "scalar", setup: "PLAIN", body: scalarBody,
		want: want("hardware-loop applied", "tail-predicate rejected has-vctp: scalar", "omit-dls rejected count-in-lr", "expand-start applied: t2DLS")},
	{name: "count_in_lr", setup: "$lr = t2DoLoopStart $lr", body: scalarBody, want: want("omit-dls applied")},
	{name: "dls_kept", setup: "$lr = t2DoLoopStart $lr", body: scalarBody, flag: "-arm-disable-omit-dls",
		want: want("omit-dls rejected omit-not-disabled")},
	{name: "while_loop", setup: whileStart, body: scalarBody, end: splitEnd,
		want: want("omit-dls rejected plain-do-start", "expand-start applied: t2WLS", "expand-end applied: t2LEUpdate", "drop-branch applied")},
	{name: "ordinary_loop", setup: "ROUND", body: scalarBody, end: "t2CMPrr $r0, $r2, AL, implicit-def $cpsr\ntBcc %bb.1, 1, $cpsr",
		want: want("hardware-loop rejected has-start: does not tell which")},
	{name: "no_start", setup: "ROUND", want: want("hardware-loop rejected has-start: No start stands in %bb.0", "revert-end applied")},
	{name: "no_decrement", end: "t2LoopEnd $lr, %bb.1, FLAGS", want: want("hardware-loop rejected has-end: no t2LoopDec", "revert-start applied")},
	{name: "two_ways_in", want: want("hardware-loop rejected has-preheader: 2 blocks"), blocks: `
		bb.0:
		LIVE
		PLAIN
		tCBZ $r0, %bb.2
		bb.1:
		LIVE
		STEP
		bb.2:
		LIVE
		$lr = t2LoopEndDec $lr, %bb.2, FLAGS
		bb.3:
		RETURN`},
	{name: "call", body: "MASK\nLOAD\nSTEP\nCALL", want: want("hardware-loop rejected no-call: calls &tick", "tail-predicate rejected is-hardware-loop")},
	{name: "counter_read", end: "$lr = t2LoopDec $lr, 1\n$r5 = tMOVr $lr, AL\nt2LoopEnd $lr, %bb.1, FLAGS",
		want: want("hardware-loop rejected decrement-feeds-end: tMOVr on line")},
	{name: "end_leaves", want: want("hardware-loop rejected end-targets-header"), blocks: `
		bb.0:
		LIVE
		PLAIN
		bb.1:
		LIVE
		$lr = t2LoopEndDec $lr, %bb.2, FLAGS
		tB %bb.1, AL
		bb.2:
		RETURN`},
	{name: "latch_above_header", want: want("hardware-loop rejected end-backward"), blocks: `
		bb.0:
		LIVE
		PLAIN
		tB %bb.2, AL
		bb.1:
		LIVE
		$lr = t2LoopEndDec $lr, %bb.2, FLAGS
		tB %bb.3, AL
		bb.2:
		LIVE
		tB %bb.1, AL
		bb.3:
		RETURN`},
	{name: "just_in_reach", body: "$r5 = SPACE 4090, undef $r5", want: want("hardware-loop applied")},
	{name: "out_of_reach", body: "$r5 = SPACE 4092, undef $r5", want: want("hardware-loop rejected end-in-range: 4096 bytes")},
	{name: "assembly_out_of_reach", body: `INLINEASM &"nop\0A\09.space 4080 @ pad\0Anop", 1`, want: want("hardware-loop rejected end-in-range: 4096 bytes")},
	{name: "while_out_of_reach", setup: whileStart, body: "$r5 = SPACE 4088, undef $r5", want: want("hardware-loop rejected while-in-range")},
	{name: "while_backwards", want: want("hardware-loop rejected while-forward"), blocks: `
		bb.0:
		LIVE
		tB %bb.2, AL
		bb.1:
		RETURN
		bb.2:
		LIVE
		$lr = t2WhileLoopStartLR $r3, %bb.1, FLAGS
		bb.3:
		LIVE
		$lr = t2LoopEndDec $lr, %bb.3, FLAGS
		tB %bb.1, AL`},
	{name: "exit_above_loop", want: want("drop-branch rejected branch-to-next"), blocks: `
		bb.0:
		LIVE
		PLAIN
		tB %bb.2, AL
		bb.1:
		RETURN
		bb.2:
		LIVE
		$lr = t2LoopEndDec $lr, %bb.2, FLAGS
		tB %bb.1, AL`},
}

const (
	spill  = "MVE_VSTRWU32 $q1, $sp, 0, ALL :: (store (s128) into %stack.0, align 8)"
	reload = "$q1 = MVE_VLDRWU32 $sp, 0, ALL :: (load (s128) from %stack.0, align 8)"
)

var scanCases = []sketch{
	{name: "masked_copy", want: want(predicated+": $r2, 4 at a time", "unmask-block applied", "expand-start applied: MVE_DLSTP_32", "expand-end applied: MVE_LETP")},
	{name: "switched_off", flag: "-arm-loloops-disable-tailpred", want: want("tail-predicate rejected not-disabled")},
	{name: "no_mask", body: "$r1, $q0 = MVE_VLDRWU32_post $r1, 16, ALL", want: want("tail-predicate rejected has-vctp: loop-vectorize")},
	{name: "selects", body: "MASK\nLOAD\n$q0 = MVE_VPSEL $q0, $q1, 0, $vpr, $noreg\nSTORE\nSTEP", want: want("tail-predicate rejected no-vpsel-vpnot: MVE_VPSEL")},
	{name: "two_counts", body: "MASK\nLOAD\n$vpr = MVE_VCTP32 $r5, ALL\nSTORE\nSTEP", want: want("tail-predicate rejected vctps-agree: counts $r5")},
	{name: "step_between_masks", body: "MASK\nLOAD\nSTEP\nMASK\nSTORE", want: want("tail-predicate rejected vctps-agree: t2SUBri on line")},
	{name: "mask_moved", body: "MASK\n$r5 = VMRS_P0 $vpr, AL\nLOAD\nSTORE\nSTEP", want: want("tail-predicate rejected vpr-read-as-mask: VMRS_P0")},
	{name: "reverses", body: "MASK\nLOAD\nearly-clobber $q1 = MVE_VREV64_32 $q0, ALL, undef $q1\nSTEP", want: want("tail-predicate rejected opcode-allowed: MVE_VREV64_32")},
	{name: "stores_all", body: "MASK\nLOAD\nMVE_VSTRWU32 $q0, $r0, 0, ALL\nSTEP", want: want("tail-predicate rejected store-masked")},
	{name: "spills", body: "MASK\n" + spill + "\n" + reload + "\nLOAD\nSTORE\nSTEP", want: want(predicated)},
	{name: "spill_escapes", body: "MASK\n" + spill + "\nLOAD\nSTORE\nSTEP", exit: reload, want: want("tail-predicate rejected spill-private: %stack.0")},
	{name: "two_blocks", body: "MASK\nLOAD\nbb.3:\nLIVE\nSTEP", want: want("tail-predicate rejected single-block: 2 blocks")},
	{name: "member_without_head", body: "MASK\n$r1, $q0 = MVE_VLDRWU32_post $r1, 16, THEN\nSTEP", undefined: true,
		want: want("tail-predicate unknown: no VPST or VPT")},
}

const (
	compare       = "$vpr = MVE_VCMPs32 $q0, $q1, 12, "
	maskedCompare = "MASK\nLOAD\nMVE_VPST 8, implicit $vpr\n" + compare + "THEN\n"
	store         = "$r0 = MVE_VSTRWU32_post $q0, $r0, 16, "
)

func vpt(mask int) string {
	return fmt.Sprintf("MVE_VPTv4s32 %d, $q1, $q2, 12, implicit-def $vpr\n", mask)
}

var vptCases = []sketch{
	{name: "else_store", body: "MASK\nMVE_VPST 12, implicit $vpr\n$r1, $q0 = MVE_VLDRWU32_post $r1, 16, THEN\n" + store + "ELSE\nSTEP",
		want: want("tail-predicate rejected member-under-vctp: else slot")},
	{name: "own_mask", body: "MASK\nLOAD\n" + vpt(8) + store + "THEN\nSTEP", want: want("tail-predicate rejected member-under-vctp: MVE_VPTv4s32 on line")},
	{name: "compares_loaded", body: "MASK\nLOAD\nMVE_VPTv4s32 8, $q0, $q2, 12, implicit-def $vpr\n" + store + "THEN\nSTEP", want: want(predicated)},
	{name: "lone_vctp", body: vpt(8) + "$vpr = MVE_VCTP32 $r2, THEN\nSTORE\nSTEP", want: want("tail-predicate rejected vpt-not-just-vctp")},
	{name: "else_vctp", body: vpt(12) + compare + "THEN\n$vpr = MVE_VCTP32 $r2, ELSE\nSTEP", want: want("tail-predicate rejected inner-vctp-then")},
	{name: "inner_vctp", body: vpt(4) + "$vpr = MVE_VCTP32 $r2, THEN\n" + store + "THEN\nSTEP", want: want("shrink-block applied: shorter mask")},
	{name: "inner_compare", body: "MASK\nMVE_VPST 4, implicit $vpr\n" + compare + "THEN\n" + store + "THEN\nSTEP", want: want("split-block applied: becomes a VPT")},
	{name: "compare_then_vpst", body: maskedCompare + "STORE\nSTORE\nSTEP", want: want("merge-vcmp applied", "merge-vcmp rejected mask-from-vcmp")},
	{name: "compare_input_changes", body: maskedCompare + "$q0 = MVE_VORR $q2, $q2, ALL, undef $q0\nSTORE\nSTORE\nSTEP",
		want: want("merge-vcmp rejected compare-inputs-unchanged: overwrites $q0", "merge-vcmp rejected no-mask-reader-between")},
}

const (
	sum    = "$r4 = MVE_VADDVu32acc $r4, $q0, ALL\n"
	seeded = "$q1 = MVE_VMOVimmi32 1, ALL, undef $q1\nSTART"
	maxAll = "$q1 = MVE_VMAXs32 $q1, $q0, ALL, undef $q1\n"
)

func reads(q string) string { return "liveins: " + q + "\nMVE_VSTRWU32 " + q + ", $sp, 0, ALL" }

var laneCases = []sketch{
	{name: "sums_zeros", body: "MASK\nLOAD\n" + sum + "STEP", want: want(predicated)},
	{name: "sums_ones", body: "MASK\nLOAD\n$q0 = MVE_VMVN $q0, ALL, undef $q0\n" + sum + "STEP", want: want("tail-predicate rejected lane-mixing-sees-zeros: reduces")},
	{name: "narrows", body: "MASK\nLOAD\n$q0 = MVE_VMOVNi32bh $q0, $q1, ALL\nSTORE\nSTEP", want: want("tail-predicate rejected lane-mixing-sees-zeros: keeps half")},
	{name: "mask_leaves", exit: "liveins: $vpr\n$r0 = VMRS_P0 $vpr, AL", want: want("tail-predicate rejected vpr-not-live-out")},
	{name: "maximum_of_argument", body: "MASK\nLOAD\n" + maxAll + "STEP", exit: reads("$q1"), want: want(predicated)},
	{name: "maximum_leaves", setup: seeded, body: "MASK\nLOAD\n" + maxAll + "STEP", exit: reads("$q1"), want: want("tail-predicate rejected live-out-lanes: MVE_VMAXs32 on line")},
	{name: "maximum_leaves_by_copy", setup: seeded, body: "MASK\nLOAD\n" + maxAll + "$q2 = MQPRCopy $q1\nSTEP", exit: reads("$q2"),
		want: want("tail-predicate rejected live-out-lanes: leaves the loop in $q2", "copy-to-vmovd rejected copy-reaches-exit", "copy-to-vorr applied")},
	{name: "masked_maximum", body: "MASK\nLOAD\n$q2 = MQPRCopy $q1\nMVE_VPST 8, implicit $vpr\n$q1 = MVE_VMAXs32 $q1, $q0, THEN, $q1\nSTEP", exit: reads("$q2"),
		want: want(predicated, "copy-to-vmovd applied")},
}

var countCases = []sketch{
	{name: "plain_start", setup: "ROUND\nPLAIN", want: want(predicated, "remove-count-setup rejected start-has-count")},
	{name: "step_first", setup: "ROUND\nPLAIN", body: "STEP\nMASK\nLOAD\nSTORE", want: want("tail-predicate rejected count-not-redefined")},
	{name: "step_first_tp", body: "STEP\nMASK\nLOAD\nSTORE", want: want(predicated, "remove-count-setup rejected count-not-redefined")},
	{name: "count_late", setup: "ROUND\nPLAIN\n$r2 = t2ADDri $r2, 1, AL, $noreg", want: want("tail-predicate rejected count-ready-at-start: t2ADDri")},
	{name: "count_copied_late", setup: "PLAIN\n$r2 = tMOVr $r5, AL", want: want(predicated + ": elements in $r5")},
	{name: "count_changes_on_the_way", setup: "ROUND\nPLAIN\nbb.3:\nLIVE\nSTEP\ntB %bb.1, AL", want: want("tail-predicate rejected count-reaches-loop")},
	{name: "vector_after_start", setup: "PLAIN\n$q1 = MVE_VMOVimmi32 1, ALL, undef $q1", want: want("tail-predicate rejected no-vector-after-start")},
	{name: "widens", body: "$vpr = MVE_VCTP16 $r2, ALL\nLOAD\n$q0 = MVE_VMOVLs16bh $q0, ALL, undef $q0\nSTORE\n$r2 = t2SUBri $r2, 8, AL, $noreg",
		want: want("tail-predicate rejected widening-fits: 32-bit lanes")},
	{name: "steps_by_five", body: "MASK\nLOAD\nSTORE\n$r2 = t2SUBri $r2, 5, AL, $noreg", want: want("tail-predicate rejected count-step: by 5")},
	{name: "halves", body: "MASK\nLOAD\nSTORE\n$r2 = t2LSRri $r2, 1, AL, $noreg", want: want("tail-predicate rejected count-step: neither a copy")},
	{name: "never_steps", body: "MASK\nLOAD\nSTORE", want: want(predicated, "remove-count-step rejected has-unique-def")},
}

// sharedIT puts an instruction that ends in "0, $cpsr" into an IT block with another, which stays.
func sharedIT(conditional string) string {
	return compareWithZero + "t2IT 0, 4, implicit-def $itstate\n" +
		conditional + ", $noreg, implicit $itstate\n$r1 = t2ADDri $r1, 1, 0, $cpsr, $noreg, implicit killed $itstate\n"
}

const ownCount = "ROUND\n$r5 = tMOVr $r2, AL\n"

var removalCases = []sketch{
	{name: "all_counting_goes", setup: ownCount + "$r2 = tMOVr $r5, AL\n$lr = t2DoLoopStartTP $r3, $r5",
		want: want("remove-count-step applied", "remove-count-setup applied", "remove-iteration-count applied: t2LSRri")},
	{name: "arguments", setup: "START", want: want("remove-count-setup rejected has-unique-def", "remove-iteration-count rejected has-unique-def")},
	{name: "counts_stored", setup: "ROUND\nt2STRi12 $r3, $r0, 0, AL\nSTEP\nSTART", exit: "liveins: $r0, $r2\nt2STRi12 $r2, $r0, 0, AL",
		want: want("remove-count-step rejected users-removable", "remove-count-setup rejected users-removable", "remove-iteration-count rejected users-removable: t2STRi12")},
	{name: "step_in_it", body: "MASK\nLOAD\nSTORE\n" + sharedIT("$r2 = t2SUBri $r2, 4, 0, $cpsr"), want: want("remove-count-step rejected it-blocks-whole")},
	{name: "setup_in_it", setup: ownCount + sharedIT("$r2 = t2ADDri $r5, 0, 0, $cpsr") + "$lr = t2DoLoopStartTP $r3, $r5",
		want: want("remove-count-setup rejected it-blocks-whole")},
	{name: "iterations_in_it", setup: sharedIT("$r3 = t2ADDri $r3, 1, 0, $cpsr") + "START", want: want("remove-iteration-count rejected it-blocks-whole")},
}

const compareWithZero = "t2CMPri $r4, 0, AL, implicit-def $cpsr\n"

var revertCases = []sketch{
	{name: "flags_free", setup: whileStart, body: "CALL", end: splitEnd,
		want: want("revert-start applied: branch to %bb.2", "dec-sets-flags applied", "revert-dec applied", "revert-end applied: becomes a branch")},
	{name: "flags_read", body: "CALL\n" + compareWithZero, end: "$lr = t2LoopDec $lr, 1\n$r5 = t2CSEL $r4, $r4, 0, implicit $cpsr\nt2LoopEnd $lr, %bb.1, FLAGS",
		want: want("dec-sets-flags rejected flags-not-read: t2CSEL", "revert-end applied: a compare")},
	{name: "flags_written", body: "CALL", end: "$lr = t2LoopDec $lr, 1\n" + compareWithZero + "t2LoopEnd $lr, %bb.1, FLAGS",
		want: want("dec-sets-flags rejected flags-not-written: t2CMPri")},
	{name: "far_revert", body: "CALL\n$r5 = SPACE 300, undef $r5", want: want("revert-end applied: subtraction of 1")},
}
