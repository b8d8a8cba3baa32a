package cfg

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func graphOf(successors ...[]int) Graph[int] {
	blocks := make([]int, len(successors))
	predecessors := make([][]int, len(successors))
	for from, targets := range successors {
		blocks[from] = from
		for _, to := range targets {
			predecessors[to] = append(predecessors[to], from)
		}
	}
	return Graph[int]{
		Blocks:       blocks,
		Index:        func(b int) int { return b },
		Successors:   func(b int) []int { return successors[b] },
		Predecessors: func(b int) []int { return predecessors[b] },
	}
}

func randomEdges(random *rand.Rand) [][]int {
	edges := make([][]int, 1+random.IntN(12))
	for i := range edges {
		edges[i] = random.Perm(len(edges))[:min(len(edges), 1+random.IntN(2))]
	}
	return edges
}

// reachable lists the blocks that some edges lead to without passing one block.
func reachable(from []int, avoid int, edges func(int) []int) (blocks []int) {
	BreadthFirst(from, func(b int) []int {
		if b == avoid {
			return nil
		}
		blocks = append(blocks, b)
		return edges(b)
	})
	return blocks
}

func TestDominatorsMatchTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		edges := randomEdges(random)
		g := graphOf(edges...)
		tree := g.Dominators()
		for _, a := range g.Blocks {
			bypassing := reachable([]int{0}, a, g.Successors)
			for _, b := range g.Blocks {
				if want := !slices.Contains(bypassing, b); tree.Dominates(a, b) != want {
					t.Fatalf("%v: %d dominates %d: want %v", edges, a, b, want)
				}
			}
		}
	}
}

func TestLoopsMatchTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		edges := randomEdges(random)
		g := graphOf(edges...)
		loops := g.Loops()
		live := reachable([]int{0}, -1, g.Successors)
		for _, header := range live {
			bypassing := reachable([]int{0}, header, g.Successors)
			latches := slices.DeleteFunc(slices.Clone(g.Predecessors(header)), func(b int) bool {
				return !slices.Contains(live, b) || slices.Contains(bypassing, b)
			})
			loop := loops.LoopOf(header)
			if heads := loop != nil && loop.Header == header; heads != (len(latches) > 0) {
				t.Fatalf("%v: %d heads a loop: %v", edges, header, heads)
			}
			if len(latches) == 0 {
				continue
			}
			body := append(reachable(latches, header, g.Predecessors), header)
			for _, b := range live {
				if want := slices.Contains(body, b); loop.Contains(b) != want || slices.Contains(loop.Blocks(), b) != want {
					t.Fatalf("%v: %d is in the loop of %d: want %v", edges, b, header, want)
				}
			}
		}
	}
}

func TestLoopOrder(t *testing.T) {
	// 1 holds the loops 2 and 3, and is followed by the loop 5.
	loops := graphOf([]int{1}, []int{2}, []int{2, 3}, []int{3, 4}, []int{1, 5}, []int{5, 6}, nil).Loops()
	var headers []int
	for _, loop := range append(loops.Outermost, loops.Outermost[1].Children...) {
		headers = append(headers, loop.Header)
	}
	if want := []int{5, 1, 2, 3}; !slices.Equal(headers, want) {
		t.Errorf("got %v, want %v", headers, want)
	}
}
