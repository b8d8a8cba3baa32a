package mir

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"foldstep/engine/passes"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
)

// resolveTarget fills in the triple, and refuses a pass of another target.
func (m *Module) resolveTarget() error {
	s := &m.settings
	if s.Triple == "" {
		s.Triple = m.ir.Triple()
	}
	if s.Triple == "" {
		s.Triple = m.archByOpcodes().Facts().AssumedTriple
	}
	if pass := passes.Find(s.Pass); pass != nil && !slices.Contains(passes.Reading(trace.MIR, s.Arch()), pass) {
		return problem.New("%s does not run on MIR for %s", s.Pass, cmp.Or(s.Triple, "this target")).
			Suggest("Leave out --pass, or give the target with -mtriple=.")
	}
	return nil
}

// passFor is the pass that was asked for, or else the one that suits the function's stage.
func (m *Module) passFor(e *entry) string {
	if m.settings.Pass != "" {
		return m.settings.Pass
	}
	candidates := passes.Reading(trace.MIR, m.settings.Arch())
	if len(candidates) == 0 {
		return passes.None
	}
	body := m.doc.Text[min(e.body.start, e.body.end):e.body.end]
	for _, pass := range candidates {
		if pass.InputMark != "" && strings.Contains(body, pass.InputMark) {
			return pass.Name
		}
	}
	return candidates[0].Name
}

// archByOpcodes picks the target that has the most of the first opcodes which only one target has.
func (m *Module) archByOpcodes() (best target.Arch) {
	const enoughVotes, maxWords = 20, 20_000
	votes := map[target.Arch]int{}
	words := 0
	for word := range m.bodyWords() {
		owners := slices.DeleteFunc(target.Archs(), func(arch target.Arch) bool { return target.For(arch).Opcode(word) == nil })
		if len(owners) == 1 {
			votes[owners[0]]++
			if votes[owners[0]] > votes[best] {
				best = owners[0]
			}
		}
		words++
		if votes[best] == enoughVotes || words == maxWords {
			break
		}
	}
	return best
}

// bodyWords yields the words of all bodies, without lines of comment.
func (m *Module) bodyWords() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, e := range m.entries {
			for l := range e.body.lines(m.doc.Text) {
				if strings.HasPrefix(l.trimmed(), ";") {
					continue
				}
				for word := range strings.FieldsSeq(l.text) {
					if !yield(word) {
						return
					}
				}
			}
		}
	}
}

func (m *Module) subtarget(function string) (*target.Subtarget, error) {
	s := m.settings
	attributes, err := m.ir.Attributes(function)
	if err != nil {
		return nil, err
	}
	unstated := s.Tool == "" && s.CPU == "" && len(s.Features) == 0 && attributes["target-features"] == ""
	if feature := s.Arch().Facts().AssumedFeature; unstated && feature != "" {
		s.Features = []string{feature}
	}
	return s.Subtarget(attributes), nil
}
