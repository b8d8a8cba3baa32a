package mir

import "foldstep/engine/cfg"

// An incomingCache remembers which definitions of one register reach which blocks. Without it,
// each loop of a long function would trace the same invariant all the way back to the entry.
type incomingCache struct {
	reachingTop map[*Block][]*Instr
	outflows    map[*Block]blockExit // what reachingTop was worked out from
}

// A blockExit is what one block passes on in a register.
type blockExit struct {
	def  *Instr
	live bool
}

func (o blockExit) passesThrough() bool { return o.live && o.def == nil }

func (d *ReachingDefs) exitOf(b *Block, r *Register) blockExit {
	return blockExit{d.ExitDef(b, r), d.LiveOut(b, r)}
}

// dropStaleCaches forgets what followed from the old exit of a block that has changed.
func (d *ReachingDefs) dropStaleCaches() {
	for r, cache := range d.caches {
		for _, b := range d.changedBlocks {
			if before, used := cache.outflows[b]; used && before != d.exitOf(b, r) {
				delete(cache.outflows, b)
				cache.forget(b.Succs)
			}
		}
	}
	d.changedBlocks = nil
}

func (f *incomingCache) forget(from []*Block) {
	cfg.BreadthFirst(from, func(b *Block) []*Block {
		_, settled := f.reachingTop[b]
		delete(f.reachingTop, b)
		if settled && f.outflows[b].passesThrough() {
			return b.Succs
		}
		return nil
	})
}

// incoming lists the definitions of r that reach the top of a block. The list is not to be changed.
func (d *ReachingDefs) incoming(b *Block, r *Register) []*Instr {
	if len(d.changedBlocks) > 0 {
		d.dropStaleCaches()
	}
	if d.caches[r] == nil {
		d.caches[r] = &incomingCache{map[*Block][]*Instr{}, map[*Block]blockExit{}}
	}
	cache := d.caches[r]
	if defs, ok := cache.reachingTop[b]; ok {
		return defs
	}
	var defs []*Instr
	sources := map[*Instr][]*Block{} // where the search met each definition
	crossed := map[*Block]bool{b: true}
	cfg.BreadthFirst(b.Preds, func(pred *Block) []*Block {
		out := d.exitOf(pred, r)
		cache.outflows[pred] = out
		found, settled := cache.reachingTop[pred]
		switch {
		case out.def != nil:
			found = []*Instr{out.def}
		case !out.live:
			return nil
		case !settled:
			crossed[pred] = true
			return pred.Preds
		}
		for _, def := range found {
			if sources[def] == nil {
				defs = append(defs, def)
			}
			sources[def] = append(sources[def], pred.Succs...)
		}
		return nil
	})
	cache.remember(crossed, defs, sources)
	return defs
}

// remember carries each definition forwards again, through the blocks that a search has just crossed.
func (f *incomingCache) remember(crossed map[*Block]bool, defs []*Instr, sources map[*Instr][]*Block) {
	const maxDefs = 8 // beyond that, the lists would cost more than the searches
	if len(defs) > maxDefs {
		return
	}
	for b := range crossed {
		f.reachingTop[b] = nil
	}
	for _, def := range defs {
		cfg.BreadthFirst(sources[def], func(b *Block) []*Block {
			if !crossed[b] {
				return nil
			}
			f.reachingTop[b] = append(f.reachingTop[b], def)
			if f.outflows[b].passesThrough() {
				return b.Succs
			}
			return nil
		})
	}
}
