package source

import (
	"strings"

	"github.com/ianlancetaylor/demangle"
)

const log2LongestName = 10

// Demangle gives the C++ or Rust name behind a symbol, or "" if there is none.
func Demangle(symbol string) string {
	if !strings.HasPrefix(symbol, "_") {
		return ""
	}
	name, _ := demangle.ToString(symbol, demangle.LLVMStyle, demangle.MaxLength(log2LongestName))
	return name
}

// Label is the name to show for a function.
func (f Function) Label() string {
	if f.Demangled != "" {
		return f.Demangled
	}
	return f.Name
}

// Spellings lists the names that a user may call a function by: for a template,
// ns::dot<int>(int*) with and without its result, ns::dot<int>, ns::dot, dot<int> and dot.
func (f Function) Spellings() []string {
	names := []string{f.Name, "@" + f.Name}
	if f.Demangled == "" {
		return names
	}
	instance, _ := demangle.ToString(f.Name, demangle.LLVMStyle, demangle.MaxLength(log2LongestName), demangle.NoParams)
	qualified := f.ShortName()
	arguments := strings.TrimPrefix(instance, qualified)
	names = append(names, f.Demangled, f.Demangled[max(0, strings.Index(f.Demangled, instance)):], instance)
	for found := true; found; _, qualified, found = strings.Cut(qualified, "::") {
		names = append(names, qualified, qualified+arguments)
	}
	return names
}

// ShortName is the name without parameters of any kind.
func (f Function) ShortName() string {
	if f.Demangled == "" {
		return f.Name
	}
	return demangle.Filter(f.Name, demangle.LLVMStyle, demangle.MaxLength(log2LongestName), demangle.NoParams, demangle.NoTemplateParams)
}

// NameParts splits a demangled name into its scopes, its own part, and its template arguments and
// parameters: ns::Vec<int>::dot<float>(float*) gives ns and Vec, dot, and <float>(float*).
func (f Function) NameParts() (scopes []string, own, rest string) {
	scopes = strings.Split(f.ShortName(), "::")
	last := len(scopes) - 1
	own = scopes[last]
	instance, _ := demangle.ToString(f.Name, demangle.LLVMStyle, demangle.MaxLength(log2LongestName), demangle.NoParams)
	if start, at := strings.Index(f.Demangled, instance), strings.LastIndex(instance, own); start >= 0 && at >= 0 {
		rest = f.Demangled[start+at+len(own):]
	}
	return scopes[:last], own, rest
}
