package vsetvli

import (
	"cmp"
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
func (a *account) transition(c change) string {
	now := c.value(a.wanted, a.vtype)
	switch {
	case len(c.was) == 0:
		return fieldNames[c.field] + " " + now
	case slices.Contains(c.was, now):
		now = "the new " + now
	}
	return fmt.Sprintf("%s %s → %s", fieldNames[c.field], strings.Join(c.was, "/"), now)
}

// phrase words some changes, with those of one cause together: "SEW 16 → 32 and LMUL m1 → m2 for the vxor.vi from k.c:12".
func (a *account) phrase(changes []change) string {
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
			transitions = append(transitions, a.transition(c))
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
		return "for " + registerName(a.Operands[0].Reg)
	case comesAlong:
		return "in passing"
	case keepsRatio:
		return "to keep the ratio"
	}
	return "for no reason that the rule knows"
}

// origin says where a state comes from.
func (s state) origin() string {
	if s.known {
		return fmt.Sprintf("%s, as set %s", s, s.from.Place())
	}
	return "unknown " + s.lost()
}

func (s state) lost() string {
	if s.from == nil {
		return "at entry"
	}
	return "after " + vector.Phrase(s.from)
}

// story words the way from the states that arrive by one edge. If one is not known, that is all that LLVM goes by.
func (a *account) story(states []state) string {
	lost := slices.IndexFunc(states, func(s state) bool { return !s.known })
	if lost < 0 {
		return cmp.Or(a.phrase(a.changesFromAny(states)), "nothing changes")
	}
	// What is agnostic, or follows from SEW and LMUL, goes without saying.
	changes := a.changes(states[lost])
	has := func(f field) bool { return slices.ContainsFunc(changes, func(c change) bool { return c.field == f }) }
	changes = slices.DeleteFunc(slices.Clone(changes), func(c change) bool {
		return c.field >= tailField && c.of(a.vtype) != 0 || c.field == ratioField && has(sewField) && has(lmulField)
	})
	unknown := "nothing is known " + states[lost].lost()
	switch {
	case len(changes) > 0:
		return unknown + ", so it sets " + a.phrase(changes)
	case len(a.demands) > 0:
		return fmt.Sprintf("%s, and %s needs some valid vtype", unknown, vector.Phrase(a.demands[0].in))
	}
	return unknown
}

// summary words the way from each predecessor, with those that read alike together. Those that make the setting necessary come first.
func (a *account) summary() string {
	const most = 2
	var edges, stories, sentences []string
	arrivals, edgesOf := map[string][]state{}, map[string][]string{}
	for _, urgent := range []bool{true, false} {
		for _, old := range a.before {
			if edge := a.edge(old); a.neededFrom(old) == urgent {
				edges, arrivals[edge] = appendNew(edges, edge), append(arrivals[edge], old)
			}
		}
	}
	for _, edge := range edges {
		story := a.story(arrivals[edge])
		stories, edgesOf[story] = appendNew(stories, story), append(edgesOf[story], edge)
	}
	if a.reader != nil {
		sentences = []string{fmt.Sprintf("It computes %s, which %s reads.", registerName(a.Operands[0].Reg), vector.AssemblyPhrase(a.reader))}
	}
	for _, story := range stories[:min(most, len(stories))] {
		if len(stories) > 1 {
			story = "from " + few(edgesOf[story]) + ": " + story
		}
		sentences = append(sentences, vector.Capitalize(story)+".")
	}
	if len(stories) > most {
		sentences = append(sentences, fmt.Sprintf("And %s in.", words.Count(len(stories)-most, "more way")))
	}
	return strings.Join(sentences, " ")
}

// edge names the way by which a state arrives.
func (a *account) edge(s state) string {
	if s.via == nil {
		return "the entry"
	}
	if loop := a.loops.LoopOf(s.join); loop != nil && loop.Header == s.join && loop.Contains(s.via) {
		return "the loop's end"
	}
	return s.via.String()
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func few(items []string) string {
	const most = 3
	if len(items) > most {
		items = append(slices.Clip(items[:most-1]), words.Count(len(items)-most+1, "other"))
	}
	return words.List(items)
}
