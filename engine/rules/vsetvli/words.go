package vsetvli

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/mir"
	"foldstep/engine/rules/vector"
	"foldstep/engine/words"
)

var fieldNames = [fieldCount]string{"AVL", "SEW", "LMUL", "ratio", "tail", "mask"}

func (f field) value(length avl, t mir.VType) string {
	tail, mask := mir.PolicyNames(t.Policy)
	return [fieldCount]string{length.String(), fmt.Sprint(1 << t.SEW), mir.GroupName(t.LMUL), fmt.Sprint(1 << max(0, t.Ratio())), tail, mask}[f]
}

// transition is "SEW 16 → 32", or from a state that is not known "SEW 32".
func (a *account) transition(f field, old state) string {
	was, now := f.value(old.avl, old.vtype), f.value(a.wanted, a.vtype)
	switch {
	case !old.known, f == avlField && !old.avl.known:
		return fieldNames[f] + " " + now
	case was == now:
		now = "the new " + now
	}
	return fmt.Sprintf("%s %s → %s", fieldNames[f], was, now)
}

// phrase words some changes, with those of one cause together: "SEW 16 → 32 and LMUL m1 → m2 for the vxor.vi from k.c:12".
func (a *account) phrase(changes []change, old state) string {
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, func(x, y change) int { return int(max(x.cause, returned)) - int(max(y.cause, returned)) })
	var clauses []string
	for len(changes) > 0 {
		first := changes[0]
		var transitions []string
		changes = slices.DeleteFunc(changes, func(c change) bool {
			if c.cause != first.cause || c.by != first.by {
				return false
			}
			transitions = append(transitions, a.transition(c.field, old))
			return true
		})
		clauses = append(clauses, words.List(transitions)+" "+a.purpose(first))
	}
	return strings.Join(clauses, "; ")
}

func (a *account) purpose(c change) string {
	switch c.cause {
	case demanded:
		return "for " + vector.Phrase(c.by)
	case returned:
		return fmt.Sprintf("to compute %s for %s", registerName(a.Operands[0].Reg), readerPhrase(c.by))
	case comesAlong:
		return "in passing"
	case keepsRatio:
		return "to keep the ratio"
	}
	return "for no reason that the rule knows"
}

func readerPhrase(in *mir.Instr) string {
	if _, ok := asSetting(in); ok {
		return "the vsetvli " + in.Place()
	}
	return "the " + strings.ToLower(strings.TrimPrefix(vector.Mnemonic(in), "Pseudo")) + " " + in.Place()
}

// origin says where a state comes from.
func (s state) origin() string {
	switch {
	case s.known:
		return fmt.Sprintf("%s, as set %s", s, s.from.Place())
	case s.from == nil:
		return "unknown at entry"
	}
	return "unknown after " + vector.Phrase(s.from)
}

// story words the way from one state.
func (a *account) story(old state) string {
	changes := a.changes(old)
	if old.known {
		if len(changes) == 0 {
			return "nothing changes"
		}
		return a.phrase(changes, old)
	}
	// What is agnostic, or follows from SEW and LMUL, goes without saying.
	has := func(f field) bool { return slices.ContainsFunc(changes, func(c change) bool { return c.field == f }) }
	changes = slices.DeleteFunc(slices.Clone(changes), func(c change) bool {
		return c.field >= tailField && c.of(a.vtype) != 0 || c.field == ratioField && has(sewField) && has(lmulField)
	})
	switch {
	case len(changes) > 0:
		return "the state is " + old.origin() + ", so " + a.phrase(changes, old)
	case len(a.demands) > 0:
		return fmt.Sprintf("the state is %s, and %s needs some valid vtype", old.origin(), vector.Phrase(a.demands[0].in))
	}
	return "the state is " + old.origin()
}

// summary words the ways from all states, with those that read alike together.
func (a *account) summary() string {
	const most = 3
	var stories []string
	paths := map[string][]string{}
	for _, old := range a.byWeight() {
		story := a.story(old)
		if _, told := paths[story]; !told {
			stories, paths[story] = append(stories, story), nil
		}
		if old.via != nil && !slices.Contains(paths[story], old.via.String()) {
			paths[story] = append(paths[story], old.via.String())
		}
	}
	var sentences []string
	for _, story := range stories[:min(most, len(stories))] {
		if from := paths[story]; len(stories) > 1 && len(from) > 0 {
			story = "from " + few(from) + ": " + story
		}
		sentences = append(sentences, vector.Sentence(story)+".")
	}
	if len(stories) > most {
		sentences = append(sentences, fmt.Sprintf("And %s.", words.Count(len(stories)-most, "more way")))
	}
	return strings.Join(sentences, " ")
}

// byWeight puts first the states that make the setting necessary. One that is unknown stands for all such.
func (a *account) byWeight() []state {
	var urgent, rest []state
	for _, old := range a.before {
		switch {
		case !old.known && slices.ContainsFunc(urgent, func(s state) bool { return !s.known }):
			first := urgent[slices.IndexFunc(urgent, func(s state) bool { return !s.known })]
			first.via = old.via
			urgent = append(urgent, first)
		case a.neededFrom(old):
			urgent = append(urgent, old)
		default:
			rest = append(rest, old)
		}
	}
	return append(urgent, rest...)
}

func few(items []string) string {
	const most = 3
	if len(items) > most {
		items = append(slices.Clip(items[:most-1]), words.Count(len(items)-most+1, "other"))
	}
	return words.List(items)
}
