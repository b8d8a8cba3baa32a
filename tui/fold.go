package tui

import "slices"

// A fold is a choice of rows of a listing. Each gap between them takes a line to show.
type fold struct {
	rows  []int        // in order
	whole map[int]bool // those that are wrapped rather than cut
	extra int          // the lines that wrapping adds
}

// foldAround chooses as many as fit of the wanted rows, the first mattering
// most. Room that is left goes to showing them whole, and then to their neighbours.
func foldAround(wanted []int, total, height int, linesFor func(row int) int) fold {
	f := fold{whole: map[int]bool{}}
	showWhole := func(row, most int) {
		if more := linesFor(row) - 1; !f.whole[row] && f.height()+more <= most {
			f.whole[row], f.extra = true, f.extra+more
		}
	}
	var taken []int
	for _, row := range wanted {
		if row >= 0 && f.add(row, height) {
			taken = append(taken, row)
			if len(taken) == 1 {
				showWhole(row, max(1, height/2))
			}
		}
	}
	for _, row := range taken {
		showWhole(row, height)
	}
	for grew := true; grew; {
		grew = false
		for _, row := range slices.Clone(f.rows) {
			grew = row > 0 && f.add(row-1, height) || grew
			grew = row+1 < total && f.add(row+1, height) || grew
		}
	}
	return f
}

// add takes a row if it is new and there is room for it.
func (f *fold) add(row, height int) bool {
	i, present := slices.BinarySearch(f.rows, row)
	if present {
		return false
	}
	f.rows = slices.Insert(f.rows, i, row)
	if f.height() > height {
		f.rows = slices.Delete(f.rows, i, i+1)
		return false
	}
	return true
}

func (f *fold) height() int {
	height := len(f.rows) + f.extra
	for i := 1; i < len(f.rows); i++ {
		if f.rows[i] > f.rows[i-1]+1 {
			height++
		}
	}
	return height
}
