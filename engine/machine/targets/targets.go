// Package targets picks the processor that runs a subtarget's machine code.
package targets

import (
	"sync"

	"foldstep/engine/machine/arm"
	"foldstep/engine/machine/riscv"
	"foldstep/engine/machine/run"
	"foldstep/engine/machine/x86"
	"foldstep/engine/target"
)

var (
	armMachine    = sync.OnceValue(arm.New)
	x86Machines   = map[int]*run.Target{32: x86.New(32), 64: x86.New(64)} // by the size of a pointer
	riscvMachines sync.Map                                                // by riscv.Hart
)

// For is the processor for a subtarget, or nil if foldstep has none. The other arguments matter only to RISC-V.
func For(sub *target.Subtarget, vlen int, leastVL bool) *run.Target {
	switch sub.Arch() {
	case target.RISCV:
		hart := riscv.Hart{XLEN: sub.PointerBits(), VLEN: vlen, LeastVL: leastVL}
		t, built := riscvMachines.Load(hart)
		if !built {
			t, _ = riscvMachines.LoadOrStore(hart, hart.Target())
		}
		return t.(*run.Target)
	case target.ARM:
		return armMachine()
	case target.X86:
		return x86Machines[sub.PointerBits()]
	}
	return nil
}
