// Package ptrace runs a program as a debugger does: it stops it at breakpoints,
// reads its memory and calls its functions. It works on Linux for x86-64.
package ptrace

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
)

// Command is a program to run.
type Command struct {
	Path      string
	Args, Env []string
	Dir       string   // to run it in; empty for the current one
	Output    *os.File // takes its standard output and error
}

// Registers has the layout of the kernel's user_regs_struct.
type Registers struct {
	R15, R14, R13, R12, RBP, RBX, R11, R10, R9, R8, RAX, RCX, RDX, RSI, RDI uint64
	SystemCall, RIP, CS, Flags, RSP, SS, FSBase, GSBase, DS, ES, FS, GS     uint64
}

// Arguments are the registers that hold a function's first arguments, in order.
func (r *Registers) Arguments() [6]uint64 {
	return [6]uint64{r.RDI, r.RSI, r.RDX, r.RCX, r.R8, r.R9}
}

// Ended is the error of resuming a process that then exits, or gets a fatal signal.
type Ended struct {
	Status int    // its exit status, if Signal is empty
	Signal string // "segmentation fault"
}

func (e *Ended) Error() string {
	if e.Signal != "" {
		return "ended with signal: " + e.Signal
	}
	return fmt.Sprintf("ended with exit status %d", e.Status)
}

// Refused is the error where the system does not let one process trace another.
type Refused struct{ Cause error }

func (r Refused) Error() string { return "the system refuses ptrace (" + r.Cause.Error() + ")" }

// Process is a stopped program. It may be used only by the function that Run hands it to.
type Process struct {
	// Registers may be changed, which takes effect when the process resumes.
	Registers

	tracee
	pages       map[uint64]*page // read since the process last ran
	sparePages  []*page
	breakpoints map[uint64]*breakpoint
	callReturn  uint64 // where the functions that Call runs return to
	vectorState []byte // as it was before the first Call at this stop
}

// Run starts a program, lets it load its libraries, and calls control with it stopped
// at its entry point. The program is killed when control returns or ctx ends.
func Run(ctx context.Context, c Command, control func(*Process) error) error {
	done := make(chan error, 1)
	go func() {
		// Only the thread that started a process may trace it. The thread's own
		// settings are changed too, so it is never unlocked and ends with the goroutine.
		runtime.LockOSThread()
		done <- run(ctx, c, control)
	}()
	err := <-done
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func run(ctx context.Context, c Command, control func(*Process) error) error {
	p := &Process{pages: map[uint64]*page{}, breakpoints: map[uint64]*breakpoint{}}
	if err := p.start(c); err != nil {
		return err
	}
	defer p.release()
	defer context.AfterFunc(ctx, p.Kill)()
	if err := p.runToEntry(); err != nil {
		return err
	}
	return control(p)
}

func (p *Process) runToEntry() error {
	entry, err := p.entryPoint()
	if err != nil {
		return err
	}
	if err := p.getRegisters(&p.Registers); err != nil || p.RIP == entry {
		return err
	}
	p.Break(entry)
	_, err = p.Resume()
	p.Clear(entry)
	return err
}

// FollowExec lets a script run until it replaces itself with another program, and stops at that one's entry point.
// Nothing may have been done to the process before.
func (p *Process) FollowExec() error {
	if err := p.advance(false); err != nil {
		return err
	}
	if err := p.openMemory(); err != nil {
		return err
	}
	return p.runToEntry()
}

const int3 = 0xcc

type breakpoint struct {
	original byte
	users    int
}

// Break sets breakpoints. One that is set twice has to be cleared twice.
// Addresses that are given together should lie close, as those of one function do.
func (p *Process) Break(addresses ...uint64) {
	p.patch(addresses, func(address uint64, code *byte) {
		if p.breakpoints[address] == nil {
			p.breakpoints[address] = &breakpoint{original: *code}
		}
		p.breakpoints[address].users++
		*code = int3
	})
}

// Clear undoes Break.
func (p *Process) Clear(addresses ...uint64) {
	p.patch(addresses, func(address uint64, code *byte) {
		b := p.breakpoints[address]
		if b == nil {
			return
		}
		b.users--
		if b.users == 0 {
			*code = b.original
			delete(p.breakpoints, address)
		}
	})
}

// patch edits single bytes with one read and one write.
func (p *Process) patch(addresses []uint64, edit func(address uint64, code *byte)) {
	if len(addresses) == 0 {
		return
	}
	first := slices.Min(addresses)
	code := make([]byte, slices.Max(addresses)-first+1)
	if _, err := p.memory.ReadAt(code, int64(first)); err != nil {
		return // the process is gone, which Resume reports
	}
	for _, address := range addresses {
		edit(address, &code[address-first])
	}
	p.Write(first, code)
}

// Resume runs the process to the next breakpoint, and gives its address. One at which it stands is passed.
func (p *Process) Resume() (uint64, error) {
	if p.vectorState != nil {
		if err := p.setVectorState(p.vectorState); err != nil {
			return 0, err
		}
		p.vectorState = nil
	}
	return p.resume()
}

func (p *Process) resume() (uint64, error) {
	if err := p.passBreakpoint(); err != nil {
		return 0, err
	}
	if err := p.advance(false); err != nil {
		return 0, err
	}
	if p.breakpoints[p.RIP-1] == nil {
		return 0, &Ended{Signal: "trace/breakpoint trap"} // the program's own
	}
	p.RIP--
	return p.RIP, nil
}

// passBreakpoint executes the instruction that a breakpoint covers, if the process stands at one.
func (p *Process) passBreakpoint() error {
	const nop, pushRBP = 0x90, 0x55
	for {
		address := p.RIP
		b := p.breakpoints[address]
		switch {
		case b == nil:
			return nil
		case b.original == nop:
			p.RIP++
		case b.original == pushRBP: // most functions begin so, and this saves a stop
			p.Push(p.RBP)
			p.RIP++
		default:
			p.Write(address, []byte{b.original})
			err := p.advance(true)
			p.Write(address, []byte{int3})
			return err
		}
	}
}

// advance runs the process until its next trap.
func (p *Process) advance(oneInstruction bool) error {
	p.forgetMemory()
	if err := p.setRegisters(&p.Registers); err != nil {
		return err
	}
	if err := p.continueToTrap(oneInstruction); err != nil {
		return err
	}
	return p.getRegisters(&p.Registers)
}

// Push puts a word on the process's stack.
func (p *Process) Push(word uint64) {
	p.RSP -= 8
	p.WriteWords(p.RSP, word)
}

// File is a program or a library, with the address that its first byte is mapped at.
type File struct {
	Path  string
	Start uint64
}
