package engine

import (
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// Demangle gives the C++ or Rust name behind a symbol, or "" if there is none.
func Demangle(symbol string) string {
	const log2LongestName = 10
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
