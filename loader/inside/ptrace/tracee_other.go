//go:build !linux || !amd64

package ptrace

import (
	"errors"
	"os"
)

// Supported reports whether this host can trace a process.
const Supported = false

// A tracee never starts on this host, so nothing calls its other methods.
type tracee struct{ memory *os.File }

func (*tracee) start(Command) error             { return Refused{errors.ErrUnsupported} }
func (*tracee) release()                        {}
func (*tracee) continueToTrap(bool) error       { return errors.ErrUnsupported }
func (*tracee) getRegisters(*Registers) error   { return errors.ErrUnsupported }
func (*tracee) setRegisters(*Registers) error   { return errors.ErrUnsupported }
func (*tracee) getVectorState() ([]byte, error) { return nil, errors.ErrUnsupported }
func (*tracee) setVectorState([]byte) error     { return errors.ErrUnsupported }
func (*tracee) entryPoint() (uint64, error)     { return 0, errors.ErrUnsupported }
func (*tracee) openMemory() error               { return errors.ErrUnsupported }
func (*tracee) Kill()                           {}
func (*tracee) Files() ([]File, error)          { return nil, errors.ErrUnsupported }
func (*tracee) Confine(_, _ uint64) error       { return errors.ErrUnsupported }
func (*tracee) ShareProcessor() (undo func())   { return func() {} }
