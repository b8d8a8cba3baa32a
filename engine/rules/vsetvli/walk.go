package vsetvli

import "foldstep/engine/mir"

// A point is a place between instructions: above an instruction, or with nil at the end of the block.
type point struct {
	block *mir.Block
	below *mir.Instr
}

func above(in *mir.Instr) point { return point{in.Block, in} }

// A trail is a point that a walk has got to, with what it has learnt on the way.
type trail[S comparable] struct {
	point
	learnt S
}

// spread follows every trail once, nearest first.
func spread[S comparable](start trail[S], follow func(trail[S]) []trail[S]) {
	seen := map[trail[S]]bool{}
	for pending := []trail[S]{start}; len(pending) > 0; pending = pending[1:] {
		if t := pending[0]; !seen[t] {
			seen[t] = true
			pending = append(pending, follow(t)...)
		}
	}
}

// A crosser wants to know the edges that a walk backwards takes.
type crosser interface{ cross(pred, block *mir.Block) }

// walkBack visits the instructions on every path to a point, until visit says to stop. It is shown nil for the function's entry.
func walkBack[S comparable](from point, learnt S, visit func(*mir.Instr, *S) (onward bool)) {
	spread(trail[S]{from, learnt}, func(t trail[S]) (next []trail[S]) {
		in := t.block.Last
		if t.below != nil {
			in = t.below.Prev
		}
		for ; in != nil; in = in.Prev {
			if !in.IsDebug() && !visit(in, &t.learnt) {
				return nil
			}
		}
		for _, pred := range t.block.Preds {
			onward := trail[S]{point{block: pred}, t.learnt}
			if c, ok := any(&onward.learnt).(crosser); ok {
				c.cross(pred, t.block)
			}
			next = append(next, onward)
		}
		if t.block.Index == 0 {
			visit(nil, &t.learnt)
		}
		return next
	})
}

// walkOn visits the instructions on every path from one, until visit says to stop.
func walkOn[S comparable](from *mir.Instr, learnt S, visit func(*mir.Instr, *S) (onward bool)) {
	spread(trail[S]{point{from.Block, from.Next}, learnt}, func(t trail[S]) (next []trail[S]) {
		for in := t.below; in != nil; in = in.Next {
			if !in.IsDebug() && !visit(in, &t.learnt) {
				return nil
			}
		}
		for _, succ := range t.block.Succs {
			next = append(next, trail[S]{point{succ, succ.First}, t.learnt})
		}
		return next
	})
}
