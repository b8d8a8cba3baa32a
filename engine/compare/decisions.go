package compare

import (
	"slices"
	"strings"

	"foldstep/engine/trace"
)

// Difference is a pair of decisions about the same thing. A side that has no such step is trace.NoStep.
type Difference struct{ A, B int }

// A choice is a step as far as it is compared.
type choice struct {
	index int
	topic topic
	result
}

// A topic is what two steps have to share to be about the same thing.
type topic struct{ pass, rule, subject, opcode string }

type result struct {
	verdict trace.Verdict
	guard   string
	routine bool
}

// decisions aligns the rules' decisions by rule and subject, and lists the pairs that differ, in the order they were taken.
func decisions(a, b *trace.Trace) []Difference {
	left, right := choices(a), choices(b)
	var differences []Difference
	for _, key := range alignments(left, right) {
		var pairs [][2]choice
		pairs, left, right = pair(left, right, key)
		for _, p := range pairs {
			if p[0].result != p[1].result && (!p[0].routine || !p[1].routine) {
				differences = append(differences, Difference{p[0].index, p[1].index})
			}
		}
	}
	for _, c := range left {
		if !c.routine {
			differences = append(differences, Difference{c.index, trace.NoStep})
		}
	}
	for _, c := range right {
		if !c.routine {
			differences = append(differences, Difference{trace.NoStep, c.index})
		}
	}
	slices.SortStableFunc(differences, func(x, y Difference) int { return x.when() - y.when() })
	return differences
}

// alignments lists the keys to pair steps by, surest first. An edit renumbers
// the values below it, so a number counts for less than order and result.
func alignments(left, right []choice) []func(choice) choice {
	surplus := map[topic]int{}
	for _, c := range left {
		surplus[c.topic.unnumbered()]++
	}
	for _, c := range right {
		surplus[c.topic.unnumbered()]--
	}
	return []func(choice) choice{
		func(c choice) choice {
			if surplus[c.topic.unnumbered()] == 0 {
				return choice{topic: c.topic.unnumbered()}
			}
			return choice{topic: c.topic, result: c.result}
		},
		func(c choice) choice { return choice{topic: c.topic.unnumbered(), result: c.result} },
		func(c choice) choice { return choice{topic: c.topic} },
		func(c choice) choice { return choice{topic: c.topic.unnumbered()} },
	}
}

func (d Difference) oneSided() bool { return d.A == trace.NoStep || d.B == trace.NoStep }

func (d Difference) when() int {
	if d.A == trace.NoStep {
		return d.B
	}
	return d.A
}

func choices(t *trace.Trace) (all []choice) {
	timeline := trace.NewTimeline(t)
	for i := range t.Steps {
		step := &t.Steps[i]
		if step.Kind != trace.Decision {
			continue
		}
		c := choice{i, topic{pass: step.Pass, rule: step.Rule, subject: step.Subject}, result{verdict: step.Verdict, routine: step.Routine}}
		if step.Guard != nil {
			c.guard = step.Guard.ID
		}
		if line := timeline.Line(i, step.At); line != nil && c.topic != c.topic.unnumbered() {
			c.topic.opcode = line.Opcode
		}
		all = append(all, c)
	}
	return all
}

// unnumbered makes one subject of %12 and %13, or of t5 and t6.
func (t topic) unnumbered() topic {
	stem := strings.TrimRight(t.subject, "0123456789")
	if stem == "t" || strings.HasSuffix(stem, "%") {
		t.subject = stem
	}
	return t
}

// pair matches choices with equal keys, first with first, and returns those left over too.
func pair(left, right []choice, key func(choice) choice) (pairs [][2]choice, restLeft, restRight []choice) {
	waiting := map[choice][]choice{}
	for _, c := range right {
		waiting[key(c)] = append(waiting[key(c)], c)
	}
	taken := map[int]bool{}
	for _, c := range left {
		if queue := waiting[key(c)]; len(queue) > 0 {
			pairs = append(pairs, [2]choice{c, queue[0]})
			taken[queue[0].index] = true
			waiting[key(c)] = queue[1:]
		} else {
			restLeft = append(restLeft, c)
		}
	}
	return pairs, restLeft, slices.DeleteFunc(right, func(c choice) bool { return taken[c.index] })
}
