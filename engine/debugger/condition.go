package debugger

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"foldstep/engine/explain"
	"foldstep/engine/source"
	"foldstep/engine/trace"
)

// A condition picks out steps, for a breakpoint, a filter or a search. All its terms must hold.
type condition []term

type term struct {
	attribute *attribute
	pattern   string
	glob      bool
}

// A stepRef is one step of a view.
type stepRef struct {
	view  *view
	index int
}

func (s stepRef) step() *trace.Step { return s.view.Step(s.index) }

// lineAt gives a line as the step finds it, or an empty one.
func (s stepRef) lineAt(key trace.Key) *trace.Line {
	return cmp.Or(s.view.Timeline.Line(s.index, key), &noLine)
}

var noLine trace.Line

// An attribute is something about a step that a term can ask for.
type attribute struct {
	name  string
	holds func(t term, s stepRef) bool
	// known lists the names that can match; nil means that any can.
	known func(d *Debugger) []string
	// routine is set if asking for it means that routine steps are wanted too.
	routine bool
}

var (
	byVerdict  = &attribute{name: "verdict", holds: hasVerdict, known: verdictNames}
	byRule     = &attribute{name: "rule", holds: hasRule, known: ruleNames}
	byGuard    = &attribute{name: "guard", holds: failsGuard, known: guardNames, routine: true}
	byPass     = &attribute{name: "pass", holds: func(t term, s stepRef) bool { return t.matches(s.step().Pass) }}
	byFunction = &attribute{name: "function", holds: func(t term, s stepRef) bool { return t.matches(s.view.Trace.Function) }, known: functionNames}
	byOpcode   = &attribute{name: "opcode", holds: func(t term, s stepRef) bool { return t.matches(s.lineAt(s.step().At).Opcode) }}
	byValue    = &attribute{name: "value", holds: concernsValue, routine: true}
	byChange   = &attribute{name: "change", holds: changesValue}
	byLLVM     = &attribute{name: "llvm", holds: callsFunction, routine: true}
	byText     = &attribute{name: "text", holds: mentions}

	attributes = []*attribute{byVerdict, byRule, byGuard, byPass, byFunction, byLLVM, byOpcode, byValue, byChange, byText}
)

func newTerm(a *attribute, pattern string) term {
	return term{attribute: a, pattern: pattern, glob: strings.ContainsAny(pattern, "*?")}
}

func (t term) matches(name string) bool {
	if !t.glob {
		return name == t.pattern
	}
	matched, _ := path.Match(t.pattern, name)
	return matched && name != ""
}

func (t term) holds(s stepRef) bool { return t.attribute.holds(t, s) }

func (c condition) holds(s stepRef) bool {
	for _, t := range c {
		if !t.holds(s) {
			return false
		}
	}
	return true
}

func (c condition) wantsRoutine() bool {
	return slices.ContainsFunc(c, func(t term) bool { return t.attribute.routine || t.attribute == byVerdict && t.pattern == routine })
}

func (c condition) String() string {
	var words []string
	for _, t := range c {
		words = append(words, t.attribute.name, t.pattern)
	}
	return strings.Join(words, " ")
}

const routine = "routine"

func hasVerdict(t term, s stepRef) bool {
	step := s.step()
	if t.pattern == routine {
		return step.Routine
	}
	return t.matches(string(step.Verdict)) && (step.Kind == trace.Decision || explain.IsChange(step))
}

func hasRule(t term, s stepRef) bool {
	return t.matches(s.step().Rule) || t.matches(s.step().ShortRule())
}

func failsGuard(t term, s stepRef) bool {
	step := s.step()
	named := func(g *trace.Guard) bool {
		return t.matches(g.ID) || strings.Contains(t.pattern, "/") && (t.matches(step.Rule+"/"+g.ID) || t.matches(step.ShortRule()+"/"+g.ID))
	}
	if step.Detail == nil {
		return step.Guard != nil && named(step.Guard)
	}
	return slices.ContainsFunc(step.Detail.Checks, func(c trace.Check) bool {
		return !c.OK() && c.Status != trace.NotReached && named(c.Guard)
	})
}

func concernsValue(t term, s stepRef) bool {
	return t.matches(s.step().Subject) || t.defines(s.lineAt(s.step().At)) || changesValue(t, s)
}

func changesValue(t term, s stepRef) bool {
	detail := s.step().Detail
	return detail != nil && slices.ContainsFunc(detail.Edits, func(e trace.Edit) bool {
		return e.Line != nil && t.defines(e.Line) || t.defines(s.lineAt(e.Key))
	})
}

func (t term) defines(line *trace.Line) bool { return slices.ContainsFunc(line.Defines, t.matches) }

func mentions(t term, s stepRef) bool {
	step := s.step()
	return contains(step.Rule, t.pattern) || contains(step.Subject, t.pattern) ||
		step.Guard != nil && contains(step.Guard.ID, t.pattern) ||
		step.Detail != nil && (contains(step.Detail.Reason, t.pattern) || contains(step.Detail.Outcome.String(), t.pattern)) ||
		contains(s.lineAt(step.At).Text, t.pattern)
}

// contains ignores case unless what is sought has a capital.
func contains(text, sought string) bool {
	return strings.Contains(text, sought) || strings.Contains(strings.ToLower(text), sought)
}

// parseCondition reads pairs such as "rule vmerge-to-mask verdict rejected".
// The attribute may be left out where the name gives it away.
func parseCondition(d *Debugger, text string) (c condition, err error) {
	for words := strings.Fields(text); len(words) > 0; words = words[1:] {
		a := findAttribute(words[0])
		switch {
		case a == nil:
			a, err = guessAttribute(d, words[0])
			if err != nil {
				return nil, err
			}
		case len(words) == 1:
			return nil, fmt.Errorf("a name must follow %s", a.name)
		default:
			words = words[1:]
		}
		t := newTerm(a, words[0])
		if _, recorded := d.source.(source.Recording); !recorded && a.known != nil && !slices.ContainsFunc(a.known(d), t.matches) {
			return nil, d.unknown(a.name, t.pattern, a.known(d))
		}
		c = append(c, t)
	}
	return c, nil
}

func findAttribute(name string) *attribute {
	if i := slices.IndexFunc(attributes, func(a *attribute) bool { return a.name == name }); i >= 0 {
		return attributes[i]
	}
	return nil
}

func guessAttribute(d *Debugger, word string) (*attribute, error) {
	if strings.ContainsAny(word[:1], "%$") || len(word) > 1 && word[0] == 't' && strings.Trim(word[1:], "0123456789") == "" {
		return byValue, nil
	}
	t := newTerm(nil, word)
	var all []string
	for _, a := range attributes {
		names := namesFor(d, a)
		if slices.ContainsFunc(names, t.matches) {
			return a, nil
		}
		all = append(all, names...)
	}
	if looksLikeLLVMFunction().MatchString(word) {
		return byLLVM, nil
	}
	if word != strings.ToLower(word) {
		return byOpcode, nil
	}
	return nil, d.unknown("verdict, rule, guard, pass, function or opcode", word, all)
}
