package mir

import (
	"iter"
	"slices"
	"sort"

	"foldstep/engine/cfg"
)

// ReachingDefs tells which instruction wrote a physical register, and which read it.
// It gives the answers of LLVM's ReachingDefAnalysis, limitations included: a partial
// write counts as the definition, a call's mask writes nothing, and an instruction
// that is newer than its block's numbering stands, for the analysis, at the top.
type ReachingDefs struct {
	fn             *Function
	numberings     map[*Block]*numbering
	keptNumberings []*Block // since the last Renumber
	caches         map[*Register]*incomingCache
	changedBlocks  []*Block // may have changed since the caches were checked
	calleeSaved    []*Register
	saved          map[*Register]bool
}

// A numbering is one block as it stood when the analysis first looked at it.
type numbering struct {
	instrs  []*Instr // without debug instructions
	number  map[*Instr]int
	writers map[int][]int // by register unit, ascending
}

// NewReachingDefs prepares the analysis. Blocks are numbered as they are asked about.
func NewReachingDefs(f *Function) *ReachingDefs {
	return &ReachingDefs{
		fn: f, numberings: map[*Block]*numbering{}, caches: map[*Register]*incomingCache{},
		calleeSaved: f.calleeSaved(), saved: f.savedRegisters(),
	}
}

// KeepNumbering must be called before each insertion into a block or deletion from it. The block keeps its numbering until Renumber.
func (d *ReachingDefs) KeepNumbering(b *Block) {
	d.numberingOf(b)
	if len(d.changedBlocks) == 0 || d.changedBlocks[len(d.changedBlocks)-1] != b {
		d.keptNumberings = append(d.keptNumberings, b)
		d.changedBlocks = append(d.changedBlocks, b)
	}
}

// Renumber takes in all edits so far, and the new live-ins of some blocks.
func (d *ReachingDefs) Renumber(refreshed []*Block) {
	for _, b := range refreshed {
		d.changedBlocks = append(d.changedBlocks, b.Preds...)
	}
	for _, b := range d.keptNumberings {
		delete(d.numberings, b)
	}
	d.changedBlocks = append(d.changedBlocks, d.keptNumberings...)
	d.keptNumberings = nil
	d.dropStaleCaches()
}

func (d *ReachingDefs) numberingOf(b *Block) *numbering {
	if n := d.numberings[b]; n != nil {
		return n
	}
	n := &numbering{number: map[*Instr]int{}, writers: map[int][]int{}}
	for in := range b.Instrs() {
		if in.IsDebug() {
			continue
		}
		for _, op := range in.Operands {
			if op.Reg != nil && op.Is(Def) {
				for _, unit := range d.fn.Target.Register(op.Reg.Physical).Units {
					n.writers[unit.Number] = append(n.writers[unit.Number], len(n.instrs))
				}
			}
		}
		n.number[in] = len(n.instrs)
		n.instrs = append(n.instrs, in)
	}
	d.numberings[b] = n
	return n
}

// writerAbove is LocalDef, even if that instruction has since been erased.
func (d *ReachingDefs) writerAbove(in *Instr, r *Register) *Instr {
	if r == nil {
		return nil
	}
	n, latest := d.numberingOf(in.Block), -1
	for _, unit := range d.fn.Target.Register(r.Physical).Units {
		writers := n.writers[unit.Number]
		if above := sort.SearchInts(writers, n.number[in]); above > 0 {
			latest = max(latest, writers[above-1])
		}
	}
	if latest < 0 {
		return nil
	}
	return n.instrs[latest]
}

// LocalDef is the nearest instruction above in, within its block, that writes r; or nil.
func (d *ReachingDefs) LocalDef(in *Instr, r *Register) *Instr {
	if def := d.writerAbove(in, r); def != nil && def.Block != nil {
		return def
	}
	return nil
}

// SameDef reports whether two instructions are in one block, with no write of r from the upper to the lower.
func (d *ReachingDefs) SameDef(a, b *Instr, r *Register) bool {
	return a.Block == b.Block && d.writerAbove(a, r) == d.writerAbove(b, r)
}

// LiveOut reports whether a successor or the caller expects any part of r from the block.
func (d *ReachingDefs) LiveOut(b *Block, r *Register) bool {
	if r == nil {
		return false
	}
	for _, succ := range b.Succs {
		for _, live := range succ.LiveIns {
			if d.fn.Target.OverlapLanes(live.Reg.Physical, live.Mask(), r.Physical) {
				return true
			}
		}
	}
	return slices.ContainsFunc(d.calleeSaved, func(kept *Register) bool {
		if !kept.Overlaps(r) {
			return false
		}
		restored, saved := d.saved[kept]
		return !saved || restored && b.Returns()
	})
}

// LastNonDebug is the block's last instruction that is no debug instruction, or nil.
func (b *Block) LastNonDebug() *Instr {
	for in := range b.Backward() {
		if !in.IsDebug() {
			return in
		}
	}
	return nil
}

// ExitDef is the instruction of the block whose r is live at its end, or nil.
func (d *ReachingDefs) ExitDef(b *Block, r *Register) *Instr {
	switch last := b.LastNonDebug(); {
	case last == nil || !d.LiveOut(b, r):
		return nil
	case last.WritesPart(r):
		return last
	default:
		return d.LocalDef(last, r)
	}
}

// ReachesBlockEnd reports whether the value that r has at in is still there, and live, at the end of the block.
func (d *ReachingDefs) ReachesBlockEnd(in *Instr, r *Register) bool {
	last := in.Block.LastNonDebug()
	return last != nil && d.LiveOut(in.Block, r) && d.SameDef(in, last, r) && !last.WritesPart(r)
}

// AllDefs lists the instructions whose r may reach in. A function's argument has none.
func (d *ReachingDefs) AllDefs(in *Instr, r *Register) []*Instr {
	if def := d.LocalDef(in, r); def != nil {
		return []*Instr{def}
	}
	return d.incoming(in.Block, r)
}

// UniqueDef is the only one of AllDefs, unless it comes round a back edge to its own block; or nil.
func (d *ReachingDefs) UniqueDef(in *Instr, r *Register) *Instr {
	if def := d.LocalDef(in, r); def != nil {
		return def
	}
	if defs := d.incoming(in.Block, r); len(defs) == 1 && defs[0].Block != in.Block {
		return defs[0]
	}
	return nil
}

// LocalUses yields the readers of what def writes to r, in its block and up to one that kills it.
func (d *ReachingDefs) LocalUses(def *Instr, r *Register) iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := def.Next; in != nil; in = in.Next {
			if in.IsDebug() {
				continue
			}
			if d.LocalDef(in, r) != def {
				return
			}
			if !in.ReadsPart(r) {
				continue
			}
			if !yield(in) || in.anyOverlap(r, Def|Killed, Killed) {
				return
			}
		}
	}
}

// GlobalUses adds to LocalUses the readers in the blocks that the value flows on to, nearest first.
func (d *ReachingDefs) GlobalUses(def *Instr, r *Register) iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := range d.LocalUses(def, r) {
			if !yield(in) {
				return
			}
		}
		if d.ExitDef(def.Block, r) != def {
			return
		}
		wanted := true
		cfg.BreadthFirst(def.Block.Succs, func(b *Block) []*Block {
			if !wanted || !b.ListsLiveIn(r) {
				return nil
			}
			for in := range b.Instrs() {
				if in.IsDebug() || !in.ReadsPart(r) {
					continue
				}
				if d.writerAbove(in, r) != nil {
					return nil
				}
				wanted = yield(in)
				if !wanted {
					return nil
				}
			}
			if last := b.LastNonDebug(); last == nil || d.ReachesBlockEnd(last, r) {
				return b.Succs
			}
			return nil
		})
	}
}
