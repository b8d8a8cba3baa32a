package cause

import (
	"context"
	"slices"

	"foldstep/engine/source"
)

// Recipe is what is left of a cause when the code that it was found in may change: the kinds of
// obstacle that it removes, and what it changes in the command.
type Recipe struct {
	Obstacles []Obstacle
	Variant   source.Variant // without a module, pragmas or combines, which belong to one text
}

// Recipe is the cause as Confirm takes it.
func (c *Cause) Recipe() Recipe {
	r := Recipe{Variant: c.Variant}
	r.Variant.Module, r.Variant.Pragmas, r.Variant.SkipCombines = nil, nil, nil
	for _, change := range c.Changes {
		r.Obstacles = append(r.Obstacles, change.Obstacle)
	}
	return r
}

// Confirm reports whether a function misses a goal, and comes nearer to it with a recipe, unless that is empty.
// It takes a few compilations where Find takes hundreds.
func Confirm(ctx context.Context, src source.Source, function string, goal Goal, recipe Recipe) (bool, error) {
	about, err := newSubject(src, function, source.Variant{})
	if err != nil {
		return false, err
	}
	s, err := newSearch(ctx, about, goal, Options{})
	if err != nil || s.real.met || len(recipe.Obstacles) == 0 {
		return err == nil && !s.real.met, err
	}
	var inCommand set
	if v := recipe.Variant; v.Recompiles() {
		if !s.command.Clang {
			v.Flags = slices.DeleteFunc(slices.Clone(v.Flags), func(flag string) bool { return flag == "-mllvm" })
		}
		inCommand = set{{Change: Change{Obstacle: DriverFlag, Subject: v.String()}, entry: wholeFile, variant: v}}
	}
	sets, err := s.removalsOf(ctx, recipe.Obstacles)
	if len(sets) == 0 && inCommand != nil {
		sets = []set{nil}
	}
	for _, changes := range sets {
		if all := changes.with(inCommand...); all.fits() && s.works(s.try(ctx, all)) {
			return true, nil
		}
	}
	return false, err
}

// removalsOf lists the nearest ways to remove obstacles of some kinds from the code: one at a time, and then all at once.
func (s *search) removalsOf(ctx context.Context, kinds []Obstacle) (sets []set, err error) {
	const mostAlone = 8
	for _, b := range s.bodies() {
		joint, apart := b.obstacles()
		usual, others := b.promises(b.entry == source.BackEnd || s.goal.OfLoop())
		sets = slices.Concat(sets, singly(joint), usual, singly(apart), others, b.otherConstants(), b.otherWidths())
	}
	if slices.Contains(kinds, Combine) {
		skips, err := s.skips(ctx)
		return slices.DeleteFunc(skips, func(changes set) bool { return changes[0].Obstacle != Combine }), err
	}
	sets = slices.DeleteFunc(sets, func(changes set) bool { return len(changes) == 0 || !slices.Contains(kinds, changes[0].Obstacle) })
	if len(sets) < 2 {
		return sets, nil
	}
	return append(slices.Clone(nearest(sets, mostAlone)), slices.Concat(sets...)), nil
}
