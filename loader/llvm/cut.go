package llvm

import (
	"slices"
	"strings"

	"foldstep/engine/lazy"
)

// moduleWide has the metadata that bears on every function.
var moduleWide = []string{"!llvm.module.flags", "!llvm.dbg.cu", "!llvm.errno.tbaa"}

// cutForBackEnd is a module with one function, and declarations of those that it calls.
func cutForBackEnd(module, function string) string {
	m := splitModule(module)
	own := m.symbol(function)
	m.keep(append([]string{own}, moduleWide...), func(part *modulePart) {
		if part.name != own {
			part.text = withoutBody(part.text)
		}
	})
	return m.String()
}

// cutForOptimiser is a module with one function, and the bodies of those that it may inline, which include the callees.
//
// What the optimiser makes of a function also depends on the rest of its file. optimised, which
// is the whole module after the optimiser, shows how, and the cut gets stand-ins that have the
// same effect. That does not always succeed, so the cut's code must be held against the file's.
func cutForOptimiser(module, optimised, function string, callees []string) string {
	m, after := splitModule(module), splitModule(optimised)
	own := m.symbol(function)
	var declared []*signature
	stillCalled := map[string]bool{} // by the optimised form of a function in the cut
	m.keep(append([]string{own}, moduleWide...), func(part *modulePart) {
		survivor := after.byName[part.name]
		isAskedFor := part.name == own || slices.ContainsFunc(callees, func(callee string) bool { return m.symbol(callee) == part.name })
		if callee := declarable(part, survivor); callee != nil && stillCalled[part.name] && !isAskedFor {
			part.text = callee.declaration(part, after)
			declared = append(declared, callee)
		} else if signatureOf(survivor) != nil {
			for _, name := range survivor.mentions() {
				stillCalled[name] = true
			}
		}
		if part.name == own {
			part.text = notDiscardable(part.text)
		}
	})
	for _, callee := range declared {
		m.setConvention(callee)
	}
	return m.String() + m.standIns(own, after)
}

var localLinkage = lazy.Regexp(`^(define|declare) (internal|private) `)

// notDiscardable keeps the optimiser from deleting an inline function that nothing calls any more.
func notDiscardable(definition string) string {
	if rest, inline := strings.CutPrefix(definition, "define linkonce"); inline {
		return "define weak" + rest
	}
	return definition
}

var (
	definitionLinkage = lazy.Regexp(`^declare (linkonce(_odr)?|weak(_odr)?|available_externally) `)
	definitionOnly    = lazy.Regexp(` comdat(\([^)]*\))?| (personality|prefix|prologue) .*| ![\w.]+ ![0-9]+`)
)

// withoutBody makes a declaration of a function's definition. A call of it stays the same instruction.
func withoutBody(text string) string {
	header, defined := strings.CutPrefix(text, "define ")
	if !defined {
		return text
	}
	header, _, _ = strings.Cut(header, " {\n")
	header = "declare " + definitionOnly().ReplaceAllString(header, "")
	return definitionLinkage().ReplaceAllString(localLinkage().ReplaceAllString(header, "declare dso_local "), "declare ") + "\n"
}

var debugVersion = lazy.Regexp(`^![0-9]+ = !\{i32 2, !"Debug Info Version"`)

// withoutPlaces takes out the debug locations that foldstep gave to the user's IR.
func withoutPlaces(module string) string {
	m := splitModule(withoutLocations(module))
	var roots []string
	for _, part := range m.parts {
		if strings.HasPrefix(part.name, "@") {
			roots = append(roots, part.name)
		}
	}
	if flags := m.byName["!llvm.module.flags"]; flags != nil {
		own := slices.DeleteFunc(mention().FindAllString(flags.text, -1)[1:], func(name string) bool {
			return m.byName[name] == nil || debugVersion().MatchString(m.byName[name].text)
		})
		if len(own) > 0 {
			flags.text = flags.name + " = !{" + strings.Join(own, ", ") + "}\n"
			roots = append(roots, flags.name)
		}
	}
	m.keep(roots, func(*modulePart) {})
	return m.String()
}
