package debugger

import (
	"sync"

	"foldstep/engine/explain"
)

// Table lists every command. A group's rows may be declared beside the code that runs them.
func Table() []Group {
	tableOnce.Do(func() {
		table = []Group{
			{"Stepping", steppingCommands()},
			{"Asking", askingCommands()},
			{"Why, by experiment", causeCommands()},
			{"Inside LLVM", insideCommands()},
			{"Breakpoints", breakpointCommands()},
			{"What if", whatIfCommands()},
			{"Lanes", laneCommands()},
			{"Notes", noteCommands()},
			{"Replay", replayCommands()},
			{"Panes", paneCommands()},
			{"The interface", generalCommands()},
		}
	})
	return table
}

var (
	table     []Group
	tableOnce sync.Once

	needsFunction = need(func(d *Debugger) bool { return d.view != nil }, "open a function first, with enter")
	needsWhatIf   = need(func(d *Debugger) bool { return len(d.forks) > 0 }, "this is the real trace")
	needsLanes    = need((*Debugger).canShowLanes, "without the compiler, lanes are drawn for a decision of the model, or with i for any instruction")
	needsReplay   = need(func(d *Debugger) bool { return d.player != nil }, "no session is being replayed")
	needsSlowWork = need(func(d *Debugger) bool { return d.work.awaited != nil }, "there is nothing to cancel")
)

func keys(names ...string) []string { return names }

// orOpen makes a stepping key start on the selected function, if its steps are not shown yet.
func orOpen(run func(*Debugger, call) error) func(*Debugger, call) error {
	return func(d *Debugger, c call) error {
		switch {
		case d.view == nil:
			return d.run("function " + d.selectedName())
		case d.answering:
			return d.run(explain.GoTo(d.view.opening))
		}
		return run(d, c)
	}
}

func steppingCommands() []*Command {
	return []*Command{
		{Name: "next", Aliases: keys("n"), Arguments: "[COUNT]", Keys: keys("n"), BackKeys: keys("p"), brief: "step", run: orOpen(stepNext),
			Help: "Go to the next step, guard or reason, no deeper than you have stepped in."},
		{Name: "into", Aliases: keys("s", "step"), Keys: keys("s"), run: orOpen(stepInto),
			Help: "Go into a pass, a loop, a decision's guards or a guard's reasons."},
		{Name: "out", Aliases: keys("o"), Keys: keys("o"), needs: needsFunction, run: stepOut,
			Help: "Go back out."},
		{Name: "change", Keys: keys("]"), BackKeys: keys("["), run: nextChange,
			Help: "Go to the next change, in this function or another."},
		{Name: "refusal", Keys: keys("r"), BackKeys: keys("R"), run: nextRefusal,
			Help: "Go to the next refusal that is not routine, in this function or another."},
		{Name: "goto", Arguments: "STEP [FUNCTION]", run: goToStep,
			Help: "Go to a step by its number. The number alone does too."},
		{Name: "guard", Arguments: "GUARD", needs: needsFunction, names: (*Debugger).guardIDs, run: goToGuard,
			Help: "Go to one of this step's guards."},
		{Name: "function", Aliases: keys("f"), Arguments: "[NAME]", names: functionNames, run: openFunction,
			Help: "Step through a function, from its most telling step."},
		{Name: "loop", Arguments: "LINE [FUNCTION [BLOCK]]", run: goToLoop,
			Help: "Go to the answer on the loop that starts on a line. BLOCK, the name of its header, picks one of several copies."},
		{Name: "answer", Aliases: keys("a"), Arguments: "[NAME]", Keys: keys("a"), names: functionNames, run: showAnswer,
			Help: "Show what happened to a compiled function, with its source and its assembly."},
		{Name: "neighbour", Keys: keys("}"), BackKeys: keys("{"), run: nextFunction,
			Help: "Go to the next function."},
		{Name: "select", Aliases: keys("functions"), Arguments: "[NAME]", Keys: keys("F"), names: functionNames, run: selectFunction,
			Help: "Show the list of functions."},
	}
}

func askingCommands() []*Command {
	return []*Command{
		{Name: "why", Aliases: keys("w"), Arguments: "[LINE|VALUE]", Keys: keys("w"), brief: "why here", needs: needsFunction, names: valueNames, run: whyHere,
			Help: "Show what was decided about the line under the cursor, or why no rule looked at it. In the source: its history."},
		{Name: "rule", Arguments: "[RULE]", Keys: keys("d"), names: ruleIDs, run: describeRule,
			Help: "Describe this step's rule and its guards."},
		{Name: "find", Arguments: "TEXT", Keys: keys("/"), Asks: true, reversible: true, run: findText,
			Help: "Find a function in the list, a line of the code, the source or a page, or else a step. The search wraps."},
		{Name: "again", Keys: keys(";"), BackKeys: keys(","), run: findText,
			Help: "Find the same again."},
		{Name: "filter", Arguments: "[CONDITION]", Keys: keys("f"), Asks: true, needs: needsFunction, run: setFilter,
			Help: "Show only the steps that meet a condition; with none, all again."},
		{Name: "routine", Keys: keys("."), needs: needsFunction, run: toggleRoutine,
			Help: "Show or hide the steps that only mean \"nothing to do here\"."},
		{Name: "instructions", Keys: keys("i"), needs: needsFunction, run: stepByInstruction,
			Help: "Step through the function's instructions instead of its decisions, or go back."},
	}
}

func breakpointCommands() []*Command {
	return []*Command{
		{Name: "break", Aliases: keys("b"), Arguments: "[CONDITION]", Keys: keys("b"), Asks: true, run: setBreakpoint,
			Help: "Set a breakpoint; with no condition, on this step's rule, guard or pass."},
		{Name: "watch", Arguments: "[VALUE]", Keys: keys("W"), names: valueNames, run: watchValue,
			Help: "Show a value's definition at every step, and break where it changes."},
		{Name: "continue", Aliases: keys("c"), Keys: keys("c"), BackKeys: keys("C"), run: continueToBreakpoint,
			Help: "Go on to a breakpoint, in this function or a later one."},
		{Name: "breakpoints", Keys: keys("B"), run: listBreakpoints,
			Help: "List the breakpoints."},
		{Name: "clear", Arguments: "[NUMBER]", run: clearBreakpoint,
			Help: "Clear a breakpoint, or all."},
	}
}

func whatIfCommands() []*Command {
	return []*Command{
		{Name: "waive", Aliases: keys("x"), Arguments: "[GUARD]", Keys: keys("x"), brief: "what if", needs: needsFunction, names: (*Debugger).guardIDs, run: waiveGuard,
			Help: "Treat the failing guard as holding at this one step, and follow what comes of it."},
		{Name: "without", Arguments: "[NAME]", needs: needsFunction, names: switchNames, run: switchOff,
			Help: "Switch off a rule or a named upstream change."},
		{Name: "with", Arguments: "[NAME]", needs: needsFunction, names: switchNames, run: switchOn,
			Help: "Switch one on."},
		{Name: "skip", Arguments: "[PASS]", Keys: keys("S"), needs: needsFunction, names: passNames, run: skipInLLVM,
			Help: "Have the real LLVM leave out this combine or pass, and show how the assembly differs."},
		{Name: "suggest", Keys: keys("T"), brief: "remedies", useful: hasRemedies, run: suggestRemedies,
			Help: "Try the flags and pragmas that may lift the function's obstacles, and list those that do."},
		{Name: "try", Arguments: "FLAGS|LINE PRAGMA", needs: needsFunction, run: tryChange,
			Help: "Compile again with more flags, or a pragma above a line, and show how the assembly differs. Semicolons join several."},
		{Name: "undo", Keys: keys("u"), needs: needsWhatIf, run: undoWhatIf,
			Help: "Take back the last what-if."},
		{Name: "real", Keys: keys("X"), brief: "real trace", needs: needsWhatIf, run: leaveWhatIfs,
			Help: "Go back to the real trace."},
	}
}

func laneCommands() []*Command {
	return []*Command{
		{Name: "lanes", Aliases: keys("l"), Keys: keys("l"), needs: needsLanes, run: showLanes(false),
			Help: "Give the lanes the screen, or take it back."},
		{Name: "registers", Keys: keys("L"), needs: needsLanes, run: showLanes(true),
			Help: "The same for every register, and memory."},
		{Name: "set", Arguments: "NAME=VALUE", Keys: keys("e"), Asks: true, brief: "edit", needs: needsLanes, names: inputs, run: setInput,
			Help: "Edit an input, at every step that has it. Tab offers each with its value."},
		{Name: "unset", Arguments: "[NAME]", Keys: keys("E"), run: unsetInput,
			Help: "Take back an edit, or all."},
		{Name: "as", Arguments: "[TYPE]", Keys: keys("v"), brief: "format", run: readAs,
			Help: "Read the lanes in the next format, or as a type such as i32, u8, x64 or f16."},
		{Name: "width", Keys: keys("V"), run: nextWidth,
			Help: "Read them at the next element width."},
		{Name: "iteration", Arguments: "[NUMBER]", Keys: keys(")"), BackKeys: keys("("), needs: needsLanes, run: goToIteration,
			Help: "Show a loop's next iteration, or a given one."},
		{Name: "vlen", Arguments: "[BITS]", run: setVLEN,
			Help: "Run RISC-V code at another VLEN."},
		{Name: "check", Keys: keys("!"), needs: needsFunction, run: checkThoroughly,
			Help: "Run each rewrite of the function on as many inputs as foldstep check does. A quicker check runs unasked."},
	}
}

func noteCommands() []*Command {
	return []*Command{
		{Name: "mark", Aliases: keys("note"), Arguments: "[NOTE]", Keys: keys("m"), Asks: true, needs: needsFunction, run: setBookmark,
			Help: "Bookmark this step, with a note."},
		{Name: "unmark", Keys: keys("M"), needs: needsFunction, run: clearBookmark,
			Help: "Remove this step's bookmark."},
		{Name: "marks", Aliases: keys("bookmarks"), Arguments: "[NUMBER]", Keys: keys("'"), run: listBookmarks,
			Help: "List the bookmarks, or go to one."},
		{Name: "say", Arguments: "[TEXT]", run: setCaption,
			Help: "Show a caption, for whoever replays the session; with no text, remove it."},
		{Name: "copy", Keys: keys("y"), immediate: true, run: copyText,
			Help: "Copy the explanation to the clipboard, through the terminal (OSC 52)."},
	}
}

func replayCommands() []*Command {
	return []*Command{
		{Name: "play", Aliases: keys("pause"), Keys: keys("space"), immediate: true, needs: needsReplay, run: playOrPause,
			Help: "Play or pause. Any move of your own takes over; this goes back to the session."},
		{Name: "move", Keys: keys(">"), BackKeys: keys("<"), immediate: true, needs: needsReplay, run: nextMove,
			Help: "Pause, and go to the session's next move."},
		{Name: "seek", Arguments: "MOVE", immediate: true, needs: needsReplay, run: seekToMove,
			Help: "Go to a move by its number, as a click on the timeline does."},
		{Name: "speed", Arguments: "[FACTOR]", Keys: keys("+"), BackKeys: keys("-"), immediate: true, needs: needsReplay, run: setSpeed,
			Help: "Play twice as fast, or at a given speed."},
	}
}

func paneCommands() []*Command {
	return []*Command{
		{Name: "open", Keys: keys("enter"), run: openSelection,
			Help: "Open what is selected."},
		{Name: "cancel", Keys: keys("esc"), Overrides: true, immediate: true, needs: needsSlowWork, run: cancelWork,
			Help: "Stop slow work."},
		{Name: "back", Keys: keys("esc", "backspace"), run: goBack,
			Help: "Close a page, leave a pane, or go back to the answer or the list of functions."},
		{Name: "focus", Arguments: "[PANE]", Keys: keys("tab"), BackKeys: keys("shift+tab"), brief: "pane", names: paneNames, run: setFocus,
			Help: "Give the next pane the focus."},
		{Name: "zoom", Keys: keys("z"), run: toggleZoom,
			Help: "Give the focused pane the whole screen, or take it back."},
		{Name: "down", Arguments: "[COUNT]", Keys: keys("j", "down", "pgdown"), run: moveBy(forwards, 1),
			Help: "Move down in the focused pane."},
		{Name: "up", Arguments: "[COUNT]", Keys: keys("k", "up", "pgup"), run: moveBy(backwards, 1),
			Help: "Move up."},
		{Name: "top", Keys: keys("g", "home"), run: moveBy(backwards, far),
			Help: "Move to the top."},
		{Name: "bottom", Keys: keys("G", "end"), run: moveBy(forwards, far),
			Help: "Move to the bottom."},
		{Name: "right", Keys: keys("right"), needs: needsFunction, run: pan(forwards),
			Help: "Scroll long lines of code to the right."},
		{Name: "left", Keys: keys("left"), needs: needsFunction, run: pan(backwards),
			Help: "Scroll them back."},
		{Name: "line", Arguments: "LINE|VALUE", needs: needsFunction, names: valueNames, run: goToLine,
			Help: "Put the code's cursor on a line of the file, or on a value's definition."},
		{Name: "row", Arguments: "[NUMBER]", needs: needsFunction, run: goToRow,
			Help: "Put it on a row of the code, counted from the top, as a click does."},
	}
}

func generalCommands() []*Command {
	return []*Command{
		{Name: "theme", Arguments: "[NAME|FILE]", Keys: keys("t"), immediate: true, names: func(d *Debugger) []string { return d.options.Themes }, run: requestTheme,
			Help: "Switch to the next theme, or to a given one."},
		{Name: "ascii", immediate: true, run: requestASCII,
			Help: "Draw with ASCII only, or stop doing so."},
		{Name: "help", Keys: keys("?"), run: showHelp,
			Help: "Show the keys and commands."},
		{Name: "quit", Aliases: keys("q", "exit"), Keys: keys("q", "ctrl+c"), immediate: true, run: requestQuit,
			Help: "Quit."},
	}
}
