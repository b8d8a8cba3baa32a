package loops

import (
	"cmp"
	"slices"
	"strings"
)

// Cost is what one iteration of a loop holds in the final code, without its inner loops.
type Cost struct {
	// Elements is how many iterations of the source it does; with scalable vectors, on the smallest hardware.
	// For a loop that is written with vectors it is their lanes.
	Elements     int `json:"elements"`
	Instructions int `json:"instructions"`
	// Branches is set if the body has several paths. The counts are then of all of them together.
	Branches bool `json:"branches,omitzero"`

	Spills   int `json:"spills,omitzero"`
	Reloads  int `json:"reloads,omitzero"`
	Gathers  int `json:"gathers,omitzero"`
	Scatters int `json:"scatters,omitzero"`
	// LaneByLane lists the scalar instructions that a vector loop repeats for each lane, and LaneMoves counts the moves that serve them.
	LaneByLane []Count `json:"laneByLane,omitzero"`
	LaneMoves  int     `json:"laneMoves,omitzero"`
	Calls      []Count `json:"calls,omitzero"`

	// Cycles is llvm-mca's estimate for one iteration, or 0 if there is none.
	Cycles float64 `json:"cycles,omitzero"`
}

// Count is how often a mnemonic or a callee occurs.
type Count struct {
	Name  string `json:"name"`
	Times int    `json:"times"`
}

func total(counts []Count) (sum int) {
	for _, c := range counts {
		sum += c.Times
	}
	return sum
}

// perElement divides a count for one iteration by the elements that it does.
func (c Cost) perElement(count int) float64 { return float64(count) / float64(max(1, c.Elements)) }

// InstructionsPerElement counts all paths of a body that has several.
func (c Cost) InstructionsPerElement() float64 { return c.perElement(c.Instructions) }

// CyclesPerElement is 0 if there is no estimate.
func (c Cost) CyclesPerElement() float64 { return c.Cycles / float64(max(1, c.Elements)) }

// Estimable reports whether llvm-mca can say anything true of the loop. It runs straight through its input, and knows nothing of callees.
func (l *Loop) Estimable() bool {
	return len(l.Code) > 1 && l.Verdict != Outer && !l.Cost.Branches && l.Cost.Calls == nil
}

// indirectCallee stands for the name of a function that is called through a pointer.
const indirectCallee = "(pointer)"

// cost counts a loop's code. lanes is the width of its vectors, or 0 for a scalar loop.
func (set *isa) cost(code machineCode, elements, lanes int) Cost {
	instructions := code.instructions()
	c := Cost{Elements: elements, Instructions: len(instructions), Branches: len(code) > 1}
	calls := map[string]int{}
	for _, in := range instructions {
		if in.Spill {
			c.Spills++
		}
		if in.Reload {
			c.Reloads++
		}
		switch {
		case set.call.matches(in):
			calls[calleeOf(in)]++
		case set.gather.matches(in):
			c.Gathers++
		case set.scatter.matches(in):
			c.Scatters++
		case lanes > 0 && set.laneMove.matches(in):
			c.LaneMoves++
		}
	}
	c.Calls = mostFirst(calls, 1)
	if lanes > 1 && set.vector != nil {
		c.LaneByLane = set.laneByLane(instructions, elements)
	}
	return c
}

// laneByLane finds the scalar instructions that occur at least once for each element.
// Those of a routine kind, such as adds, count only if there are no others, and that many come from one place in the source.
func (set *isa) laneByLane(instructions []Instruction, elements int) []Count {
	type site struct {
		mnemonic string
		place    Place
	}
	counts, routine := map[string]int{}, map[site]int{}
	for _, in := range instructions {
		switch {
		case set.vector.matches(in), set.laneMove.matches(in), set.call.matches(in):
		case set.routine.matches(in):
			if in.Place.Line > 0 && !in.Spill && !in.Reload {
				routine[site{in.Mnemonic, in.Place}]++
			}
		case !in.Spill && !in.Reload:
			counts[strings.TrimSuffix(in.Mnemonic, ".w")]++
		}
	}
	if found := mostFirst(counts, elements); found != nil {
		return found
	}
	const fewestRoutine = 4 // two adds from one line may well be two pointers
	for s, times := range routine {
		if times >= max(elements, fewestRoutine) {
			counts[s.mnemonic] += times
		}
	}
	return mostFirst(counts, elements)
}

// mostFirst lists the names that occur at least so often.
func mostFirst(times map[string]int, least int) (counts []Count) {
	for name, n := range times {
		if n >= least {
			counts = append(counts, Count{name, n})
		}
	}
	slices.SortFunc(counts, func(a, b Count) int { return cmp.Or(b.Times-a.Times, cmp.Compare(a.Name, b.Name)) })
	return counts
}

func calleeOf(in Instruction) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(in.Operands, "*"), "@")
	isRegister := strings.ContainsAny(name, "%([ ") || slices.Contains([]string{"jalr", "blr"}, in.Mnemonic) || strings.HasPrefix(in.Mnemonic, "blx")
	if isRegister {
		return indirectCallee
	}
	return name
}

// groupSizes are RISC-V's values of LMUL, from the smallest.
var groupSizes = []string{"mf8", "mf4", "mf2", "m1", "m2", "m4", "m8"}

// largestLMUL is empty unless the code has RISC-V vector instructions.
func largestLMUL(instructions []Instruction) string {
	largest := -1
	for _, in := range instructions {
		if !strings.HasPrefix(in.Mnemonic, "v") {
			continue
		}
		for field := range strings.SplitSeq(in.Setting, ", ") {
			largest = max(largest, slices.Index(groupSizes, field))
		}
	}
	if largest < 0 {
		return ""
	}
	return groupSizes[largest]
}

// hardwareEnd is the le or letp that ends an Arm hardware loop, or empty.
func hardwareEnd(instructions []Instruction) string {
	for _, in := range instructions {
		if in.EndsHardwareLoop() {
			return in.Mnemonic
		}
	}
	return ""
}
