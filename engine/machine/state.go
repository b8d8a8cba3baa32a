package machine

import (
	"fmt"
	"maps"
	"slices"
)

// State is everything that a run reads and changes.
type State struct {
	// Regs holds registers and SSA values by their printed names: %5, %sum, $x10, t7.
	Regs   map[string]Vector
	Memory *Memory
	// Sticky holds the flags that were raised and that the program may rely on, by register name.
	// An instruction marked nofpexcept sets the target's status register, but nothing here.
	Sticky map[string]Lane
	Calls  []Call

	seed uint64
}

// Call is a call that was made. No callee runs, but it could have seen its arguments and memory.
type Call struct {
	Callee    string
	Arguments []Vector

	changed map[uint64]*page // since the call before
}

// NewState returns a state without registers, whose memory and call results follow from the seed.
func NewState(seed uint64) *State {
	return &State{Regs: map[string]Vector{}, Memory: NewMemory(seed), Sticky: map[string]Lane{}, seed: seed}
}

// Clone returns an independent state, without copying any lanes.
func (s *State) Clone() *State {
	return &State{maps.Clone(s.Regs), s.Memory.Clone(), maps.Clone(s.Sticky), slices.Clip(s.Calls), s.seed}
}

// Raise adds flags to a sticky register.
func (s *State) Raise(name string, flags Lane) { s.Sticky[name] = Or(s.Sticky[name], flags, 64) }

// Call records a call. It returns a seed for what the callee gives back, the same in every run that gets here.
func (s *State) Call(callee string, arguments ...Vector) uint64 {
	s.Calls = append(s.Calls, Call{callee, arguments, s.Memory.checkpoint()})
	return Mix(s.seed^Hash(callee), uint64(len(s.Calls)))
}

// Ending is why a run could not go on.
type Ending uint8

// The ways for a run to end early.
const (
	UndefinedBehaviour Ending = iota // the program is at fault on this input
	CannotTell                       // foldstep does not cover an instruction
	OutOfSteps
	DependsOnFrozen // what happens next depends on a frozen value, which may be any
	StoppedAtCall   // a callee does not return, or is not the one that was expected
)

// Halt is the error of a run that ended early.
type Halt struct {
	Ending Ending
	Reason string // a clause: "the branch depends on an undefined value"
}

func (h *Halt) Error() string { return h.Reason }

// Haltf returns a Halt with a formatted reason.
func Haltf(ending Ending, format string, args ...any) *Halt {
	return &Halt{ending, fmt.Sprintf(format, args...)}
}

// RequireValue returns nil if the lane is a value, and otherwise the Halt of a run that
// cannot go on without it. What names the lane: "the address".
func RequireValue(lane Lane, what string) *Halt {
	switch lane.Kind {
	case Value:
		return nil
	case Unknown:
		return Haltf(CannotTell, "%s depends on %s, which is not covered", what, lane.Cause())
	case Frozen:
		return Haltf(DependsOnFrozen, "%s depends on a frozen value", what)
	}
	return Haltf(UndefinedBehaviour, "%s is %s", what, lane.Kind)
}
