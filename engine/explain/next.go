package explain

import (
	"fmt"
	"slices"

	"foldstep/engine/cause"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// nextQuestions says what to ask after reading an answer.
func (f *Function) nextQuestions(answer []Entry) []Entry {
	if cause.WorthSuggesting(f.Trace) {
		var obstacle string
		if prospects := cause.Prospects(f.Trace); len(prospects) > 0 && prospects[0].Step == f.Assembly() { // no step of the answer speaks of it
			obstacle = prospects[0].Obstacle
		}
		text := words.Join(" ", "Next:", obstacle, f.Medium.Either("--suggest", "T"), "tries flags and pragmas that may help.")
		return []Entry{{Kind: Hint, Text: text, Command: "suggest"}}
	}
	origin := f.lineToAskAbout(answer)
	if origin.Line == 0 {
		return nil
	}
	how := f.Medium.Either(fmt.Sprint("--at ", origin.Line), "w")
	return []Entry{{Kind: Hint, Text: "Next: " + how + " follows " + f.Place(origin) + " through every pass.", Origin: origin, Command: "why " + origin.Short()}}
}

// lineToAskAbout is the first line of the user's file that an answer speaks of, or else the one with the most instructions.
func (f *Function) lineToAskAbout(answer []Entry) trace.Origin {
	isUsers := func(origin trace.Origin) bool { return origin.Line > 0 && origin.File == f.File }
	if i := slices.IndexFunc(answer, func(e Entry) bool { return isUsers(e.Origin) }); i >= 0 {
		return answer[i].Origin
	}
	var longest trace.Origin
	sizes := map[trace.Origin]int{}
	for _, line := range f.FinalCode().Lines {
		if line.Opcode == "" || !isUsers(line.Origin) {
			continue
		}
		sizes[line.Origin]++
		if sizes[line.Origin] > sizes[longest] {
			longest = line.Origin
		}
	}
	return longest
}
