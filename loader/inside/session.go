// Package inside steps into the user's own LLVM while it compiles, with ptrace. It follows
// the calls of a decision, forces answers, and names the function behind each fold.
package inside

import (
	"context"
	"errors"
	"os"

	"foldstep/engine/inside"
	"foldstep/engine/trace"
	"foldstep/loader/inside/objects"
	"foldstep/loader/inside/ptrace"
	"foldstep/loader/inside/symbols"
	"foldstep/loader/inside/x86"
)

// Compilation is a run of llc, opt or clang -cc1.
type Compilation struct {
	ptrace.Command
	Release int // LLVM's major version
	// Origin makes sense of a debug location as LLVM prints it.
	Origin func(location string) trace.Origin
	// Cache is a private folder in which to keep recovered names. It may be empty.
	Cache    string
	Progress func(string)
}

// A session is one traced process. Its addresses are the process's.
type session struct {
	*ptrace.Process
	library *library
	offset  uint64 // from the library's addresses to the process's
	objects *objects.Reader

	handlers map[uint64]func() error // of breakpoints
	// returnTrap stands in for the return address of a function whose end is waited for.
	returnTrap uint64
	uses       map[uint64]x86.Use // by return address
	freeCode   uint64             // the end of the room for more code, which grows down from the library
}

// errDone ends a session early, once all that was asked for has been seen.
var errDone = errors.New("nothing more is wanted of the process")

// withSession starts the compilation, and has watch set its breakpoints and run it.
// The error is a *ptrace.Ended if LLVM fails, and an inside.Unavailable if it cannot be traced.
func withSession(ctx context.Context, c Compilation, watch func(*session) error) error {
	if !ptrace.Supported {
		return inside.Unavailable("that takes Linux on x86-64")
	}
	err := ptrace.Run(ctx, c.Command, func(p *ptrace.Process) error {
		s, err := newSession(ctx, p, c)
		if err != nil {
			return err
		}
		return watch(s)
	})
	if refused, ok := errors.AsType[ptrace.Refused](err); ok {
		return inside.Unavailable(refused.Error())
	}
	if ended, ok := errors.AsType[*ptrace.Ended](err); ok && *ended == (ptrace.Ended{}) || errors.Is(err, errDone) {
		return nil
	}
	return err
}

func newSession(ctx context.Context, p *ptrace.Process, c Compilation) (*session, error) {
	if isScript(c.Path) && p.FollowExec() != nil {
		return nil, inside.Unavailable(c.Path + " is a script that does not end by exec of the compiler")
	}
	files, err := p.Files()
	if err != nil {
		return nil, inside.Unavailable(err.Error())
	}
	file, err := llvmIn(files)
	if err != nil {
		return nil, err
	}
	l, err := openLibrary(ctx, file.Path, files[0].Path, c)
	if err != nil {
		return nil, err
	}
	s := &session{
		Process: p, library: l, offset: file.Start - l.FirstAddress(),
		handlers: map[uint64]func() error{}, uses: map[uint64]x86.Use{}, freeCode: file.Start,
	}
	s.objects, err = objects.NewReader(p, l.Library, s.offset, c.Release, c.Origin)
	if err != nil {
		return nil, err
	}
	s.returnTrap, err = p.Allocate(0, 1, ptrace.Code)
	p.Break(s.returnTrap)
	return s, err
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [2]byte
	_, _ = file.Read(start[:])
	return string(start[:]) == "#!"
}

// Names starts the compilation only to find out where the names of LLVM's functions come from.
func Names(ctx context.Context, c Compilation) (source symbols.NameSource, err error) {
	err = withSession(ctx, c, func(s *session) error {
		source = s.library.Names
		return nil
	})
	return source, err
}

// on calls handle whenever the process gets to an address, until off is called.
func (s *session) on(address uint64, handle func() error) (off func()) {
	s.handlers[address] = handle
	s.Break(address)
	return func() {
		delete(s.handlers, address)
		s.Clear(address)
	}
}

// onEntry is on for the start of each function whose name fits a pattern.
func (s *session) onEntry(pattern string, handle func(*function) error) (off func()) {
	var undo undoList
	for _, f := range s.library.find(pattern) {
		undo.add(s.on(f.Address+s.offset, func() error { return handle(f) }))
	}
	return undo.run
}

// An undoList gathers what has to be done at the end of a piece of work.
type undoList []func()

func (u *undoList) add(undo func()) { *u = append(*u, undo) }

func (u *undoList) run() {
	for _, undo := range *u {
		undo()
	}
	*u = nil
}

// dispatch calls the handler of the breakpoint that the process stands at, if it has one.
func (s *session) dispatch(address uint64) error {
	if handle := s.handlers[address]; handle != nil {
		return handle()
	}
	return nil
}

// run lets the process go on until it ends, or a handler fails.
func (s *session) run() error {
	for {
		address, err := s.Resume()
		if err == nil {
			err = s.dispatch(address)
		}
		if err != nil {
			return err
		}
	}
}

// finish runs the function at whose start the process stands to its end, and calls atBreakpoint on the way.
func (s *session) finish(atBreakpoint func(address uint64) error) error {
	returnAddress := s.Word(s.RSP)
	s.WriteWords(s.RSP, s.returnTrap)
	// A call in tail position leaves the process at the trap as well, with no need to resume it.
	for s.RIP != s.returnTrap {
		address, err := s.Resume()
		if err == nil && address != s.returnTrap {
			err = atBreakpoint(address)
		}
		if err != nil {
			return err
		}
	}
	s.RIP = returnAddress
	return nil
}

// frame is where the arguments are, at the start of a function.
func (s *session) frame() objects.Frame {
	return objects.Frame{Registers: s.Arguments(), Stack: s.RSP + 8}
}

// useAt says what the code at a return address does with the result. If it only returns it, outer does.
func (s *session) useAt(returnAddress uint64, outer x86.Use) x86.Use {
	use, known := s.uses[returnAddress]
	if !known {
		use = x86.ResultUse(originalCode{s}, returnAddress)
		s.uses[returnAddress] = use
	}
	if use == x86.Returned {
		return outer
	}
	return use
}

// originalCode reads the process's code as it is without breakpoints.
type originalCode struct{ *session }

func (c originalCode) Read(address uint64, into []byte) bool {
	return copy(into, c.library.Code(symbols.Function{Symbol: symbols.Symbol{Address: address - c.offset}, Size: uint64(len(into))})) > 0
}

// allocateNear maps memory that the library's code can reach with a 32-bit distance.
func (s *session) allocateNear(size uint64, protection ptrace.Protection) (uint64, error) {
	const reach, pageSize = 1 << 30, 4096
	size = (size + pageSize - 1) &^ (pageSize - 1)
	// A library has room below it, though others may lie between. A program at a fixed low address has room only above.
	for _, near := range []uint64{s.freeCode - size, s.freeCode + reach/2 + reach/4} {
		address, err := s.Allocate(near, size, protection)
		if err != nil {
			return 0, err
		}
		if start := s.offset + s.library.FirstAddress(); max(address, start)-min(address, start) < reach {
			s.freeCode = address
			return address, nil
		}
	}
	return 0, inside.Unavailable("there is no room for code near LLVM's own")
}
