package grid_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"foldstep/engine/harness/harnesstest"
	"foldstep/engine/lanes"
	"foldstep/tui/grid"
)

// row makes a cell of each word. One that ends in X is wrong.
func row(name, cells string) lanes.Row {
	r := lanes.Row{Name: name, Span: 1}
	for word := range strings.FieldsSeq(cells) {
		c := lanes.Cell{Text: strings.TrimSuffix(word, "X")}
		if c.Text != word {
			c.Mark = lanes.Wrong
		}
		r.Cells = append(r.Cells, c)
	}
	return r
}

func TestLayouts(t *testing.T) {
	table := func(title string, body int, rows ...lanes.Row) lanes.Table {
		return lanes.Table{Title: title, Columns: 4, TailStart: body, Rows: rows, Beside: title == "with"}
	}
	pair := []lanes.Table{table("without", -1, row("m", "1 1 1 0"), row("q", "5 6 7 0")), table("with", -1, row("m", ""), row("q", "5 6 7 8X"))}
	for name, c := range map[string]struct {
		tables []lanes.Table
		width  int
		want   string
	}{
		"body and tail": {[]lanes.Table{table("", 3, row("%a", "1 2X 3 4"))}, 40, `
     0   1   2 │   3
%a   1   2   3 │   4
         ✗     │
          body │ tail
✗ wrong`},
		"a dull tail gives way": {[]lanes.Table{table("", 3, row("%a", "1000 2000 3000 4000"))}, 20, `
      0    1    2
%a 1000 2000 3000
 … and 1 in the tail`},
		"a wrong tail does not": {[]lanes.Table{table("", 3, row("%a", "1000 2000 3000 4000X"))}, 20, `
      0    1
%a 1000 2000
      2 │    3
%a 3000 │ 4000
        │    ✗
   body │ tail
✗ wrong`},
		"side by side": {pair, 40, `
  without            with
    0   1   2   3      0   1   2   3
m   1   1   1   0      (not there)
q   5   6   7   0      5   6   7   8
                                   ✗
✗ wrong`},
		"one below the other": {pair, 20, `
without
    0   1   2   3
m   1   1   1   0
q   5   6   7   0

with
    0   1   2   3
q   5   6   7   8
                ✗
✗ wrong`},
	} {
		if got := strings.Join(grid.Text(lanes.View{Tables: c.tables}, c.width), "\n"); got != c.want[1:] {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestNoLineIsTooWideAndNoWrongLaneIsLost(t *testing.T) {
	all := append(harnesstest.All(t, "examples/inputs/*"), harnesstest.Example(t, "arm-live-out.mir", "lol.tail-predicate/live-out-lanes"))
	for _, cases := range all {
		for i, step := range cases.Trace.Steps {
			if s := cases.At(i); s == nil || step.Routine || s.Step != i {
				continue
			}
			for _, o := range []lanes.Options{{}, {AllRegisters: true}, {As: lanes.Type{Format: lanes.Hex, Width: 8}}, {As: lanes.Type{Width: 64}, VLEN: 512}} {
				view, _ := lanes.OfStep(cases, i, o)
				wrong := strings.Count(strings.Join(grid.Text(view, 1000), "\n"), "✗")
				for width := 1; width <= 120; width += 1 + width/16 {
					lines := grid.Text(view, width)
					for _, line := range lines {
						if ansi.StringWidth(line) > width {
							t.Fatalf("%q is wider than %d", line, width)
						}
					}
					if text := strings.Join(lines, "\n"); width >= 60 && strings.Count(text, "✗") != wrong {
						t.Fatalf("at a width of %d, a wrong lane is lost:\n%s", width, text)
					}
				}
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "%\x1b[2Ja\a"
	view := lanes.View{Scalars: []lanes.Scalar{{Name: name, Text: name}}, Notes: []string{name}, Tables: []lanes.Table{{Title: name, Columns: 2, TailStart: -1, Rows: []lanes.Row{row(name, "1 2")}}}}
	if text := strings.Join(grid.Text(view, 80), " "); strings.ContainsAny(text, "\x1b\a") {
		t.Errorf("got %q", text)
	}
}
