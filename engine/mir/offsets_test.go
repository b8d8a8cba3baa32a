package mir

import (
	"testing"

	"foldstep/engine/target"
)

func graph(successors ...[]int) *Function {
	f := NewFunction("f", target.Settings{Triple: "thumbv8.1m.main"}.Subtarget(nil), 0)
	for number := range successors {
		f.AddBlock(&Block{Number: number})
	}
	for from, list := range successors {
		for _, to := range list {
			f.Blocks[from].Succs = append(f.Blocks[from].Succs, f.Blocks[to])
			f.Blocks[to].Preds = append(f.Blocks[to].Preds, f.Blocks[from])
		}
	}
	return f
}

func TestOffsetsAllowForPadding(t *testing.T) {
	f := graph([]int{1}, []int{2}, []int{3}, nil)
	for i, opcode := range []string{"tMOVr", "t2MOVi", "t2B", "tMOVr"} {
		f.Blocks[i].Append(f.New(opcode))
		f.Blocks[i].Alignment = 4
	}
	offsets := MeasureOffsets(f, ThumbSize)
	// Nothing is known of the entry's address, and a t2B may yet shrink.
	for i, want := range []int{0, 2 + 3, 9, 13 + 2} {
		if got := offsets.Block(f.Blocks[i]); got != want {
			t.Errorf("block %d is at %d, want %d", i, got, want)
		}
	}
}
