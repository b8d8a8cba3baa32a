package dag_test

import (
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/dag"
	"foldstep/engine/seeded"
)

func argument(g *dag.Graph, register string) dag.Value {
	return g.Get(dag.Shape{Op: dag.CopyFromReg, Types: []dag.Type{"i32", dag.Chain}, Operands: []dag.Value{g.Entry(), g.Leaf(dag.Register, "i32", " "+register)}})
}

func add(g *dag.Graph, flags dag.Flags, x, y dag.Value) dag.Value {
	return g.Get(dag.Shape{Op: "add", Types: []dag.Type{"i32"}, Operands: []dag.Value{x, y}, Flags: flags})
}

func TestEqualNodesAreSharedWithTheFlagsOfBoth(t *testing.T) {
	g := dag.New(nil)
	x := argument(g, "%0")
	first := add(g, dag.NoSignedWrap|dag.NoUnsignedWrap, x, x)
	second := add(g, dag.NoSignedWrap, x, x)
	if first != second || first.Node.Text() != "t3: i32 = add nsw t2, t2" || x.UseCount() != 2 {
		t.Errorf("got\n%s", g)
	}
}

func TestReplacingMergesUsersThatBecomeEqual(t *testing.T) {
	g := dag.New(nil)
	x := argument(g, "%0")
	y := argument(g, "%1")
	one := g.Constant("i32", big.NewInt(1<<32-1))
	g.Root = g.Make("mul", "i32", add(g, dag.NoSignedWrap, x, one), add(g, 0, y, one))
	g.Replace(y, x)
	g.DeleteUnused(y.Node)
	const want = `SelectionDAG has 6 nodes:
      t0: ch,glue = EntryToken
    t2: i32,ch = CopyFromReg t0, Register:i32 %0
  t6: i32 = add t2, Constant:i32<-1>
  t8: i32 = mul t6, t6
`
	if got := g.String(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestEditsKeepUsesTrueAndNodesDistinct(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		g := dag.New(nil)
		leaves := []dag.Value{argument(g, "%0"), argument(g, "%1"), argument(g, "%2")}
		values := slices.Clone(leaves)
		pick := func(from []dag.Value) dag.Value { return rapid.SampledFrom(from).Draw(t, "value") }
		for range 20 {
			values = append(values, add(g, 0, pick(values), pick(values)))
		}
		g.Root = g.Make("merge_values", "i32", values...)
		for range 3 {
			g.Replace(pick(g.Root.Node.Operands), pick(leaves))
		}
		uses, texts := map[dag.Value]int{}, map[string]bool{}
		for n := range g.Nodes() {
			if text := n.Text()[len(n.Name):]; texts[text] {
				t.Fatalf("two nodes read %s", text)
			} else {
				texts[text] = true
			}
			for _, operand := range n.Operands {
				uses[operand]++
			}
		}
		for v, count := range uses {
			if v.Node.Deleted() || v.UseCount() != count || len(slices.Collect(v.Uses())) != count {
				t.Fatalf("%s has %d uses, and counts %d", v, count, v.UseCount())
			}
		}
	})
}

func TestALineMarksItsChains(t *testing.T) {
	g := dag.New(nil)
	x := argument(g, "%0")
	reads := g.Make(dag.CopyToReg, dag.Chain, x.Node.OutChain(), g.Leaf(dag.Register, "i32", " $eax"), x).Node.Line().Reads
	if len(reads) != 2 || !reads[0].Chain || reads[1].Chain || reads[1].Key != x.Node.Key {
		t.Errorf("got %v", reads)
	}
}

func TestTypes(t *testing.T) {
	for _, c := range []struct {
		t           dag.Type
		lanes, bits int
		integer     bool
	}{{"i256", 0, 256, true}, {"v8bf16", 8, 16, false}, {"nxv2i1", 2, 1, true}, {"ch", 0, 0, false}, {"iPTR", 0, 0, false}, {"v", 0, 0, false}} {
		if c.t.Lanes() != c.lanes || c.t.Bits() != c.bits || c.t.IsInteger() != c.integer {
			t.Errorf("%s has %d lanes of %d bits, integer: %v", c.t, c.t.Lanes(), c.t.Bits(), c.t.IsInteger())
		}
	}
}
