package inside

import (
	"math"

	"foldstep/engine/inside"
	"foldstep/loader/inside/ptrace"
	"foldstep/loader/inside/x86"
)

// A counter counts the calls of a function within the process, where that costs nothing.
// A stop for each would take seconds: a large file has a hundred thousand combines.
type counter struct {
	*session
	function *function
	code     uint64 // which the function's start jumps to
	data     uint64 // the count, and then the least count at which the gate is passed
	// gate is an instruction that runs in the function's first place, so it is where to break.
	gate uint64
}

// countCombines gives nil if DAGCombiner::combine cannot be found in this build.
func (s *session) countCombines() (*counter, error) {
	found := s.library.find(inside.CombineFunction)
	if len(found) != 1 {
		return nil, nil
	}
	prologue := x86.PrologueOf(s.library.Code(found[0].Function))
	if prologue == nil {
		return nil, nil
	}
	data, err := s.allocateNear(16, ptrace.Data)
	if err != nil {
		return nil, err
	}
	code, err := s.allocateNear(128, ptrace.Code)
	if err != nil {
		return nil, err
	}
	c := &counter{session: s, function: found[0], code: code, data: data}
	a := x86.Assembler{Start: code}
	a.Emit(0x50)                       // push rax
	a.EmitTo(data, 0x48, 0x8b, 0x05)   // mov rax, [count]
	a.EmitTo(data, 0x48, 0xff, 0x05)   // inc qword [count]
	a.EmitTo(data+8, 0x48, 0x3b, 0x05) // cmp rax, [least]
	a.Emit(0x58)                       // pop rax
	a.SkipIf(x86.Below, func() {
		c.gate = a.Here()
		a.Emit(0x90) // nop
	})
	a.Resume(prologue, c.function.Address+s.offset)
	s.Write(code, a.Code)
	s.redirect(c.function.Address+s.offset, code)
	c.closeGate()
	return c, nil
}

// redirect puts a jump at the start of a function.
func (s *session) redirect(function, to uint64) {
	a := x86.Assembler{Start: function}
	a.Jump(to)
	s.Write(function, a.Code)
}

// current is the number of the latest call, from 0. LLVM's dagcombine counter numbers them in the same way.
func (c *counter) current() int { return int(c.Word(c.data)) - 1 }

// openGate lets the calls from a number on pass the gate.
func (c *counter) openGate(from int) { c.WriteWords(c.data+8, uint64(from)) }

func (c *counter) closeGate() { c.WriteWords(c.data+8, math.MaxUint64) }
