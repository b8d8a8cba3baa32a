package llvm

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/dump"
	"foldstep/engine/lazy"
	"foldstep/engine/words"
)

// declarable gives the optimised signature of a function that is too large to be inlined, so that a declaration can stand in for
// it. It is nil for any other, and if the optimiser has changed the parameters, since the calls in the cut pass the old ones.
func declarable(part, survivor *modulePart) *signature {
	const mostLines = 100
	before, after := signatureOf(part), signatureOf(survivor)
	if before == nil || after == nil || strings.Count(survivor.text, "\n") <= mostLines {
		return nil
	}
	same := func(a, b parameter) bool { return a.kind == b.kind && a.value == b.value }
	if before.result != after.result || !slices.EqualFunc(before.parameters, after.parameters, same) {
		return nil
	}
	return after
}

// declaration stands in for a definition, with what the optimiser has inferred from its body.
func (s *signature) declaration(definition *modulePart, optimised *splitIR) string {
	var inferred []string
	if group := optimised.byName[s.attributeGroup()]; group != nil {
		_, list, _ := strings.Cut(group.text, "{")
		inferred = starting(dump.Split(list, ' '), "nofree", "nosync", "norecurse", "nounwind", "noreturn", "willreturn", "mustprogress", "cold", "memory(")
	}
	linkage := ""
	if slices.ContainsFunc(s.before, func(word string) bool {
		return slices.Contains([]string{"internal", "private", "dso_local", "hidden"}, word)
	}) {
		linkage = "dso_local"
	}
	return words.Join(" ", "declare", linkage, s.convention(), strings.Join(s.resultAttributes(), " "), s.result, s.name+parameterList(s.parameters),
		signatureOf(definition).attributeGroup(), strings.Join(inferred, " ")) + "\n"
}

// setConvention gives the calls of a function the convention that the optimiser has picked for it.
func (m *splitIR) setConvention(callee *signature) {
	if callee.convention() != "fastcc" {
		return
	}
	for _, part := range m.parts {
		if !part.kept || !strings.HasPrefix(part.text, "define ") {
			continue
		}
		for _, call := range linesWith(part.text, callee.name+"(") {
			part.text = strings.Replace(part.text, call, callOpcode().ReplaceAllString(call, "${0}fastcc "), 1)
		}
	}
}

var callOpcode = lazy.Regexp(`^  (%\S+ = )?(\w*tail )?(call|invoke) ((nnan|ninf|nsz|arcp|contract|afn|reassoc|fast) )*`)

func linesWith(text, part string) (lines []string) {
	if !strings.Contains(text, part) {
		return nil
	}
	for line := range strings.Lines(text) {
		if strings.Contains(line, part) {
			lines = append(lines, line)
		}
	}
	return lines
}

// standIns stands for the uses that the rest of the file makes of the static functions and variables in a cut.
// Without them the optimiser would inline a function for having one caller, or take a variable to keep its first value.
func (m *splitIR) standIns(own string, optimised *splitIR) string {
	var callers strings.Builder
	var escaping []string
	for _, part := range m.parts {
		if !part.kept || !isStatic(part.text) {
			continue
		}
		uses := m.usesLeftOut(part)
		if len(uses) == 0 && part.name != own {
			continue
		}
		before, after := signatureOf(part), signatureOf(optimised.byName[part.name])
		switch {
		case before == nil && !staysVariable(optimised.byName[part.name]):
		case before != nil && after != nil && after.convention() == "fastcc": // which it gets only if all its callers are known
			callers.WriteString(callerOf(before, after, uses))
		default:
			escaping = append(escaping, "ptr "+spelledName(part))
		}
	}
	if escaping != nil {
		fmt.Fprintf(&callers, "@llvm.compiler.used = appending global [%d x ptr] [%s], section \"llvm.metadata\"\n", len(escaping), strings.Join(escaping, ", "))
	}
	return callers.String()
}

var static = lazy.Regexp(`^(define|@\S+ =) (internal|private) `)

func isStatic(text string) bool { return static().MatchString(text) }

// staysVariable reports whether the optimiser has left a global in memory, and made neither a constant nor a flag of it.
func staysVariable(optimised *modulePart) bool {
	return optimised != nil && strings.Contains(optimised.text, " global ") && !strings.Contains(optimised.text, " global i1 ")
}

func spelledName(part *modulePart) string {
	_, name, _ := strings.Cut(part.text, "@")
	return "@" + name[:nameLength(name)]
}

// usesLeftOut lists the lines of the file that name a part, and are not in the cut.
func (m *splitIR) usesLeftOut(used *modulePart) (lines []string) {
	name := spelledName(used)
	for _, part := range m.parts {
		isInCut := part.kept && !strings.HasPrefix(part.text, "declare ")
		if isInCut || !strings.HasPrefix(part.name, "@") {
			continue
		}
		for _, line := range linesWith(part.read, name) {
			if slices.Contains(mention().FindAllString(line, -1), name) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// callerOf is a function that calls a static one, and tells the optimiser as much of the arguments as the file's own calls do.
func callerOf(before, after *signature, calls []string) string {
	parameters, arguments := slices.Clone(before.parameters), slices.Clone(before.parameters)
	for i, p := range before.parameters {
		if kept := slices.IndexFunc(after.parameters, func(other parameter) bool { return other.value == p.value }); kept >= 0 {
			parameters[i].attributes = slices.Concat(p.attributes, starting(after.parameters[kept].attributes, "range(", "nonnull"))
		} else if constant := constantArgument(calls, before.name, i); constant != "" {
			arguments[i].value = constant
		}
	}
	call := words.Join(" ", "call", before.convention(), strings.Join(before.resultAttributes(), " "), before.result, before.name+parameterList(arguments), "noinline")
	result, ending := "void", "ret void"
	if after.result != "void" { // else no caller reads it
		call, result, ending = "%foldstep.result = "+call, before.result, "ret "+before.result+" %foldstep.result"
	}
	name := `@"caller of ` + strings.Trim(before.name[1:], `"`) + `"`
	return fmt.Sprintf("define %s %s%s %s {\n  %s\n  %s\n}\n", result, name, parameterList(parameters), before.attributeGroup(), call, ending)
}

// constantArgument is the first number that a call passes for a parameter, or empty if none does.
func constantArgument(calls []string, callee string, index int) string {
	for _, line := range calls {
		if call := readSignature(line); call != nil && call.name == callee && index < len(call.parameters) {
			if value := call.parameters[index].value; literal().MatchString(value) {
				return value
			}
		}
	}
	return ""
}

var literal = lazy.Regexp(`^(-?[0-9].*|true|false|null)$`)
