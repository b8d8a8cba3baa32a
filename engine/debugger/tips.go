package debugger

import (
	"cmp"
	"slices"

	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// Tip is a key that the status bar offers.
type Tip struct{ Keys, Does string }

// An offer is a command for the status bar, if it would do something now.
type offer struct {
	command string
	when    bool
	does    string // if not what the command's row says
}

// Tips lists the keys that are of most use now, the most useful first. None of them would do nothing.
func (d *Debugger) Tips() []Tip {
	var tips []Tip
	for _, o := range offers(d) {
		c := findCommand(o.command)
		if !o.when || c.unavailable(d) != nil {
			continue
		}
		tip := Tip{c.Keys[0], cmp.Or(o.does, c.brief, c.Name)}
		if line, _ := d.Bound(tip.Keys); Describe(line) != c {
			continue // another command has the key now
		}
		if c.Name == "down" {
			tip = Tip{"j/k", "move"}
		}
		if len(c.BackKeys) > 0 && len(c.BackKeys[0]) == 1 && o.does == "" {
			tip.Keys += "/" + c.BackKeys[0]
		}
		if !slices.ContainsFunc(tips, func(other Tip) bool { return other.Keys == tip.Keys }) {
			tips = append(tips, tip)
		}
	}
	return tips
}

func offers(d *Debugger) []offer {
	replay := []offer{{"play", true, ""}, {"move", true, ""}, {"speed", true, ""}}
	switch {
	case d.page != nil:
		return append(replay, pageOffers(d)...)
	case d.view == nil:
		return append(replay, listOffers(d)...)
	case d.focus == Lanes:
		return append(replay, laneOffers(d)...)
	case d.answering:
		return append(replay, answerOffers(d)...)
	}
	return append(replay, stepOffers(d)...)
}

// ownOffers are those of the commands that say for themselves when they are useful.
func ownOffers(d *Debugger) []offer {
	var found []offer
	for _, c := range commands() {
		if c.useful != nil {
			found = append(found, offer{c.Name, c.unavailable(d) == nil && c.useful(d), ""})
		}
	}
	return found
}

func pageOffers(d *Debugger) []offer {
	canMove := !d.text.fits || len(d.choices(Overlay, *d.page)) > 1
	return []offer{
		{"back", true, ""}, {"open", selectedEntry(d, Overlay).Command != "", ""},
		{"down", canMove, ""}, {"find", !d.text.fits, ""}, {"copy", true, ""},
	}
}

func listOffers(d *Debugger) []offer {
	rows, v := d.list.rows, d.inView()
	anotherHas := func(has func(*Function) bool) bool {
		return !slices.Contains([]int{none, d.selected}, nextAround(d.selected, forwards, len(rows), func(i int) bool { return has(&rows[i]) }))
	}
	return slices.Concat(
		[]offer{{"open", len(rows) > 0, ""}, {"down", d.focus == Functions && len(rows) > 1, ""}, {"refusal", anotherHas(hasRefusal), ""}},
		ownOffers(d),
		[]offer{{"find", len(rows) > 1, ""}, {"change", anotherHas(hasRewrite), ""}, {"focus", v != nil, ""}, {"back", backMove(d) != "", ""}})
}

func laneOffers(d *Debugger) []offer {
	view, _ := d.Lanes()
	return []offer{
		{"back", true, ""}, {"next", !d.answering, ""}, {"iteration", view.Iterations > 1, ""}, {"set", len(view.Inputs) > 0, ""},
		{"as", true, ""}, {"width", true, ""}, {"registers", true, ""},
	}
}

func answerOffers(d *Debugger) []offer {
	onEntry := d.focus == Overview
	return slices.Concat(
		[]offer{{"real", true, ""}, {"open", onEntry && selectedEntry(d, Overview).Command != "", ""}, {"focus", true, nextPaneName(d)}},
		ownOffers(d),
		[]offer{{"why", canAskWhy(d), whyDoes(d)}, {"lanes", d.focus == Code || d.focus == Source, ""}, {"next", true, "steps"}, {"back", backMove(d) != "", ""}, {"find", true, ""}})
}

// nextPaneName says where the tab key leads from the answer's panes.
func nextPaneName(d *Debugger) string {
	panes := d.Panes()
	next := panes[(slices.Index(panes, d.focus)+1)%len(panes)]
	return cmp.Or(map[Pane]string{Overview: "answer", Code: "assembly"}[next], string(next))
}

func whyDoes(d *Debugger) string {
	if d.focus == Overview || d.focus == Source {
		return "history"
	}
	return ""
}

func stepOffers(d *Debugger) []offer {
	step := d.current()
	_, nothingToWaive := d.obstacle("")
	_, recorded := d.source.(source.Recording)
	canStep := d.along(forwards, 1, d.isWithin) != d.position || d.along(backwards, 1, d.isWithin) != d.position
	canSkip := !recorded && step.Provenance == trace.LLVM && explain.IsChange(step) && step.Pass != source.AssemblyStage
	return slices.Concat(
		[]offer{{"real", true, ""}, {"next", canStep, ""}, {"into", d.hasInside(), ""}},
		ownOffers(d),
		[]offer{
			{"out", d.guard != none, ""}, {"skip", canSkip, ""}, {"waive", nothingToWaive == nil, ""}, {"lanes", true, ""},
			{"why", canAskWhy(d), whyDoes(d)}, {"answer", hasAnswer(d), ""}, {"focus", d.has(Source), ""},
			{"refusal", d.view.Tally.Rejected+d.view.Tally.Unknown > 0, ""}, {"continue", len(d.breakpoints) > 0, ""},
			{"break", true, ""}, {"find", true, ""}, {"change", len(d.view.editing) > 0, ""}, {"focus", true, ""}, {"back", backMove(d) != "", ""},
		})
}
