package vectorize

import (
	"foldstep/engine/loops"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// OneVectorAtATime keeps the vectoriser from interleaving.
var OneVectorAtATime = trace.Remedy{Pragma: "interleave_count(1)"}

// Advise words a remedy for this loop as a hint, with what it gives up here. The purpose follows the remedy's name.
func (l *Loop) Advise(remedy trace.Remedy, purpose string) string {
	remedy = loops.Fitted(remedy, l.Cycle)
	return words.Join(" ", words.Join(" ", remedy.String(), purpose)+".", remedy.GivesUp)
}
