package main

// A part is some moves, and the caption that is read once they are made.
type part struct {
	moves   []string
	caption string
}

func moves(commands ...string) []string { return commands }

// A demo is a session on a C file and some built-in examples.
type demo struct {
	name, file string
	examples   []string
	script     []part
}

var demos = []demo{
	{"tour", "heap.c", []string{"rvv-merge", "arm-live-out"}, tour},
	{"why-not", "packet.c", nil, whyNot},
}

var whyNot = []part{
	{nil, "Line 6 wants one byte of memory. Why is that a shift, and not a load of the byte?"},
	{moves("want movzbl"), ":want compiles again with small changes, until the instruction comes."},
	{moves("cause 1"), "enter puts that compilation beside the real one."},
	{moves("real", "inside x86-isel 6"), "s on a line steps into LLVM itself: the question that stopped the fold."},
	{moves("force"), "x gives LLVM the other answer, and shows the code that results."},
	{nil, "foldstep FILE.c -- YOUR FLAGS does all this with your own compiler."},
}

var tour = []part{
	{nil, "A tour of the keys. Space pauses, < and > go move by move, and any other key takes over."},
	{moves("function brighten_dark"), "enter opens a function. Here a RISC-V vmerge was folded into the add."},
	{moves("next"), "n steps on, p back. This merge stays: the numbers mark the lines at fault."},
	{moves("into"), "s goes into the guards, and o comes back out."},
	{moves("out", "waive"), "x asks: what if it held? The fold happens, and running it shows the harm."},
	{moves("real", "lanes", "set %n=3"), "X ends a what-if. l gives the lanes the screen, and e edits an input."},
	{moves("lanes", "unset", "refusal"), "r finds the next refusal: an ARM loop that is not tail-predicated, and why."},
	{moves("answer sink"), "On C, foldstep watches your clang, and opens on what it did to your code."},
	{moves("want cmov*"), ":want asks why an instruction is missing, and finds out by experiment."},
	{moves("function sink", "find x86-cmov-conversion"), "/ finds a step. This x86 pass turns the cmov into a branch."},
	{moves("why heap.c:7"), "w on a line of the source follows it through every pass."},
	{moves("back", "skip"), "S has LLVM leave this pass out, and shows how the assembly differs."},
	{moves("real", "break x86-isel", "rev continue"), "b sets a breakpoint. c continues to it, and C goes back to it."},
	{moves("change"), "] goes to the next change: one of LLVM's own DAG combines, by its name."},
	{moves("calls"), "s steps into LLVM there: each call, with its arguments and its answer."},
	{nil, "Your turn: ? lists every key, and foldstep FILE opens your own code."},
}
