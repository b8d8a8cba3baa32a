package cause

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/compare"
	"foldstep/engine/dump"
	"foldstep/engine/source"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// mostCauses is how many are worked out in full, unless all are asked for.
const mostCauses = 4

func (s *search) answer(ctx context.Context) (*Answer, error) {
	a := &Answer{Function: s.function, Target: s.command.Target, Goal: s.goal, Met: s.real.met, Found: s.real.found, Exhausted: s.exhausted}
	if s.goal.OfLoop() {
		a.State = s.loopState(s.real)
	} else if len(a.Found) > 0 && !s.remediesOnly {
		real, err := s.trace(ctx, s.starts[source.Optimiser].variant)
		if err != nil {
			return nil, err
		}
		a.Makers = makers(real, s.goal.Find(compare.Final(real)))
		a.State = strings.Join(s.refusals, " ")
		if s.goal.Pattern == Spill {
			a.State = s.spillState(real)
		}
	}
	ranked := s.ranked()
	if !s.All {
		ranked = ranked[:min(mostCauses, len(ranked))]
	}
	for i, t := range ranked {
		c, err := s.cause(ctx, t, (i == 0 || s.All) && !s.remediesOnly)
		if err != nil {
			return nil, err
		}
		a.Causes = append(a.Causes, c)
	}
	if len(a.Causes) == 0 {
		a.Next = s.next
		if !s.goal.Unwanted && !s.goal.OfLoop() && !a.Met {
			a.Instead = slices.DeleteFunc(s.goal.scope(s.real.code), func(line *trace.Line) bool { return line.Opcode == "" })
		}
		a.Intrinsics = s.targetIntrinsics()
	}
	s.tally(a)
	a.Notes = s.notes
	return a, ctx.Err()
}

// targetIntrinsics lists the target's own intrinsics among the instructions that the question is about.
func (s *search) targetIntrinsics() (names []string) {
	b := s.bodyAt(source.BackEnd)
	if b == nil || s.goal.OfLoop() {
		return nil
	}
	for in := range b.Instrs() {
		family, _, _ := strings.Cut(in.Intrinsic(), ".")
		name := "llvm." + in.Intrinsic()
		if slices.Contains([]string{"x86", "riscv", "arm", "aarch64"}, family) && b.distance(in) == 0 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// ranked orders the causes by how much they explain, and drops those that only repeat a better one.
func (s *search) ranked() (ranked []*trial) {
	found := slices.Clone(s.found)
	slices.SortStableFunc(found, func(a, b *trial) int { return cmp.Compare(s.score(a), s.score(b)) })
	for _, t := range found {
		if !slices.ContainsFunc(ranked, func(better *trial) bool { return repeats(better, t) }) {
			ranked = append(ranked, t)
		}
	}
	return ranked
}

// score is lower for a cause with fewer changes, of better kinds, nearer to the instruction, and with better code.
func (s *search) score(t *trial) (score int) {
	const notShorter, partly, slower = 3, 12, 100
	for i, c := range t.changes {
		if !slices.ContainsFunc(t.changes[:i], c.sameSubject) {
			score += int(c.rank) + c.distance/2
		}
	}
	if !t.met {
		score += partly + partly*len(t.found)/max(1, len(t.start.real.found))
	}
	if s.goal.OfLoop() {
		if _, costsMore := s.loopEffect(t); costsMore {
			score += slower
		}
	} else if s.goal.Unwanted && dump.Size(t.code) >= dump.Size(t.start.real.code) {
		score += notShorter
	}
	return score
}

// repeats reports whether two trials are about the same obstacles, such as one flag at two entries or one constant with two values.
func repeats(a, b *trial) bool {
	identities := func(t *trial) (ids []string) {
		for _, c := range t.changes.merged() {
			id := string(c.Obstacle) + " " + c.Subject
			if c.Obstacle == OtherBlock {
				id = string(c.Obstacle)
			}
			ids = append(ids, id)
		}
		slices.Sort(ids)
		return ids
	}
	readsAlike := slices.EqualFunc(a.changes.merged(), b.changes.merged(), func(x, y Change) bool {
		return x.Because == y.Because || x.Obstacle == OtherUse && x.If == y.If
	})
	return slices.Equal(identities(a), identities(b)) || readsAlike || onlyAddsTo(b, a)
}

// onlyAddsTo reports whether, to get one trial, the user would do all that a better one takes.
func onlyAddsTo(t, better *trial) bool {
	needs := func(t *trial) (parts []string) {
		for _, c := range t.changes {
			switch {
			case c.remedy == nil:
				return nil
			case c.remedy.Variant.Flags != nil:
				parts = append(parts, c.remedy.Variant.Flags...)
			default:
				parts = append(parts, c.remedy.Text)
			}
		}
		return parts
	}
	some, all := needs(better), needs(t)
	return some != nil && !slices.ContainsFunc(some, func(part string) bool { return !slices.Contains(all, part) })
}

// cause works a trial out. Its reason, and the far end of a range, are sought only in depth.
func (s *search) cause(ctx context.Context, t *trial, inDepth bool) (c Cause, err error) {
	t = s.tip(ctx, t, inDepth)
	c = Cause{Changes: t.changes.merged(), Variant: t.variant, Real: t.start.variant, Remedy: s.remedyFor(ctx, t)}
	for i, change := range c.Changes {
		if slices.Contains(t.variant.DropFlags, change.Subject) {
			if lost := s.takenAway(ctx, t.variant); lost != nil {
				c.Changes[i].Because = fmt.Sprintf("%s takes away the target's %s", change.Subject, words.List(lost))
			}
		}
	}
	for _, change := range t.changes {
		if change.caution != "" && !slices.Contains(c.Cautions, change.caution) {
			c.Cautions = append(c.Cautions, change.caution)
		}
	}
	code := t.code
	if s.goal.OfLoop() {
		c.Effect, c.CostsMore = s.loopEffect(t)
		code, err = s.source.Assemble(ctx, s.function, t.variant, false)
		if err != nil {
			return c, err
		}
	} else if !t.met {
		c.Effect = fmt.Sprintf("That leaves %d of the %d.", len(t.found), len(t.start.real.found))
	}
	c.Diff = compare.Code(t.start.real.code, code, s.function, s.function)
	if !s.command.Clang {
		c.IR, c.Flags = s.source.Standalone(t.variant)
	}
	if inDepth {
		c.Reason = s.reasonFor(ctx, t)
		if result := s.runBoth(ctx, &c); result != "" {
			c.Cautions = append(c.Cautions, result)
		}
	}
	return c, nil
}

// tally counts what was tried, and names the remedies that came to nothing.
func (s *search) tally(a *Answer) {
	a.Tried = map[Obstacle]int{}
	counted := map[string]bool{}
	for _, t := range s.made() {
		if t.err != nil && t.changes[0].Obstacle != Feature { // many features exclude each other
			a.Failures++
		}
		for _, c := range t.changes {
			if id := string(c.Obstacle) + c.Subject; t.err == nil && !counted[id] && c.If != "" {
				counted[id] = true
				a.Tried[c.Obstacle]++
			}
		}
		only := t.changes[0]
		if len(t.changes) > 1 || only.remedy == nil || only.Obstacle == Feature || only.edit != nil || s.works(t) || s.leadsOn(t) {
			continue
		}
		switch {
		case errors.Is(t.err, context.DeadlineExceeded):
			a.Refused = append(a.Refused, only.remedy.Text+" (LLVM takes too long)")
		case t.err != nil:
			a.Refused = append(a.Refused, fmt.Sprintf("%s (%s)", only.remedy.Text, firstLine(t.err)))
		case !slices.ContainsFunc(s.found, func(found *trial) bool { return found.changes.has(only) }):
			a.NoHelp = append(a.NoHelp, only.remedy.Text)
		}
	}
}

// conditions joins what some changes ask for, to follow "if".
func conditions(changes []Change) string {
	texts := make([]string, len(changes))
	for i, c := range changes {
		texts[i] = c.If
	}
	return strings.Join(slices.Compact(texts), ", and ")
}

// Conditions says what the cause's changes ask for, to follow "if".
func (c *Cause) Conditions() string { return conditions(c.Changes) }
