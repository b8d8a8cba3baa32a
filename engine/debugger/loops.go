package debugger

import (
	"fmt"
	"strconv"
	"strings"

	"foldstep/engine/loops"
	"foldstep/engine/words"
)

// OpenLoop is the command line that goes to a loop's answer.
func OpenLoop(l *loops.Loop) string {
	header := ""
	if len(l.Blocks) > 0 {
		header = l.Blocks[0]
	}
	return words.Join(" ", "loop", strconv.Itoa(l.Line), l.Function, header)
}

func goToLoop(d *Debugger, c call) error {
	number, rest := firstWord(c.argument)
	name, block := firstWord(rest)
	line, err := strconv.Atoi(number)
	if err != nil {
		return c.usage()
	}
	function, err := d.findFunction(name)
	if err != nil {
		return err
	}
	return d.withView(function, d.options.Variant, func(v *view) error {
		step, found := v.LoopAnswer(line, strings.TrimPrefix(block, "%"))
		if !found {
			d.show(v, v.opening)
			return fmt.Errorf("no loop of %s is known to start on line %d", d.list.title(function), line)
		}
		d.show(v, step)
		return nil
	})
}
