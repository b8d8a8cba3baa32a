package mir

import (
	"math/rand/v2"
	"slices"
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

// reachable lists the blocks that some edges lead to without passing one block.
func reachable(from []*Block, avoid *Block, edges func(*Block) []*Block) (blocks []*Block) {
	Flood(from, func(b *Block) []*Block {
		if b == avoid {
			return nil
		}
		blocks = append(blocks, b)
		return edges(b)
	})
	return blocks
}

func TestLoopsMatchTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	succs, preds := func(b *Block) []*Block { return b.Succs }, func(b *Block) []*Block { return b.Preds }
	for range 3000 {
		edges := make([][]int, 1+random.IntN(12))
		for i := range edges {
			edges[i] = random.Perm(len(edges))[:min(len(edges), 1+random.IntN(2))]
		}
		f := graph(edges...)
		loops, live := FindLoops(f), reachable(f.Blocks[:1], nil, succs)
		for _, header := range live {
			bypassing := reachable(f.Blocks[:1], header, succs)
			latches := slices.DeleteFunc(slices.Clone(header.Preds), func(b *Block) bool { return !slices.Contains(live, b) || slices.Contains(bypassing, b) })
			loop := loops.LoopOf(header)
			if heads := loop != nil && loop.Header == header; heads != (len(latches) > 0) {
				t.Fatalf("%v: %s heads a loop: %v", edges, header, heads)
			}
			if len(latches) == 0 {
				continue
			}
			body := append(reachable(latches, header, preds), header)
			for _, b := range live {
				if want := slices.Contains(body, b); loop.Contains(b) != want || slices.Contains(loop.Blocks(), b) != want {
					t.Fatalf("%v: %s is in the loop of %s: want %v", edges, b, header, want)
				}
			}
		}
	}
}

func TestLoopOrder(t *testing.T) {
	// 1 holds the loops 2 and 3, and is followed by the loop 5.
	loops := FindLoops(graph([]int{1}, []int{2}, []int{2, 3}, []int{3, 4}, []int{1, 5}, []int{5, 6}, nil))
	var headers []int
	for _, loop := range append(loops.Outermost, loops.Outermost[1].Children...) {
		headers = append(headers, loop.Header.Number)
	}
	if want := []int{5, 1, 2, 3}; !slices.Equal(headers, want) {
		t.Errorf("got %v, want %v", headers, want)
	}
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
