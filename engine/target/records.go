package target

import (
	"iter"
	"sort"
	"strconv"
	"strings"
)

// records is a generated table: sorted lines of tab-separated fields, each
// beginning with a kind and a key. Being sorted, it is searched where it lies,
// and nothing is read at start-up.
//
//	op       NAME  operands effects [vector base | mve]   (keys of the next four kinds)
//	operands KEY   results flags:class:tie…
//	effects  KEY   size properties uses defs
//	vector   KEY   flags lmul widening rounding vl sew policy
//	mve      KEY   flags predicate lane-bits
//	reg      N     name encoding flags unit:lanes… part:reg…
//	part     N     name lanes
//	mask     NAME  preserved…
//	class    N     name bits widest subclasses… members…
//	feature  NAME  implied…
//	cpu      NAME  features… tuning…
type records string

// seek returns the text from the first line that does not sort before the prefix.
func (r records) seek(prefix string) string {
	text := string(r)
	lineAt := func(i int) string { return text[strings.LastIndexByte(text[:i], '\n')+1:] }
	return text[sort.Search(len(text), func(i int) bool { return lineAt(i) >= prefix }):]
}

// all yields the key and fields of every record of a kind.
func (r records) all(kind string) iter.Seq2[string, *fields] {
	return func(yield func(string, *fields) bool) {
		for line := range strings.Lines(r.seek(kind + "\t")) {
			f := &fields{strings.TrimSuffix(line, "\n")}
			if f.text() != kind || !yield(f.text(), f) {
				return
			}
		}
	}
}

// count is the number of records of a kind.
func (r records) count(kind string) int {
	first, next := r.seek(kind+"\t"), r.seek(kind+"\n")
	return strings.Count(first[:len(first)-len(next)], "\n")
}

// find returns the fields of one record, or nil.
func (r records) find(kind, key string) *fields {
	line, _, _ := strings.Cut(r.seek(kind+"\t"+key), "\n")
	if f := (&fields{line}); f.text() == kind && f.text() == key {
		return f
	}
	return nil
}

// fields reads a record from left to right. Fields past its end are empty.
type fields struct{ rest string }

func (f *fields) text() (field string) {
	field, f.rest, _ = strings.Cut(f.rest, "\t")
	return field
}

func (f *fields) number() int     { return number(f.text()) }
func (f *fields) words() []string { return strings.Fields(f.text()) }
func (f *fields) flags() flags    { return flags(f.text()) }

// flags is a set of letters.
type flags string

func (f flags) has(letter rune) bool { return strings.ContainsRune(string(f), letter) }

func numbers[T ~int | ~uint16](f *fields) []T {
	var list []T
	for _, word := range f.words() {
		list = append(list, T(number(word)))
	}
	return list
}

// number reads a decimal field; an empty one is -1.
func number(text string) int {
	if text == "" {
		return -1
	}
	n, _ := strconv.Atoi(text)
	return n
}

func laneMask(hex string) Lanes {
	n, _ := strconv.ParseUint(hex, 16, 64)
	return Lanes(n)
}
