package mir

import (
	"cmp"
	"slices"
	"strings"

	"foldstep/engine/passes"
	"foldstep/engine/target"
	"foldstep/loader/problem"
)

// A family holds what is assumed where a file does not say.
type family struct {
	arch            target.Arch
	triple, feature string
	passes          []string // the first is the default
}

var families = []family{
	{target.RISCV, "riscv64", "+v", []string{passes.VectorPeephole, passes.VLOptimizer, passes.Vsetvlis}},
	{target.ARM, "thumbv8.1m.main-none-eabihf", "+mve.fp", []string{passes.LowOverheadLoops}},
	{target.X86, "x86_64", "", []string{passes.None}},
}

func familyOf(arch target.Arch) family {
	for _, f := range families {
		if f.arch == arch {
			return f
		}
	}
	return family{passes: []string{passes.None}}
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
	if !slices.Contains(familyOf(s.Arch()).passes, s.Pass) && passes.Find(s.Pass) != nil {
		return problem.New("%s does not run on MIR for %s", s.Pass, cmp.Or(s.Triple, "this target")).
			Suggest("Leave out --pass, or give the target with -mtriple=.")
	}
	return nil
}

// passFor is the pass that was asked for, or else the one that suits the function's stage.
func (m *Module) passFor(e *entry) string {
	// riscv-insert-vsetvli makes each vector instruction read $vtype.
	body := m.doc.Text[min(e.body.start, e.body.end):e.body.end]
	if m.settings.Pass == "" && m.settings.Arch() == target.RISCV && strings.Contains(body, "implicit $vtype") {
		return passes.Vsetvlis
	}
	return cmp.Or(m.settings.Pass, familyOf(m.settings.Arch()).passes[0])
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
