package mir

import (
	"slices"

	"foldstep/engine/target"
)

// Liveness works out live-in lists and the killed and dead flags of physical registers.
// Like LLVM's LivePhysRegs it tracks names: two live halves never merge into the whole.
type Liveness struct {
	fn       *Function
	reserved []bool // by register number, as are the next two
	live     []bool
	aliases  [][]target.Reg // filled on demand
	saved    map[*Register]bool
}

// NewLiveness prepares the analysis. Reserved registers are never listed, killed or dead.
func NewLiveness(f *Function, reserved func(target.Reg) bool) *Liveness {
	count := len(f.Target.Registers())
	l := &Liveness{fn: f, reserved: make([]bool, count), live: make([]bool, count),
		aliases: make([][]target.Reg, count), saved: f.savedRegisters()}
	for r := range l.reserved {
		l.reserved[r] = reserved(target.Reg(r))
	}
	return l
}

// Refresh recomputes the live-ins of the blocks, in this order and until they settle, and then their flags.
func (l *Liveness) Refresh(blocks []*Block) {
	// A stale name can circle a loop for ever, so the rounds are bounded.
	for round, changed := 0, true; changed && round < len(blocks)+len(l.live); round++ {
		changed = false
		for _, b := range blocks {
			if liveIns := l.liveIns(b); !slices.Equal(liveIns, b.LiveIns) {
				b.SetLiveIns(liveIns)
				changed = true
			}
		}
	}
	for _, b := range blocks {
		l.refreshFlags(b)
	}
}

func (l *Liveness) liveIns(b *Block) []LiveIn {
	l.startAtBottom(b, b) // its own list counts as empty
	for in := range b.Backward() {
		l.removeResults(in)
		l.addReads(in)
	}
	listed := func(r target.Reg) bool { return l.live[r] && !l.reserved[r] }
	var liveIns []LiveIn
	for number := range l.live {
		if r := target.Reg(number); listed(r) && !slices.ContainsFunc(l.fn.Target.Supers(r), listed) {
			liveIns = append(liveIns, LiveIn{Reg: l.fn.PhysicalRegister(r)})
		}
	}
	return liveIns
}

func (l *Liveness) refreshFlags(b *Block) {
	l.startAtBottom(b, nil)
	for in := range b.Backward() {
		if in.IsDebug() {
			continue
		}
		in.updateFlag(Dead, writesPhysical, func(r *Register) bool {
			if restored, saved := l.saved[r]; saved && in.Is(target.Return) {
				return !restored
			}
			return l.isFree(r.Physical)
		})
		l.removeResults(in)
		in.updateFlag(Killed, readsPhysical, func(r *Register) bool { return l.isFree(r.Physical) })
		l.addReads(in)
	}
}

func writesPhysical(op *Operand) bool { return op.Reg != nil && op.Reg.Physical != 0 && op.Is(Def) }

func readsPhysical(op *Operand) bool {
	return op.Reg != nil && op.Reg.Physical != 0 && !op.Is(Def|Undef|Internal)
}

// updateFlag sets or clears a flag on the chosen operands. It edits only where that changes something.
func (in *Instr) updateFlag(flag Flag, chosen func(*Operand) bool, on func(*Register) bool) {
	for i := range in.Operands {
		if op := &in.Operands[i]; chosen(op) && op.Is(flag) != on(op.Reg) {
			in.Edit(func() { in.Operands[i].Flags ^= flag })
		}
	}
}

// startAtBottom makes the live set that at the bottom of a block, leaving out one successor.
func (l *Liveness) startAtBottom(b, except *Block) {
	clear(l.live)
	for _, succ := range b.Succs {
		if succ == except {
			continue
		}
		for _, liveIn := range succ.LiveIns {
			l.addLanes(liveIn.Reg.Physical, liveIn.Mask())
		}
	}
	if b.Returns() {
		for r, restored := range l.saved {
			if restored {
				l.add(r.Physical)
			}
		}
	}
}

func (l *Liveness) addLanes(r target.Reg, lanes target.Lanes) {
	parts := l.fn.Target.Parts(r)
	if lanes == target.AllLanes || len(parts) == 0 {
		l.add(r)
		return
	}
	for _, part := range parts {
		if part.Lanes&lanes != 0 {
			l.add(part.Reg)
		}
	}
}

func (l *Liveness) add(r target.Reg) {
	l.live[r] = r != 0
	for _, part := range l.fn.Target.Parts(r) {
		l.live[part.Reg] = true
	}
}

func (l *Liveness) addReads(in *Instr) {
	for i := range in.Operands {
		if op := &in.Operands[i]; readsPhysical(op) && !in.IsDebug() {
			l.add(op.Reg.Physical)
		}
	}
}

func (l *Liveness) removeResults(in *Instr) {
	for i := range in.Operands {
		switch op := &in.Operands[i]; {
		case op.Kind == RegisterMask:
			l.keepOnly(l.fn.preservedBy(*op))
		case writesPhysical(op):
			for _, alias := range l.aliasesOf(op.Reg.Physical) {
				l.live[alias] = false
			}
		}
	}
}

func (l *Liveness) keepOnly(preserved []target.Reg) {
	for r, live := range l.live {
		l.live[r] = live && slices.Contains(preserved, target.Reg(r))
	}
}

func (l *Liveness) isFree(r target.Reg) bool {
	return !l.reserved[r] && !slices.ContainsFunc(l.aliasesOf(r), func(alias target.Reg) bool { return l.live[alias] })
}

// aliasesOf lists the registers that overlap r, itself included.
func (l *Liveness) aliasesOf(r target.Reg) []target.Reg {
	if l.aliases[r] == nil {
		table := l.fn.Target
		aliases := append([]target.Reg{r}, table.Supers(r)...)
		for _, part := range table.Parts(r) {
			aliases = append(append(aliases, part.Reg), table.Supers(part.Reg)...)
		}
		slices.Sort(aliases)
		l.aliases[r] = slices.Compact(aliases)
	}
	return l.aliases[r]
}
