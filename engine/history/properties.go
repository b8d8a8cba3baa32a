package history

import (
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
)

// properties compares the operations that the line has both before and after the step:
// their types, predicates, flags, alignments and constants.
func (d *description) properties() {
	var olds, news []*trace.Line
	unchanged := map[string]int{}
	rows := keep(d.untold(), func(row trace.Row) bool { return !isPlumbing(row.Line) })
	// Two instructions that are alike may have been taken for each other, so those without a difference go first.
	for _, row := range rows {
		if row.Change == trace.Removed {
			unchanged[d.summary(row.Line)]++
		} else {
			unchanged[d.summary(row.Line)]--
		}
	}
	for _, row := range rows {
		switch surplus := unchanged[d.summary(row.Line)]; {
		case row.Change == trace.Removed && surplus > 0:
			olds = append(olds, row.Line)
		case row.Change == trace.Added && surplus < 0:
			news = append(news, row.Line)
		}
	}
	for _, next := range news {
		alike := keep(olds, func(old *trace.Line) bool { return operation(old) == operation(next) })
		if i := slices.IndexFunc(alike, func(old *trace.Line) bool { return old.Key == next.Key }); i >= 0 {
			d.compare(alike[i], next)
		} else if len(alike) == 1 {
			d.compare(alike[0], next)
		}
	}
}

// summary is equal for two instructions in which compare finds no difference.
func (d *description) summary(line *trace.Line) string {
	in := d.read(line)
	fixed := []string{in.Op, in.Type, in.Predicate, in.Access().Type, strconv.Itoa(in.Access().Align)}
	return strings.Join(slices.Concat(fixed, in.Flags, in.Texts(dump.Constant)), " ")
}

func (d *description) compare(old, next *trace.Line) {
	was, is := d.read(old), d.read(next)
	if d.compareTypes(old, next) {
		return // all else follows from that
	}
	d.property(PredicateChanged, next, was.Predicate, is.Predicate)
	d.property(FlagsGained, next, "", flagsOnlyIn(is, was))
	d.property(FlagsLost, next, flagsOnlyIn(was, is), "")
	if from, to := was.Access().Align, is.Access().Align; from > 0 && to > 0 {
		d.property(Realigned, next, strconv.Itoa(from), strconv.Itoa(to))
	}
	// The offset of a stack slot becomes a constant when the frame is laid out, and on ARM "always" is one too.
	from, to := was.Texts(dump.Constant), is.Texts(dump.Constant)
	if slices.Equal(was.Texts(dump.Symbol), is.Texts(dump.Symbol)) && (was.Predicate == "") == (is.Predicate == "") && (len(from) == len(to) || is.Op != "getelementptr") {
		d.property(ConstantsChanged, next, strings.Join(without(from, to), ", "), strings.Join(without(to, from), ", "))
	}
}

// compareTypes reports whether an operation has changed its type.
func (d *description) compareTypes(old, next *trace.Line) bool {
	from, to := workingType(d.read(old)), workingType(d.read(next))
	if from == to || from == "" || to == "" || next.Opcode == "br" { // whose first operand is a label or a condition
		return false
	}
	kind := Retyped
	if dump.IsVector(from) == dump.IsVector(to) && dump.Bits(from) > 0 && dump.Bits(to) > 0 {
		switch {
		case dump.Bits(to) < dump.Bits(from):
			kind = Narrowed
		case dump.Bits(to) > dump.Bits(from):
			kind = Widened
		}
	}
	if !d.showsFolds() || !isCast(next) && !strings.Contains(next.Opcode, "setcc") { // an expression has the type of a cast
		d.property(kind, next, from, to)
	}
	return true
}

// workingType is the type that an operation computes in, or that it loads.
func workingType(in *dump.Instruction) string {
	if in.Op == "load" || in.Op == "store" {
		return in.Access().Type
	}
	return in.Type
}

func isCast(line *trace.Line) bool {
	op := line.Opcode
	return strings.HasSuffix(op, "ext") || strings.Contains(op, "_extend") || strings.Contains(op, "trunc") || op == "bitcast"
}

// property notes a difference, together with the other instructions that have the same one.
func (d *description) property(kind Kind, line *trace.Line, from, to string) {
	if from == to {
		return
	}
	for i := range d.changes {
		if c := &d.changes[i]; c.Kind == kind && c.From == from && c.To == to {
			c.After = appendNew(c.After, line)
			return
		}
	}
	d.changes = append(d.changes, Change{Kind: kind, After: []*trace.Line{line}, From: from, To: to})
}

// idleFlags say nothing about what an instruction computes.
var idleFlags = []string{"frame-setup", "frame-destroy", "nofpexcept", "noconvergent", "nomerge", dump.Calls}

func flagsOnlyIn(in, other *dump.Instruction) string {
	flags := without(without(in.Flags, other.Flags), idleFlags)
	if in.Callee == "" {
		flags = without(flags, []string{"tail"}) // of an intrinsic
	}
	return strings.Join(flags, " ")
}

func without[T comparable](items, others []T) []T {
	return keep(items, func(item T) bool { return !slices.Contains(others, item) })
}

// differOnlyInAttributes holds for two versions of an operation that differ at most in flags and alignment.
func (d *description) differOnlyInAttributes(old, next *trace.Line) bool {
	was, is := d.read(old), d.read(next)
	return d.sameOperands(old, next) && was.Op == is.Op && was.Type == is.Type && workingType(was) == workingType(is) &&
		was.Predicate == is.Predicate && was.Detail == is.Detail && was.Access().Conversion == is.Access().Conversion &&
		(!slices.Equal(was.Flags, is.Flags) || was.Access().Align != is.Access().Align)
}

func (d *description) sameOperands(old, next *trace.Line) bool {
	return slices.EqualFunc(d.read(old).Operands, d.read(next).Operands, func(a, b dump.Operand) bool {
		return dump.SameButForNumbers(d.form, a.Text, b.Text)
	})
}
