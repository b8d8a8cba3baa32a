package cause

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/ir"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// A body is the function at one entry, from which the edits that might help are read off.
type body struct {
	*ir.Function
	entry source.Entry
	// fromC is set if the user wrote C or C++, and so knows lines and not the names of values.
	fromC     bool
	file      string
	distances map[*ir.Instr]int
}

// farAway is the distance of an instruction that no chain of values joins to those asked about.
const farAway = 12

// newBody measures how far each instruction is from those of the given source lines. With no lines, all are near.
func newBody(f *ir.Function, entry source.Entry, fromC bool, file string, lines []trace.Origin) *body {
	b := &body{Function: f, entry: entry, fromC: fromC, file: file, distances: map[*ir.Instr]int{}}
	var queue []*ir.Instr
	asked := func(in *ir.Instr) bool {
		return slices.ContainsFunc(lines, func(line trace.Origin) bool { return line.Short() == in.Origin.Short() })
	}
	anywhere := !slices.ContainsFunc(slices.Collect(f.Instrs()), asked)
	for in := range f.Instrs() {
		if anywhere || asked(in) {
			b.distances[in] = 0
			queue = append(queue, in)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, next := range slices.Concat(operandsOf(queue[0]), usersOf(&queue[0].Local)) {
			if _, reached := b.distances[next]; !reached {
				b.distances[next] = b.distances[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	return b
}

func (b *body) distance(in *ir.Instr) int {
	if d, reached := b.distances[in]; reached {
		return min(d, farAway)
	}
	return farAway
}

func operandsOf(in *ir.Instr) (operands []*ir.Instr) {
	for _, use := range in.Operands {
		if definition, ok := use.Value.(*ir.Instr); ok {
			operands = append(operands, definition)
		}
	}
	return operands
}

// usersOf lists the instructions that read a value, each once and in the order of the text.
func usersOf(v *ir.Local) (users []*ir.Instr) {
	for use := range v.Uses() {
		users = append(users, use.User)
	}
	slices.SortFunc(users, func(a, b *ir.Instr) int { return int(a.Key - b.Key) })
	return slices.Compact(users)
}

// editOf starts a change to an instruction.
func (b *body) editOf(in *ir.Instr, obstacle Obstacle) *change {
	subject := in.Name
	if subject == "" {
		subject = fmt.Sprintf("%s #%d", in.Op, b.ordinal(in))
	}
	return &change{Change: Change{Obstacle: obstacle, Subject: subject}, entry: b.entry, distance: b.distance(in), rank: inTheWay}
}

// ordinal counts, from 1, which of the function's instructions of its opcode this is.
func (b *body) ordinal(in *ir.Instr) int {
	n := 1
	for other := range b.Instrs() {
		if other.Op == in.Op && other.Key < in.Key {
			n++
		}
	}
	return n
}

// name is how a sentence calls a value: "%prod" in IR, and "the fmul on line 7" in C.
func (b *body) name(v ir.Value) string {
	in, isInstr := v.(*ir.Instr)
	switch {
	case !isInstr && b.fromC:
		return "the parameter " + parameterName(v)
	case !isInstr, in.Name != "" && !b.fromC:
		return v.String()
	}
	what := string(in.Op)
	switch {
	case in.Intrinsic() != "":
		what = in.Intrinsic()
	case in.CalleeName() != "":
		what = "call of " + in.CalleeName()
	case in.Op == ir.ICmp, in.Op == ir.FCmp:
		what = "compare (" + in.Predicate + ")"
	case in.Op == ir.Br:
		what = "branch"
	case in.Op == ir.Ret:
		what = "return"
	case in.Op == ir.GetElementPtr:
		what = "address"
	}
	return "the " + what + b.place(in.Origin)
}

// parameterName is the name that C has for a parameter.
func parameterName(v ir.Value) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(v.String(), "%"), ".")
	return name
}

func (b *body) place(origin trace.Origin) string {
	switch own := (trace.Origin{File: b.file, Line: origin.Line}); {
	case origin.Line == 0:
		return ""
	case origin.Short() == own.Short():
		return fmt.Sprintf(" on line %d", origin.Line)
	}
	return " at " + origin.Short()
}

// obstacles lists the edits that take something out of the way, and leave every computation in place.
// Those in together can all be made at once. The rest exclude each other, or one of those.
func (b *body) obstacles() (together, apart []*change) {
	for in := range b.Instrs() {
		together = append(together, b.plainAccess(in)...)
		if b.entry == source.Optimiser {
			continue // values still live in memory there, so their uses and blocks mean nothing yet
		}
		sideUses, otherUses := b.fewerUses(in, &in.Local)
		together = slices.Concat(together, sideUses, b.withoutFreeze(in), b.aligned(in), b.outOfTheWay(in))
		apart = slices.Concat(apart, otherUses, b.sunk(in))
	}
	for _, arg := range b.Args {
		together = append(together, b.restricted(arg)...)
		if b.entry == source.BackEnd {
			_, otherUses := b.fewerUses(arg, &arg.Local)
			apart = append(apart, otherUses...)
		}
	}
	if b.entry == source.BackEnd {
		for _, block := range b.Blocks {
			together = append(together, b.hoisted(block)...)
		}
	}
	return together, apart
}
