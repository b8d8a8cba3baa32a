package explain

import (
	"fmt"
	"slices"

	"foldstep/engine/dump"
	"foldstep/engine/trace"
	"foldstep/engine/words"
)

// Answer says what happened to the function. For a whole compilation that is a
// few lines, with the question to ask next. It is the default report, and the
// debugger's first screen.
func (f *Function) Answer() []Entry {
	if !f.IsCompilation() {
		if entries := f.Outcomes(0, len(f.Trace.Steps)); len(entries) > 0 {
			return entries
		}
		return f.nothingDecided()
	}
	entries := f.whatIfResult()
	var omitted omissions
	for _, s := range f.sections(0, len(f.Trace.Steps)) {
		if s.minor && len(entries) > 0 {
			s.most = 0
		}
		for _, it := range head(s.items, s.most) {
			entries = append(entries, it.word()...)
		}
		if !s.uncounted {
			omitted.add(s.noun, len(s.items)-s.most)
		}
	}
	if len(entries) == 0 {
		entries = []Entry{{Sign: Neutral, Text: "No loop, refusal or fold stands out."}}
	}
	if len(omitted) > 0 {
		more := f.Medium.Either("--all has every step.", "n steps through all.")
		entries = append(entries, Entry{Kind: Quiet, Sign: Neutral, Text: "Not shown: " + omitted.String() + ". " + more})
	}
	return append(entries, f.nextQuestions(entries)...)
}

// Outcomes words what came of the steps from first up to end, at more length than an answer does.
func (f *Function) Outcomes(first, end int) []Entry {
	const most = 30
	var entries []Entry
	for _, s := range f.sections(first, end) {
		for _, it := range head(s.items, most) {
			if f.IsCompilation() {
				entries = append(entries, it.word()...)
			} else {
				entries = AppendSection(entries, it.word())
			}
		}
		entries = append(entries, AndMore(len(s.items)-most, s.noun)...)
	}
	return entries
}

// omissions counts what an answer leaves out, in the order of its sections.
type omissions []omission

type omission struct {
	noun  string
	count int
}

func (list *omissions) add(noun string, count int) {
	switch i := slices.IndexFunc(*list, func(o omission) bool { return o.noun == noun }); {
	case count <= 0:
	case i >= 0:
		(*list)[i].count += count
	default:
		*list = append(*list, omission{noun, count})
	}
}

func (list omissions) String() string {
	var counts []string
	for _, o := range list {
		counts = append(counts, words.Count(o.count, o.noun))
	}
	return words.List(counts)
}

func (f *Function) whatIfResult() []Entry {
	if last := f.Assembly(); isWhatIfAssembly(f.Step(last)) {
		return []Entry{{Sign: Caution, Text: f.Step(last).Explain().Reason, Command: GoTo(last)}}
	}
	return nil
}

func (f *Function) nothingDecided() []Entry {
	if len(f.Trace.Steps) == 0 {
		return nil
	}
	entries := Paragraphs(Prose, 0, f.Step(0).Explain().Reason)
	if f.Tally.Routine > 0 {
		entries = AppendText(entries, Quiet, 0, fmt.Sprintf("Rules looked and found nothing to do in %s.", words.Count(f.Tally.Routine, "routine step")))
	}
	return entries
}

// FinalCode is the assembly. It is empty unless LLVM was watched to the end.
func (f *Function) FinalCode() trace.Listing {
	if !f.IsCompilation() || f.Timeline.Form(f.Assembly()) != trace.Assembly {
		return trace.Listing{}
	}
	return f.Timeline.After(f.Assembly())
}

// Size words how long the assembly is. It is empty if there is none.
func (f *Function) Size() string {
	code := f.FinalCode()
	if code.Form == "" {
		return ""
	}
	return words.Count(dump.Size(&code), "instruction")
}
