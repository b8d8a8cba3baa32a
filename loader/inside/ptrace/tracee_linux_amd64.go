package ptrace

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Supported reports whether this host can trace a process.
const Supported = true

// A tracee is a process as the kernel's calls know it.
type tracee struct {
	pid     int
	process *os.Process
	memory  *os.File
	ended   *Ended // set once it has been waited for to its end
}

func (t *tracee) start(c Command) (err error) {
	// With fixed addresses, sets that are ordered by address are walked the same way in each run.
	const noRandomAddresses = 0x40000
	_, _, _ = unix.RawSyscall(unix.SYS_PERSONALITY, noRandomAddresses, 0, 0)

	input, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	defer input.Close()
	t.process, err = os.StartProcess(c.Path, append([]string{c.Path}, c.Args...), &os.ProcAttr{
		Dir: c.Dir, Env: c.Env, Files: []*os.File{input, c.Output, c.Output},
		Sys: &syscall.SysProcAttr{Ptrace: true, Setpgid: true, Pdeathsig: syscall.SIGKILL},
	})
	if errors.Is(err, unix.EPERM) || errors.Is(err, unix.ENOSYS) {
		return Refused{errors.Unwrap(err)}
	} else if err != nil {
		return err
	}
	t.pid = t.process.Pid
	if err := t.attach(); err != nil {
		t.release()
		return Refused{err}
	}
	return nil
}

func (t *tracee) attach() error {
	if _, err := t.wait(); err != nil {
		return err
	}
	if err := unix.PtraceSetOptions(t.pid, unix.PTRACE_O_EXITKILL); err != nil {
		return err
	}
	return errors.Join(t.openMemory(), t.limit(unix.RLIMIT_CORE, 0))
}

func (t *tracee) openMemory() (err error) {
	_ = t.memory.Close() // that of the program before, if any
	t.memory, err = os.OpenFile(t.procFile("mem"), os.O_RDWR, 0)
	return err
}

func (t *tracee) procFile(name string) string { return fmt.Sprintf("/proc/%d/%s", t.pid, name) }

// Kill ends the process. Unlike the other methods, it may be called from any goroutine.
func (t *tracee) Kill() { _ = t.process.Kill() }

func (t *tracee) release() {
	if t.ended == nil {
		_ = unix.Kill(-t.pid, unix.SIGKILL) // its whole group, which holds any program that it started
	}
	for t.ended == nil {
		_, _ = t.wait()
	}
	_ = t.memory.Close()
	_ = t.process.Release()
}

// wait gives the signal that the process stops with.
func (t *tracee) wait() (unix.Signal, error) {
	var status unix.WaitStatus
	_, err := unix.Wait4(t.pid, &status, 0, nil)
	switch {
	case errors.Is(err, unix.EINTR):
		return t.wait()
	case err == nil && status.Stopped():
		return status.StopSignal(), nil
	case err == nil && status.Exited():
		t.ended = &Ended{Status: status.ExitStatus()}
	case err == nil:
		t.ended = &Ended{Signal: status.Signal().String()}
	default:
		t.ended = &Ended{Signal: err.Error()}
	}
	return 0, t.ended
}

// continueToTrap never delivers a fatal signal, so no crash handler runs and no core is written.
func (t *tracee) continueToTrap(oneInstruction bool) error {
	request := unix.PTRACE_CONT
	if oneInstruction {
		request = unix.PTRACE_SINGLESTEP
	}
	var pending unix.Signal
	for {
		_, _, errno := unix.RawSyscall6(unix.SYS_PTRACE, uintptr(request), uintptr(t.pid), 0, uintptr(pending), 0, 0)
		if errno != 0 {
			return t.failure(errno)
		}
		signal, err := t.wait()
		switch signal {
		case 0, unix.SIGTRAP:
			return err
		case unix.SIGSEGV, unix.SIGBUS, unix.SIGILL, unix.SIGFPE, unix.SIGABRT, unix.SIGSYS, unix.SIGXFSZ, unix.SIGXCPU:
			return &Ended{Signal: signal.String()}
		}
		pending = signal
	}
}

func (t *tracee) request(request int, address uintptr, data unsafe.Pointer) error {
	_, _, errno := unix.RawSyscall6(unix.SYS_PTRACE, uintptr(request), uintptr(t.pid), address, uintptr(data), 0, 0)
	if errno != 0 {
		return t.failure(errno)
	}
	return nil
}

func (t *tracee) failure(errno unix.Errno) error {
	switch {
	case t.ended != nil:
		return t.ended
	case errno == unix.ESRCH: // it was killed while it stood still
		return &Ended{Signal: unix.SIGKILL.String()}
	}
	return os.NewSyscallError("ptrace", errno)
}

func (t *tracee) getRegisters(r *Registers) error {
	return t.request(unix.PTRACE_GETREGS, 0, unsafe.Pointer(r))
}

func (t *tracee) setRegisters(r *Registers) error {
	return t.request(unix.PTRACE_SETREGS, 0, unsafe.Pointer(r))
}

func (t *tracee) getVectorState() ([]byte, error) {
	const largest = 12 << 10
	state := make([]byte, largest)
	span := unix.Iovec{Base: &state[0], Len: largest}
	err := t.request(unix.PTRACE_GETREGSET, unix.NT_X86_XSTATE, unsafe.Pointer(&span))
	return state[:span.Len], err
}

func (t *tracee) setVectorState(state []byte) error {
	span := unix.Iovec{Base: &state[0], Len: uint64(len(state))}
	return t.request(unix.PTRACE_SETREGSET, unix.NT_X86_XSTATE, unsafe.Pointer(&span))
}

func (t *tracee) entryPoint() (uint64, error) {
	const entryKey = 9 // AT_ENTRY
	pairs, err := os.ReadFile(t.procFile("auxv"))
	for ; len(pairs) >= 16; pairs = pairs[16:] {
		if binary.LittleEndian.Uint64(pairs) == entryKey {
			return binary.LittleEndian.Uint64(pairs[8:]), nil
		}
	}
	return 0, errors.Join(errors.New("the process has no entry point"), err)
}

// Files lists the program, and then its libraries.
func (t *tracee) Files() ([]File, error) {
	maps, err := os.ReadFile(t.procFile("maps"))
	if err != nil {
		return nil, err
	}
	var files []File
	for line := range strings.Lines(string(maps)) {
		var start, end, offset uint64
		var permissions string
		_, _ = fmt.Sscanf(line, "%x-%x %s %x", &start, &end, &permissions, &offset)
		if slash := strings.IndexByte(line, '/'); slash > 0 && offset == 0 {
			files = append(files, File{Path: strings.TrimSuffix(line[slash:], "\n"), Start: start})
		}
	}
	return files, nil
}

// Confine bounds the memory that the process may add to what it has, and the size of the files that it writes.
func (t *tracee) Confine(moreMemory, fileSize uint64) error {
	sizes, err := os.ReadFile(t.procFile("statm"))
	if err != nil {
		return err
	}
	var pages uint64
	_, err = fmt.Sscan(string(sizes), &pages)
	return errors.Join(err, t.limit(unix.RLIMIT_AS, pages*pageSize+moreMemory), t.limit(unix.RLIMIT_FSIZE, fileSize))
}

func (t *tracee) limit(resource int, most uint64) error {
	var now unix.Rlimit
	if err := unix.Prlimit(t.pid, resource, nil, &now); err != nil {
		return err
	}
	most = min(most, now.Cur)
	return unix.Prlimit(t.pid, resource, &unix.Rlimit{Cur: most, Max: most}, nil)
}

// ShareProcessor keeps the process and its tracer on one processor until undo is called.
// They take turns, and waking another processor for each stop costs several times the stop itself.
func (t *tracee) ShareProcessor() (undo func()) {
	var all, one unix.CPUSet
	var current uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&current)), 0, 0)
	_ = unix.SchedGetaffinity(0, &all)
	one.Set(int(current))
	use := func(processors *unix.CPUSet) {
		_ = unix.SchedSetaffinity(0, processors)
		if t.ended == nil {
			_ = unix.SchedSetaffinity(t.pid, processors)
		}
	}
	use(&one)
	return func() { use(&all) }
}
