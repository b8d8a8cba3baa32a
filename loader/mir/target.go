package mir

import (
	"cmp"
	"slices"
	"strings"

	"foldstep/engine/passes"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
)

// A family holds what is assumed where a file does not say.
type family struct {
	arch            target.Arch
	triple, feature string
}

var families = []family{
	{target.RISCV, "riscv64", "+v"},
	{target.ARM, "thumbv8.1m.main-none-eabihf", "+mve.fp"},
	{target.X86, "x86_64", ""},
}

func familyOf(arch target.Arch) family {
	for _, f := range families {
		if f.arch == arch {
			return f
		}
	}
	return family{}
}

// resolveTarget fills in the triple, and refuses a pass of another target.
func (m *Module) resolveTarget() error {
	s := &m.settings
	if s.Triple == "" {
		s.Triple = m.ir.Triple()
	}
	if s.Triple == "" {
		s.Triple = m.familyByOpcodes().triple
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

// familyByOpcodes picks the one table that knows the most words of the first bodies.
func (m *Module) familyByOpcodes() (best family) {
	const enough = 200
	var words []string
	for _, e := range m.entries {
		for l := range e.body.lines(m.doc.Text) {
			if len(words) < enough && !strings.HasPrefix(l.trimmed(), ";") {
				words = append(words, strings.Fields(l.text)...)
			}
		}
	}
	most := 0
	for _, f := range families {
		known := 0
		for _, word := range words {
			if target.For(f.arch).Opcode(word) != nil {
				known++
			}
		}
		if known > most {
			best, most = f, known
		} else if known == most {
			best = family{}
		}
	}
	return best
}

func (m *Module) subtarget(function string) (*target.Subtarget, error) {
	s := m.settings
	attributes, err := m.ir.Attributes(function)
	if err != nil {
		return nil, err
	}
	unstated := s.Tool == "" && s.CPU == "" && len(s.Features) == 0 && attributes["target-features"] == ""
	if feature := familyOf(s.Arch()).feature; unstated && feature != "" {
		s.Features = []string{feature}
	}
	return s.Subtarget(attributes), nil
}
