package debugger

import (
	"fmt"
	"strconv"
	"strings"
)

func stepNext(d *Debugger, c call) error {
	times, err := c.number(1)
	if err != nil {
		return err
	}
	p := d.along(c.direction, times, func(step int) bool { return d.view.depth(step) < d.level })
	if p == d.position {
		return d.noFurther(c.direction)
	}
	d.moveTo(p)
	return nil
}

func stepInto(d *Debugger, _ call) error {
	p, err := d.inner()
	if err != nil {
		return err
	}
	d.moveTo(p)
	return nil
}

func stepOut(d *Debugger, _ call) error {
	p, ok := d.outer()
	switch {
	case !ok && hasAnswer(d) && !d.answering:
		return d.run("answer")
	case !ok:
		return d.run("functions")
	}
	d.moveTo(p)
	return nil
}

func goToStep(d *Debugger, c call) error {
	number, name, _ := strings.Cut(c.argument, " ")
	step, err := strconv.Atoi(number)
	if err != nil {
		return c.usage()
	}
	arrive := func(v *view) error {
		if step < 0 || step >= len(v.Trace.Steps) {
			return fmt.Errorf("the steps go from 0 to %d", len(v.Trace.Steps)-1)
		}
		d.show(v, step)
		return nil
	}
	if name == "" && d.view != nil {
		return arrive(d.view)
	}
	function, err := d.findFunction(name)
	if err != nil {
		return err
	}
	return d.withView(function, d.options.Variant, arrive)
}

func goToGuard(d *Debugger, c call) error {
	guard, err := d.findGuard(c.argument)
	if err != nil {
		return err
	}
	d.moveTo(position{step: d.step, guard: guard, reason: none, level: d.level})
	return nil
}
