package poison_test

import (
	"fmt"
	"strings"
	"testing"

	"foldstep/engine/dag/poison"
	"foldstep/engine/trace"
	dagloader "foldstep/loader/dag"
)

// t1 and t2 are well defined; t3 and t4 are not.
const leaves = `t0: ch,glue = EntryToken
t1: i32,ch = CopyFromReg t0, Register:i32 %0
t2: v2i32,ch = CopyFromReg t0, Register:v2i32 %1
t3: i32,ch = load<(load (s32) from %ir.p)> t0, t1, undef:i32
t4: v2i32,ch = load<(load (s64) from %ir.p)> t0, t1, undef:i32
`

// judge asks about t9. The nodes are parted by bars.
func judge(t *testing.T, nodes string) trace.Finding {
	g, err := dagloader.Parse("test", leaves+strings.ReplaceAll(nodes, " | ", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	return poison.Analysis{}.WellDefined(g.Find("t9").Value())
}

func chainOf(operations int) string {
	nodes, last := "", "t1"
	for i := range operations - 1 {
		nodes = nodes + fmt.Sprintf("t1%d: i32 = bswap %s | ", i, last)
		last = fmt.Sprint("t1", i)
	}
	return nodes + "t9: i32 = bswap " + last
}

func TestWellDefined(t *testing.T) {
	for _, c := range []struct {
		nodes string
		want  trace.Status
		says  string
	}{
		{"t9: i32 = add t1, Constant:i32<1>", trace.Holds, "add has a result for every input"},
		{"t9: i32 = add nuw t1, t1", trace.Fails, "it is marked nuw"},
		{"t9: i32 = xor t1, t3", trace.Fails, "t9 may be poison, because t3 may be: it is a load"},
		{"t9: i32 = freeze t3", trace.Holds, "it is a freeze"},
		{"t9: i32 = udiv t1, t1", trace.Fails, "udiv is not among"},
		{chainOf(5), trace.Holds, ""},
		{chainOf(6), trace.Fails, "6 operands deep"},

		{"t9: i32 = shl t1, t3", trace.Fails, "t9 may be poison: its shift amount t3 is not known to be below 32."},
		{"t7: i32 = and t3, Constant:i32<31> | t9: i32 = shl t1, t7", trace.Holds, "at most 31"},
		{"t7: i32 = and t3, Constant:i32<32> | t9: i32 = shl t1, t7", trace.Fails, ""},
		{"t6: i32 = srl t3, Constant:i32<28> | t7: i32 = add t6, Constant:i32<3> | t9: i32 = sra t1, t7", trace.Holds, ""},
		{"t6: i32 = and t3, Constant:i32<7> | t7: i32 = freeze t6 | t9: i32 = shl t1, t7", trace.Fails, ""},
		{"t7: i32 = X86ISD::BSR t1 | t9: i32 = shl t1, t7", trace.CannotTell, "the bits of t7"},
		{"t7: v2i32 = BUILD_VECTOR Constant:i32<16>, Constant:i32<17> | t9: v2i32 = shl t2, t7", trace.Holds, "at most 17"},

		{"t9: i32 = cttz_zero_undef t1", trace.Fails, "not known to be non-zero"},
		{"t7: i32 = or t1, Constant:i32<4> | t9: i32 = cttz_zero_undef t7", trace.Holds, "never zero"},
		{"t7: f32 = bitcast t1 | t9: i1 = setcc t7, t7, setlt:ch", trace.Fails, "no answer for a NaN"},
		{"t7: f32 = bitcast t1 | t9: i1 = setcc t7, t7, setolt:ch", trace.Holds, ""},
		{"t9: i1 = setcc t1, t1, setlt:ch", trace.Holds, "integers"},

		{"t9: v2i32 = vector_shuffle<1,0> t2, t4", trace.Holds, ""},
		{"t9: v2i32 = vector_shuffle<1,2> t2, t4", trace.Fails, "t4"},
		{"t9: v2i32 = vector_shuffle<1,u> t2, t2", trace.Fails, "lane 1 undefined"},
		{"t7: v2i32 = insert_vector_elt t4, t1, Constant:i32<1> | t9: i32 = extract_vector_elt t7, Constant:i32<1>", trace.Holds, ""},
		{"t7: v2i32 = insert_vector_elt t4, t1, Constant:i32<1> | t9: i32 = extract_vector_elt t7, Constant:i32<0>", trace.Fails, ""},
		{"t9: i32 = extract_vector_elt t2, t1", trace.Fails, "its index t1 is not known to be below 2"},
		{"t9: v2i32 = scalar_to_vector t1", trace.Fails, "lane 1"},

		{"t9: i32 = RISCVISD::SLLW t1, t1", trace.Holds, ""},
		{"t9: i32 = ARMISD::CMOV t1, t1", trace.Fails, "does not vouch"},
		{"t9: i32 = AMDGPUISD::BFE_U32 t1, t1", trace.CannotTell, "not modelled"},
		{"t9: i32 = and t1, t77", trace.CannotTell, "the text does not show it"},
		{"t9: i32 = and t77, t3", trace.Fails, ""},
	} {
		if got := judge(t, c.nodes); got.Status != c.want || !strings.Contains(got.Text, c.says) {
			t.Errorf("%s: %s: %s", c.nodes, got.Status, got.Text)
		}
	}
}

func TestThePathLeadsToTheCause(t *testing.T) {
	finding := judge(t, "t7: i32 = shl t1, t3 | t8: i32 = sub t1, t7 | t9: i32 = mul t8, t1")
	var path []string
	for nodes := finding.Path; len(nodes) > 0; nodes = nodes[0].Children {
		path = append(path, nodes[0].Text)
	}
	const want = `t9 may be poison, because its operand t8 may be.
t8 may be poison, because its operand t7 may be.
t7 may be poison: its shift amount t3 is not known to be below 32.`
	if got := strings.Join(path, "\n"); got != want || !strings.Contains(finding.Hint, "and 31") {
		t.Errorf("got\n%s\nwith the hint %q", got, finding.Hint)
	}
}
