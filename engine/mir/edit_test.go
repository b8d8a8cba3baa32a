package mir

import "testing"

func TestAnEmptyListOfLiveInsHasNoLine(t *testing.T) {
	f := graph(nil)
	b := f.Blocks[0]
	f.lastKey = 2
	b.Head = []SourceLine{{Number: 1, Text: "bb.0:"}}
	b.LiveIns = []LiveIn{{Reg: f.Register("$r1")}}
	b.LiveInLines = []SourceLine{{Number: 2, Text: "liveins: $r1"}}
	f.Listing()

	b.SetLiveIns(nil)
	if edits := f.Edits(); len(edits) != 1 || edits[0].Line != nil {
		t.Errorf("want the line deleted, got %+v", edits)
	}
	if lines := f.Listing().Lines; len(lines) != 1 {
		t.Errorf("want only the label, got %d lines", len(lines))
	}

	b.SetLiveIns([]LiveIn{{Reg: f.Register("$r2")}})
	if edits := f.Edits(); len(edits) != 1 || edits[0].Line.Text != "  liveins: $r2" {
		t.Errorf("want the line back, got %+v", edits)
	}
}
