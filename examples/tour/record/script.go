package main

// A part is some moves, and the caption that is read once they are made.
type part struct {
	moves   []string
	caption string
}

func moves(commands ...string) []string { return commands }

var script = []part{
	{nil, "A tour of the keys. Space pauses, < and > go move by move, and any other key takes over."},
	{moves("function brighten_dark"), "enter opens a function. Here a RISC-V vmerge was folded into the add."},
	{moves("next"), "n steps on, p back. This merge stays: the numbers mark the lines at fault."},
	{moves("into"), "s goes into the guards, and o comes back out."},
	{moves("out", "waive"), "x asks: what if it held? The fold happens, and running it shows the harm."},
	{moves("real", "lanes", "set %n=3"), "X ends a what-if. l gives the lanes the screen, and e edits an input."},
	{moves("lanes", "unset", "refusal"), "r finds the next refusal: an ARM loop that is not tail-predicated, and why."},
	{moves("function sink"), "On C, foldstep watches your clang. This x86 pass turns a cmov into a branch."},
	{moves("why heap.c:7"), "w on a line of the source follows it through every pass."},
	{moves("back", "skip"), "S has LLVM leave this pass out, and shows how the assembly differs."},
	{moves("real", "break x86-isel", "rev continue"), "b sets a breakpoint. c continues to it, and C goes back to it."},
	{moves("change"), "] goes to the next change: one of LLVM's own DAG combines."},
	{nil, "Your turn: ? lists every key, and foldstep FILE opens your own code."},
}
