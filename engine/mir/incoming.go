package mir

import "foldstep/engine/cfg"

// A flow remembers which definitions of one register reach which blocks. Without it,
// each loop of a long function would trace the same invariant all the way back to the entry.
type flow struct {
	arriving map[*Block][]*Instr
	basis    map[*Block]outflow // what arriving was worked out from
}

// An outflow is what one block passes on in a register.
type outflow struct {
	def  *Instr
	live bool
}

func (o outflow) passesThrough() bool { return o.live && o.def == nil }

func (d *ReachingDefs) outflow(b *Block, r *Register) outflow {
	return outflow{d.ExitDef(b, r), d.LiveOut(b, r)}
}

// dropStaleFlows forgets what followed from the old outflow of a block that has changed.
func (d *ReachingDefs) dropStaleFlows() {
	for r, known := range d.flows {
		for _, b := range d.suspect {
			if before, used := known.basis[b]; used && before != d.outflow(b, r) {
				delete(known.basis, b)
				known.forget(b.Succs)
			}
		}
	}
	d.suspect = nil
}

func (f *flow) forget(from []*Block) {
	cfg.BreadthFirst(from, func(b *Block) []*Block {
		_, settled := f.arriving[b]
		if delete(f.arriving, b); settled && f.basis[b].passesThrough() {
			return b.Succs
		}
		return nil
	})
}

// incoming lists the definitions of r that reach the top of a block. The list is not to be changed.
func (d *ReachingDefs) incoming(b *Block, r *Register) []*Instr {
	if len(d.suspect) > 0 {
		d.dropStaleFlows()
	}
	if d.flows[r] == nil {
		d.flows[r] = &flow{map[*Block][]*Instr{}, map[*Block]outflow{}}
	}
	known := d.flows[r]
	if defs, ok := known.arriving[b]; ok {
		return defs
	}
	var defs []*Instr
	sources := map[*Instr][]*Block{} // where the search met each definition
	fresh := map[*Block]bool{b: true}
	cfg.BreadthFirst(b.Preds, func(pred *Block) []*Block {
		out := d.outflow(pred, r)
		known.basis[pred] = out
		found, settled := known.arriving[pred]
		switch {
		case out.def != nil:
			found = []*Instr{out.def}
		case !out.live:
			return nil
		case !settled:
			fresh[pred] = true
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
	known.remember(fresh, defs, sources)
	return defs
}

// remember carries each definition forwards again, through the blocks that a search has just crossed.
func (f *flow) remember(crossed map[*Block]bool, defs []*Instr, sources map[*Instr][]*Block) {
	const mostDefs = 8 // beyond that, the lists would cost more than the searches
	if len(defs) > mostDefs {
		return
	}
	for b := range crossed {
		f.arriving[b] = nil
	}
	for _, def := range defs {
		cfg.BreadthFirst(sources[def], func(b *Block) []*Block {
			if !crossed[b] {
				return nil
			}
			if f.arriving[b] = append(f.arriving[b], def); f.basis[b].passesThrough() {
				return b.Succs
			}
			return nil
		})
	}
}
