package ptrace

import (
	"errors"
	"slices"
)

// Protection says what the process may do with memory. The tracer can write to either kind.
type Protection uint64

// The values are mmap's.
const (
	Data Protection = 1 | 2 // read and write
	Code Protection = 1 | 4 // read and execute
)

// Allocate maps zeroed memory in the process, at near if that is free.
func (p *Process) Allocate(near, size uint64, protection Protection) (uint64, error) {
	const mmap, privateAnonymous, noFile = 9, 0x22, ^uint64(0)
	systemCall := []byte{0x0f, 0x05}
	saved, code := p.Registers, make([]byte, len(systemCall))
	p.Read(saved.RIP, code)
	p.Write(saved.RIP, systemCall)
	p.RAX, p.RDI, p.RSI, p.RDX, p.R10, p.R8, p.R9 = mmap, near, size, uint64(protection), privateAnonymous, noFile, 0
	err := p.advance(true)
	address := p.RAX
	p.Write(saved.RIP, code)
	p.Registers = saved
	if err == nil && int64(address) < 0 {
		err = errors.New("no memory could be mapped in the process")
	}
	return address, err
}

// Call runs a function of the process on integer arguments, and gives its result.
// The process is left where it stood, also if the function crashes.
func (p *Process) Call(function uint64, arguments ...uint64) (uint64, error) {
	const redZone = 128 // below the stack pointer, where a function may keep its variables
	if err := p.prepareCalls(); err != nil {
		return 0, err
	}
	saved := p.Registers
	defer func() { p.Registers = saved }()

	var inRegisters [6]uint64
	onStack := arguments[copy(inRegisters[:], arguments):]
	p.RDI, p.RSI, p.RDX, p.RCX, p.R8, p.R9 = inRegisters[0], inRegisters[1], inRegisters[2], inRegisters[3], inRegisters[4], inRegisters[5]
	p.RSP = (p.RSP-redZone-8*uint64(len(onStack)))&^15 - 8
	p.WriteWords(p.RSP, slices.Concat([]uint64{p.callReturn}, onStack)...)
	p.RIP = function
	for {
		address, err := p.resume()
		if err != nil || address == p.callReturn {
			return p.RAX, err
		}
	}
}

func (p *Process) prepareCalls() (err error) {
	if p.callReturn == 0 {
		p.callReturn, err = p.Allocate(0, pageSize, Code)
		if err != nil {
			return err
		}
		p.Break(p.callReturn)
	}
	if p.vectorState == nil {
		p.vectorState, err = p.getVectorState()
	}
	return err
}
