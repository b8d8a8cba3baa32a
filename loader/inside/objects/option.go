package objects

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"foldstep/engine/inside"
)

// The offsets in a cl::opt.
const (
	optionOccurrences = 8
	optionName        = 16
	optionHelp        = 32
)

// optionValue is where a cl::opt keeps its value: 120 bytes in, or 128 up to LLVM 19.
func (r *Reader) optionValue() uint64 {
	const firstCompact = 20
	if r.release < firstCompact {
		return 128
	}
	return 120
}

var plausibleName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z][-A-Za-z0-9_]+$`) })

// OptionAt gives the cl::opt that code is after if it reads at an address, or 0.
func (r *Reader) OptionAt(address uint64) uint64 {
	if !r.library.IsVariable(address - r.offset) {
		return 0
	}
	for _, field := range []uint64{r.optionValue(), optionOccurrences, 0} {
		option := address - field
		if r.optionType(option) != "" && plausibleName().MatchString(r.textAt(option+optionName)) {
			return option
		}
	}
	return 0
}

// optionType is the rest of an option's mangled type, which starts with the type of its value.
// It is empty for an object that is no option.
func (r *Reader) optionType(option uint64) string {
	const firstMethod, mark = 16, "N4llvm2cl3optI"
	vtable := r.process.Word(option)
	if _, kind, found := strings.Cut(r.library.Vtables()[vtable-r.offset-firstMethod], mark); found {
		return kind
	}
	handleOccurrence, _ := r.library.FunctionAt(r.process.Word(vtable) - r.offset)
	if _, kind, found := strings.Cut(handleOccurrence.Mangled, mark); found {
		return kind
	}
	return ""
}

// Option reads a cl::opt.
func (r *Reader) Option(option uint64) *inside.Switch {
	s := &inside.Switch{Name: r.textAt(option + optionName), Help: oneLine(r.textAt(option + optionHelp))}
	kind, word := r.optionType(option), r.process.Word(option+r.optionValue())
	const ownStorage = "Lb0E"
	if len(kind) == 0 || !strings.HasPrefix(kind[1:], ownStorage) {
		return s
	}
	switch kind[0] {
	case 'b':
		s.Value = truth(word&1 == 1)
	case 'i':
		s.Value = number(int64(int32(word)))
	case 'j':
		s.Value = number(int64(uint32(word)))
	case 'l', 'm', 'x', 'y':
		s.Value = number(int64(word))
	}
	return s
}

func truth(yes bool) inside.Value {
	value := inside.Value{Kind: inside.Truth, Text: strconv.FormatBool(yes)}
	if yes {
		value.Number = 1
	}
	return value
}

func number(n int64) inside.Value {
	return inside.Value{Kind: inside.Number, Text: strconv.FormatInt(n, 10), Number: n}
}
