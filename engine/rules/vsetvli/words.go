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
	if s.known {
		return fmt.Sprintf("%s, as set %s", s, strings.Replace(s.from.Place(), "from ", "for ", 1))
	}
	return "unknown " + s.lost()
}

func (s state) lost() string {
	if s.from == nil {
		return "at entry"
	}
	return "after " + vector.Phrase(s.from)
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
	unknown := "nothing is known " + a.whereUnknown()
	switch {
	case len(changes) > 0:
		return unknown + ", so it sets " + a.phrase(changes, old)
	case len(a.demands) > 0:
		return fmt.Sprintf("%s, and %s needs some valid vtype", unknown, vector.Phrase(a.demands[0].in))
	}
	return unknown
}

// whereUnknown words together all the places where the state is lost, since the rest of their story is the same.
func (a *account) whereUnknown() string {
	var places []string
	for _, s := range a.before {
		if !s.known {
			places = appendNew(places, s.lost())
		}
	}
	if len(places) > 2 {
		places = []string{places[0], "in " + words.Count(len(places)-1, "other place")}
	}
	return strings.Join(places, " or ")
}

// edge names the way by which a state arrives.
func (a *account) edge(s state) string {
	if loop := a.loops.Around(s.join); loop != nil && loop.Header == s.join && loop.Contains(s.via) {
		return "the loop's end"
	}
	return s.via.String()
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// summary words the ways from all states, with those that read alike together.
func (a *account) summary() string {
	const most = 3
	var stories []string
	paths := map[string][]string{}
	for _, old := range a.byWeight() {
		story := a.story(old)
		if stories = appendNew(stories, story); old.via != nil {
			paths[story] = appendNew(paths[story], a.edge(old))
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

// byWeight puts first the states that make the setting necessary.
func (a *account) byWeight() []state {
	var urgent, rest []state
	for _, old := range a.before {
		if a.neededFrom(old) {
			urgent = append(urgent, old)
		} else {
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
