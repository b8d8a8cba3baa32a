package debuggertest

import (
	"fmt"
	"strings"

	"foldstep/engine/rule"
	"foldstep/engine/trace"
)

var (
	relevant = &trace.Guard{ID: "relevant", Kind: trace.Profitability, Otherwise: "{} needs nothing."}
	oneExit  = &trace.Guard{ID: "one-exit", Kind: trace.Limitation, Needs: "The loop has one exit.", Why: "Only one is looked at."}
	liveOut  = &trace.Guard{ID: "live-out", Kind: trace.Correctness, Needs: "No tail lane is read later.", Why: "It would differ."}
	inRange  = &trace.Guard{ID: "in-range", Kind: trace.Correctness}
)

// Module has a function with nothing to decide, one with loops, one with a graph, and one that cannot be read.
func Module() Source {
	return Source{Long("plain", 6, 0), Loops(), Graph(), {Function: "broken"}}
}

// listing numbers some lines from 10, and keys them from 1.
func listing(form trace.Form, texts ...string) *trace.Listing {
	l := &trace.Listing{Form: form}
	for i, text := range texts {
		l.Lines = append(l.Lines, newLine(trace.Key(i+1), text))
		l.Lines[i].Number = i + 10
	}
	return l
}

func newLine(key trace.Key, text string) *trace.Line {
	line := &trace.Line{Key: key, Text: text}
	result, rest, defines := strings.Cut(text, " = ")
	if name, _, _ := strings.Cut(result, ":"); defines {
		line.Defines = []string{name}
	} else {
		rest = text
	}
	line.Opcode, _, _ = strings.Cut(rest, " ")
	return line
}

func decision(id, subject string, at trace.Key, detail trace.Detail) trace.Step {
	step := trace.Step{Kind: trace.Decision, Provenance: trace.Model, Verdict: trace.Applied, Rule: id, Subject: subject, At: at, Detail: &detail}
	for _, check := range detail.Checks {
		if check.Status == trace.Fails && step.Guard == nil {
			step.Verdict, step.Guard, step.Detail.Reason = trace.Rejected, check.Guard, check.Text
		}
	}
	return step
}

func routine(subject string, at trace.Key) trace.Step {
	return trace.Step{Kind: trace.Decision, Provenance: trace.Model, Verdict: trace.Rejected, Rule: "test.tidy", Subject: subject, At: at, Guard: relevant, Routine: true}
}

func replace(key trace.Key, text string) []trace.Edit {
	return []trace.Edit{{Op: trace.Replace, Key: key, Line: newLine(key, text)}}
}

// Loops has two loops in one pass. Its steps: 0 the pass; 1 the first loop,
// with 2 applied, 3 routine and 4 refused; 5 the second loop, with 6 applied.
func Loops() *trace.Trace {
	code := listing(trace.MIR, "%count = START %n", "VPST 4", "%loaded = LOAD %p", "%other = LOAD %q", "%best = MAX %best, %loaded",
		"END %count", "%again = START %m", "STORE %best, 名前 \x1b[31m", "END %again")
	for key, slot := range map[int]trace.Slot{1: trace.HeadSlot, 2: trace.ThenSlot, 3: trace.ElseSlot} {
		code.Lines[key].Slot = slot
	}
	for _, line := range code.Lines[1:6] {
		line.Loop = 1
	}
	code.Lines[2].Margin = "then"
	holds := trace.Check{Guard: oneExit, Finding: rule.Holds("It leaves at line 15.").At(6)}
	path := trace.Node{Text: "MAX writes every lane", At: 5, Children: []trace.Node{{Text: "LOAD zeroes the tail", At: 3}}}
	fails := trace.Check{Guard: liveOut, Finding: rule.Fails("%%best is read on line 17.").At(5, 8).Try("merge into %%best.").Because(path)}
	var r rule.Recorder
	r.Pass("loops", func(pass *rule.Summary) {
		pass.Listing = code
		r.Group(rule.Subject{Name: "bb.1", At: 2}, func(loop *rule.Summary) {
			loop.Outcome.Result, loop.Verdict = "hardware loop", trace.Rejected
			r.Add(decision("test.keep", "%count", 1, trace.Detail{Reason: "It is kept.", Checks: []trace.Check{holds}, Edits: replace(1, "%count = DLS %n")}))
			r.Add(routine("%other", 4))
			r.Add(decision("test.predicate", "bb.1", 2, trace.Detail{Checks: []trace.Check{holds, fails, {Guard: inRange, Finding: trace.Finding{Status: trace.NotReached}}}}))
		})
		r.Group(rule.Subject{Name: "bb.2", At: 8}, func(loop *rule.Summary) {
			loop.Outcome.Result = "tail-predicated"
			r.Add(decision("test.keep", "%again", 7, trace.Detail{Reason: "It is kept too.", Edits: replace(7, "%again = DLSTP %m")}))
		})
	})
	return &trace.Trace{Function: "loops", Target: "test", Steps: r.Steps()}
}

// Graph has one refusal, on a node with values and chains on both sides.
func Graph() *trace.Trace {
	code := listing(trace.DAG, "t0: ch = EntryToken", "t1: i64 = Register %0", "t2: i32,ch = load t0, t1", "t3: i32 = freeze t2", "t4: ch = store t2:1, t3")
	code.Lines[2].Reads = []trace.Read{{Key: 1, Chain: true}, {Key: 2}}
	code.Lines[3].Reads = []trace.Read{{Key: 3}}
	code.Lines[4].Reads = []trace.Read{{Key: 3, Chain: true}, {Key: 4}}
	var r rule.Recorder
	r.Pass("combine", func(pass *rule.Summary) {
		pass.Listing = code
		r.Add(decision("test.push", "t2", 3, trace.Detail{
			Checks: []trace.Check{{Guard: inRange, Finding: rule.Fails("t2 is a load."), Essential: true}},
			Panels: []trace.Node{{Text: "Worklist", Children: []trace.Node{{Text: "t4 store"}}}},
		}))
	})
	return &trace.Trace{Function: "graph", Steps: r.Steps()}
}

// Long has a pass of so many steps, on a tenth as many lines. Unless every is 0,
// one step in every so many rewrites a line, and the next is refused.
func Long(function string, steps, every int) *trace.Trace {
	texts := make([]string, steps/10+1)
	for i := range texts {
		texts[i] = fmt.Sprintf("%%%d:vr = PseudoVADD_VV_M1 $noreg, %%%d, killed %%%d, -1, 5 /* e32 */, 3 /* ta, ma */", i, i/2, i/3)
	}
	var r rule.Recorder
	r.Pass("long", func(pass *rule.Summary) {
		pass.Listing, pass.Reason = listing(trace.MIR, texts...), "The pass is long."
		for i := range steps {
			line := pass.Listing.Lines[i/10]
			switch subject := line.Defines[0]; {
			case every > 0 && i%every == 0:
				r.Add(decision("test.shorten", subject, line.Key, trace.Detail{Edits: replace(line.Key, strings.Replace(line.Text, "-1", fmt.Sprint(i), 1))}))
			case every > 0 && i%every == 1:
				fails := trace.Check{Guard: liveOut, Finding: rule.Fails("It is read at both ends.").At(1, trace.Key(len(texts)))}
				r.Add(decision("test.fold", subject, line.Key, trace.Detail{Checks: []trace.Check{fails}}))
			default:
				r.Add(routine(subject, line.Key))
			}
		}
	})
	return &trace.Trace{Function: function, Steps: r.Steps()}
}
