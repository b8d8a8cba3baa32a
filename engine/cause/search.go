package cause

import (
	"context"
	"errors"
	"slices"
	"strings"

	"foldstep/engine/source"
)

// MostChanges is how many changes one cause may combine.
const MostChanges = 3

// Options says how to search.
type Options struct {
	// All tries every kind of change, and gives each cause its reason. Otherwise
	// the search ends with the first kinds that give a cause, and only the best gets a reason.
	All bool
	// Progress is told how many experiments have been made. It may be nil, and is called from any goroutine.
	Progress func(experiments int)
}

// ErrNoCompiler is the error for a source on which nothing can be tried.
var ErrNoCompiler = errors.New("causes are found by compiling again, which takes C, C++ or IR and an installed LLVM")

// Possible reports whether experiments can be made on a source.
func Possible(src source.Source) bool {
	_, can := src.(source.Experimenter)
	return can
}

// Find answers a question about a function, as the variant compiles it.
func Find(ctx context.Context, src source.Source, function string, v source.Variant, goal Goal, options Options) (*Answer, error) {
	if recorded, ok := src.(Recorded); ok {
		if answer, err := recorded.Answer(function, v, goal); answer != nil || err != nil {
			return answer, err
		}
	}
	about, err := newSubject(src, function, v)
	if err != nil {
		return nil, err
	}
	s, err := newSearch(ctx, about, goal, options)
	if err != nil {
		return nil, err
	}
	if !s.real.met {
		if err := s.run(ctx); err != nil {
			return nil, err
		}
	}
	return s.answer(ctx)
}

// A search tries changes in rounds, those that explain most first.
type search struct {
	*lab
	Options
	found     []*trial // that work, and need each of their changes
	exhausted bool
	// remediesOnly is set if only what the user can do is of interest, and not why it works.
	remediesOnly bool
	next         string   // as in Answer
	refusals     []string // of the inliner, where no cause came of them

	// The changes of the first round, which later ones combine with theirs.
	obstacles []set
	allAtOnce set
}

func newSearch(ctx context.Context, about *subject, goal Goal, options Options) (*search, error) {
	l := &lab{subject: about, goal: goal, progress: options.Progress, trials: map[string]*trial{}}
	if l.progress == nil {
		l.progress = func(int) {}
	}
	if goal.OfLoop() {
		if err := l.pickLoops(ctx); err != nil {
			return nil, err
		}
	}
	real, err := l.observeWithCode(ctx, l.base)
	if err != nil {
		return nil, err
	}
	l.real = real
	if goal.At.Line > 0 {
		l.lines = append(l.lines, goal.At)
	}
	for _, line := range real.found {
		l.lines = append(l.lines, line.Origin)
	}
	return &search{lab: l, Options: options}, l.prepare(ctx)
}

func (s *search) run(ctx context.Context) error {
	rounds := []func(context.Context) error{s.removeObstacles, s.changeSteps, s.changeAnything, s.combineChanges}
	for i, round := range rounds {
		if err := round(ctx); err != nil {
			return err
		}
		s.exhausted = i == len(rounds)-1
		if s.settled(i) || ctx.Err() != nil {
			break
		}
	}
	if err := s.changeSwitches(ctx); err != nil {
		return err
	}
	return ctx.Err()
}

// settled reports whether the rounds after the given one could only find causes that explain less.
func (s *search) settled(round int) bool {
	best := []rank{threshold, otherSwitch, otherMachine, otherMachine}[round]
	return !s.All && slices.ContainsFunc(s.found, func(t *trial) bool {
		return t.met && !slices.ContainsFunc(t.changes, func(c *change) bool { return c.rank > best })
	})
}

// attempt tries sets, and keeps the smallest part of each that works. It reports whether any did.
func (s *search) attempt(ctx context.Context, sets []set) bool {
	working := slices.DeleteFunc(s.tryAll(ctx, sets), func(t *trial) bool { return !s.works(t) })
	for _, t := range working {
		s.keep(ctx, t)
	}
	return len(working) > 0
}

// keep narrows a trial that works down to causes. It may hold several: each is found by leaving out a part of another.
func (s *search) keep(ctx context.Context, t *trial) {
	rest := t.changes
	if known := s.causeWithin(t); known != nil {
		rest = known.changes
	} else if smallest := s.smallest(ctx, t); s.add(smallest) {
		rest = smallest.changes
	}
	if len(rest) == len(t.changes) {
		return
	}
	var without []set
	for _, c := range rest {
		without = append(without, t.changes.without(c))
	}
	for _, other := range s.tryAll(ctx, without) {
		if s.works(other) && s.causeWithin(other) == nil {
			s.add(s.smallest(ctx, other))
		}
	}
}

func (s *search) causeWithin(t *trial) *trial {
	for _, known := range s.found {
		if t.changes.includes(known.changes) && known.progress >= t.progress {
			return known
		}
	}
	return nil
}

func (s *search) add(t *trial) bool {
	if len(t.changes.merged()) > MostChanges || s.causeWithin(t) != nil || s.onlyAnotherMachine(t) {
		return false
	}
	s.found = append(s.found, t)
	return true
}

// removeObstacles takes out what may stand in the way: one thing at a time, and then all at once, which finds those that only work together.
func (s *search) removeObstacles(ctx context.Context) error {
	const mostAlone, mostTogether = 64, 160
	var together, flags, unsigned []set
	for _, b := range s.bodies() {
		joint, apart := b.obstacles()
		usual, others := b.promises(b.entry == source.BackEnd || s.goal.OfLoop())
		s.obstacles = slices.Concat(s.obstacles, singly(joint), usual, singly(apart), others)
		if together == nil {
			together, flags, unsigned = singly(joint), usual, others
		}
	}
	s.obstacles = nearest(s.obstacles, mostAlone)
	if err := s.applyRemedies(ctx, nil); err != nil {
		return err
	}
	if err := s.tryInlining(ctx); err != nil {
		return err
	}
	s.attempt(ctx, s.obstacles)

	plain := slices.Concat(nearest(together, mostTogether)...)
	s.allAtOnce = slices.Concat(plain, slices.Concat(nearest(flags, mostTogether)...))
	s.attempt(ctx, []set{plain, s.allAtOnce, slices.Concat(plain, slices.Concat(nearest(unsigned, mostTogether)...))})
	if s.settled(0) || s.goal.Unwanted { // nearly any instruction goes on a large enough machine, so there features come last
		return nil
	}
	common, _, err := s.features(ctx)
	if err == nil && !s.attempt(ctx, singly(common)) {
		s.attempt(ctx, s.withObstaclesRemoved(singly(common)))
	}
	return err
}

// bodies lists the function at the entries where edits can help, the likeliest first.
func (s *search) bodies() (bodies []*body) {
	entries := []source.Entry{source.BackEnd, source.Optimiser}
	if s.goal.OfLoop() {
		entries = entries[1:] // by the back end the vectoriser has decided
	}
	for _, entry := range entries {
		if b := s.bodyAt(entry); b != nil {
			bodies = append(bodies, b)
		}
	}
	return bodies
}

// bodyAt is nil if the function cannot be edited at that entry.
func (l *lab) bodyAt(entry source.Entry) *body {
	if b := l.starts[entry].body; b != nil && b.entry == entry {
		return b
	}
	return nil
}

func (s *search) withObstaclesRemoved(sets []set) (larger []set) {
	if len(s.allAtOnce) == 0 {
		return nil
	}
	for _, changes := range sets {
		larger = append(larger, slices.Concat(changes, s.allAtOnce))
	}
	return larger
}

// changeSteps leaves out each pass and each combine, and flips the switches that no step is seen to read.
func (s *search) changeSteps(ctx context.Context) error {
	skips, err := s.skips(ctx)
	if err != nil {
		return err
	}
	s.attempt(ctx, singly(s.startUpSwitches()))
	// A release that cannot skip one cannot skip any.
	for _, kind := range []Obstacle{Pass, Combine} {
		ofKind := slices.DeleteFunc(slices.Clone(skips), func(changes set) bool { return changes[0].Obstacle != kind })
		if len(ofKind) == 0 {
			continue
		}
		if first := s.try(ctx, ofKind[0]); first.err == nil || errors.As(first.err, new(*source.Failure)) {
			s.attempt(ctx, ofKind)
		} else {
			s.notes = append(s.notes, "No "+string(kind)+" was left out: "+firstLine(first.err)+".")
		}
	}
	return nil
}

// changeAnything tries other constants and widths, and all the target's other features.
func (s *search) changeAnything(ctx context.Context) error {
	if s.goal.OfLoop() {
		return nil
	}
	// Other constants or widths end a spill only by leaving less to compute.
	if b := s.bodyAt(source.BackEnd); b != nil && s.goal.Pattern != Spill {
		s.attempt(ctx, slices.Concat(b.otherConstants(), b.otherWidths()))
	}
	if !s.goal.Unwanted { // a value that becomes a parameter takes its instructions away, and explains nothing by that
		for _, b := range s.bodies() {
			s.attempt(ctx, slices.Concat(b.unknownConstants(), b.alreadyWide()))
		}
	}
	if len(s.found) > 0 && !s.All {
		return nil
	}
	common, groups, err := s.features(ctx)
	if err != nil {
		return err
	}
	if s.goal.Unwanted {
		s.attempt(ctx, singly(common))
	}
	groups = s.compilable(ctx, groups)
	if !s.attempt(ctx, groups) && !s.goal.Unwanted {
		s.attempt(ctx, s.withObstaclesRemoved(groups))
	}
	return nil
}

// compilable splits the groups of features that LLVM refuses, until the parts go together.
func (s *search) compilable(ctx context.Context, groups []set) (parts []set) {
	const smallest = 3
	for len(groups) > 0 {
		var halves []set
		for _, t := range s.tryAll(ctx, groups) {
			switch middle := len(t.changes) / 2; {
			case t.err == nil:
				parts = append(parts, t.changes)
			case len(t.changes) > smallest:
				halves = append(halves, t.changes[:middle], t.changes[middle:])
			}
		}
		groups = halves
	}
	return parts
}

// combineChanges pairs the changes that did something to the code with each other, and with the nearest of the rest.
func (s *search) combineChanges(ctx context.Context) error {
	const mostEffective, mostOthers, mostPairs = 10, 12, 120
	if s.goal.OfLoop() {
		return nil // applyRemedies has gone from each obstacle to the next
	}
	var effective []set
	for _, t := range s.made() {
		if t.err == nil && len(t.changes.merged()) == 1 && !s.works(t) && t.changes[0].rank < otherProgram && !s.sameCode(t.code, t.start.real.code) {
			effective = append(effective, t.changes)
		}
	}
	slices.SortStableFunc(effective, func(a, b set) int { return int(a[0].rank - b[0].rank) })
	effective = effective[:min(mostEffective, len(effective))]
	pool := slices.Concat(effective, s.obstacles[:min(mostOthers, len(s.obstacles))])
	var pairs []set
	for i, second := range pool {
		for _, first := range pool[:i] {
			if pair := slices.Concat(first, second); !first[0].sameSubject(second[0]) && pair.fits() {
				pairs = append(pairs, pair)
			}
		}
	}
	s.attempt(ctx, pairs[:min(mostPairs, len(pairs))])
	return nil
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return strings.TrimSuffix(line, ".")
}
