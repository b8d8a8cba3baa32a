package symbols

import (
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"slices"
	"sort"
)

// A lineTable finds the compilation unit that an address belongs to.
type lineTable struct {
	data  *dwarf.Data
	units []unitRange // by start
}

type unitRange struct {
	start, end uint64
	unit       *dwarf.Entry
}

// readLineTable gives an empty table for a file without debug information.
func readLineTable(file *elf.File) *lineTable {
	table := &lineTable{}
	if file.Section(".debug_line") == nil {
		return table
	}
	data, err := file.DWARF()
	if err != nil {
		return table
	}
	table.data = data
	for entries := data.Reader(); ; entries.SkipChildren() {
		unit, err := entries.Next()
		if unit == nil || err != nil {
			break
		}
		ranges, _ := data.Ranges(unit)
		for _, r := range ranges {
			table.units = append(table.units, unitRange{r[0], r[1], unit})
		}
	}
	slices.SortFunc(table.units, func(a, b unitRange) int { return cmp.Compare(a.start, b.start) })
	return table
}

// Line gives the place in the source that an address was compiled from. It is line 0 if the library does not say.
func (l *Library) Line(address uint64) (file string, line int) {
	table := l.lines()
	i := sort.Search(len(table.units), func(i int) bool { return table.units[i].start > address }) - 1
	if i < 0 || address >= table.units[i].end {
		return "", 0
	}
	rows, err := table.data.LineReader(table.units[i].unit)
	if rows == nil || err != nil {
		return "", 0
	}
	// The rows are in order only within a function, which rules out LineReader.SeekPC.
	var row, next dwarf.LineEntry
	for rows.Next(&next) == nil {
		if row.File != nil && !row.EndSequence && row.Address <= address && address < next.Address {
			return row.File.Name, row.Line
		}
		row = next
	}
	return "", 0
}
