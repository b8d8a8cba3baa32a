package facts_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
)

var (
	functions = flag.Int("functions", 2000, "how many random functions to compare with LLVM")
	seed      = flag.Uint64("seed", 1, "the seed of the random functions")
)

// LLVM shows its answer by rewriting a zero-stride load, or not.
func TestNonZeroAgreesWithLLVM(t *testing.T) {
	if _, err := exec.LookPath("opt-22"); err != nil {
		t.Skip("opt-22 is not installed")
	}
	texts := make([]string, *functions)
	for i := range texts {
		texts[i] = randomFunction(rand.New(rand.NewPCG(*seed, uint64(i))), i)
	}
	module := strings.Join(texts, "")
	opt := exec.CommandContext(t.Context(), "opt-22", "-mtriple=riscv64", "-passes=riscv-codegenprepare", "-S")
	opt.Stdin = strings.NewReader(module)
	out, err := opt.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %.1000s", err, out)
	}
	rewritten := strings.Split(string(out), "\ndefine ")[1:]
	proved, gaps, wrong := 0, 0, 0
	for i, f := range parse(t, module) {
		body, _, _ := strings.Cut(rewritten[i], "\n}")
		want, got := strings.Contains(body, "vp.merge"), lengthProof(t, f)
		switch {
		case !got.Holds && got.Unmodelled != nil:
			gaps++
		case got.Holds != want:
			wrong++
			if wrong <= 5 {
				t.Errorf("LLVM proves it: %t; we say that %s\n%s", want, got.Text, texts[i])
			}
		case want:
			proved++
		}
	}
	t.Logf("%d functions: %d proved, %d left open, %d wrong", len(texts), proved, gaps, wrong)
	if proved < len(texts)/10 || gaps > len(texts)/10 {
		t.Errorf("the sample says little: %d proved and %d left open of %d", proved, gaps, len(texts))
	}
}

// A writer fills in templates: @ is the new value, $ an earlier i32, # a constant, ? a condition,
// ~ a predicate, and (a|b) a choice. IR's own @ and round brackets are written & and square.
type writer struct {
	*rand.Rand
	strings.Builder
	values, conditions []string
	count              int
}

var templates = []string{
	"@ = (add|sub|mul|shl) (||nuw|nsw|nuw nsw) i32 $, ($|#)",
	"@ = (add|sub|mul|shl) (||nuw|nsw) i32 (#|$), $",
	"@ = (and|and|or|or disjoint|xor|urem|srem) i32 $, ($|#|#)",
	"@ = (lshr|ashr|udiv|sdiv) (||exact) i32 ($|$|#), ($|#)",
	"@ = select i1 ?, i32 ($|#), i32 ($|#)",
	"@ = freeze i32 $",
	"@ = (zext|sext) i1 ? to i32",
	"@.n = trunc (||nuw|nsw) i32 $ to i8\n@ = (zext|zext nneg|sext) i8 @.n to i32",
	"@.w = (zext|sext) i32 $ to i64\n@.x = (add|mul|lshr|shl|or) i64 @.w, #\n@ = trunc (||nuw|nsw) i64 @.x to i32",
	"@ = call i32 &llvm.(umin|umax|umin|umax|smin|smax|uadd.sat|usub.sat).i32[i32 $, i32 ($|#)]",
	"@ = call i32 &llvm.(abs|ctlz|cttz).i32[i32 $, i1 (true|false)]",
	"@ = call i32 &llvm.(ctpop|bswap|bitreverse).i32[i32 $]",
	"@ = call i32 &llvm.vscale.i32[]",
	"@ = call i32 &llvm.experimental.get.vector.length.i32[i32 $, i32 (2|4|16), i1 (true|false)]",
	"@.w = zext i32 $ to i64\n@.l = call i64 &llvm.riscv.vsetvli.i64[i64 (@.w|5), i64 (0|2), i64 (0|3|7)]\n@ = trunc i64 @.l to i32",
	"@ = load i32, ptr %p(|, !range !{i32 1, i32 9}|, !range !{i32 0, i32 16}|, !noundef !{})",
}

func (w *writer) pick(options []string) string { return options[w.IntN(len(options))] }

// recent favours the latest values, so that chains form.
func (w *writer) recent(values []string) string {
	return values[max(0, len(values)-1-int(w.ExpFloat64()*1.5))]
}

func (w *writer) line(template, name string) {
	for i := 0; i < len(template); i++ {
		switch c := template[i]; c {
		case '(':
			options, _, _ := strings.Cut(template[i+1:], ")")
			template = template[:i+1] + w.pick(strings.Split(options, "|")) + template[i+len(options)+2:]
		case '@':
			w.WriteString(name)
		case '$':
			w.WriteString(w.recent(w.values))
		case '?':
			w.WriteString(w.recent(w.conditions))
		case '#':
			w.WriteString(w.pick(strings.Fields("0 0 1 1 1 2 3 4 7 8 15 16 31 255 -1 -2 -16 65536 2147483647 -2147483648")))
		case '~':
			w.WriteString(w.pick(strings.Fields("eq eq ne ne ugt uge ult ule sgt sge slt sle")))
		case '&', '[', ']':
			w.WriteByte("@()"[strings.IndexByte("&[]", c)])
		default:
			w.WriteByte(c)
		}
	}
	w.WriteByte('\n')
}

func (w *writer) fresh() string {
	w.count++
	return fmt.Sprintf("%%v%d", w.count)
}

func (w *writer) compute(most int) {
	for range w.IntN(most + 1) {
		if w.IntN(5) == 0 {
			w.condition()
		}
		name := w.fresh()
		w.line(w.pick(templates), name)
		w.values = append(w.values, name)
	}
}

func (w *writer) condition() string {
	name := w.fresh()
	w.line(w.pick([]string{
		"@ = icmp ~ i32 $, (0|#|$)", "@ = icmp ~ i32 $, (0|#)", "@ = icmp ~ i32 (0|#), $",
		"@.t = icmp ~ i32 $, (0|#)\n@ = (and|or) i1 @.t, ?",
	}), name)
	w.conditions = append(w.conditions, name)
	return name
}

func (w *writer) branch(a, b string) {
	if w.IntN(2) == 0 {
		a, b = b, a
	}
	fmt.Fprintf(w, "br i1 %s, label %%%s, label %%%s\n", w.condition(), a, b)
}

// randomFunction is a guarded loop, with a zero-stride load somewhere in it.
func randomFunction(r *rand.Rand, number int) string {
	w := &writer{Rand: r, values: []string{"%b", "%a"}, conditions: []string{"%c"}}
	w.line(fmt.Sprintf("define void &f%d[ptr %%p, i1 %%c, i32 (|noundef) (||range[i32 1, 9]|range[i32 4, 8]) %%b, i32 (|noundef) %%a] "+
		"(||vscale_range[2,2]|vscale_range[2,1024]) {\nentry:", number), "")
	w.compute(2)
	start := w.pick([]string{w.recent(w.values), w.recent(w.values), "1", "4", "-1", "0"})
	w.branch("loop", "exit")
	fmt.Fprintf(w, "loop:\n%%i = phi i32 [ %s, %%entry ], [ %%next, %%loop ]\n", start)
	if r.IntN(2) == 0 {
		w.values = append(w.values, "%i")
	}
	w.compute(5)
	w.line("%load = call <2 x i8> &llvm.experimental.vp.strided.load.v2i8.p0.i32[ptr %p, i32 0, <2 x i1> splat [i1 true], i32 $]", "")
	w.compute(1)
	w.line("%next = (add|add|sub|mul|shl|or|lshr|add nuw|add nsw|mul nsw|shl nuw|lshr exact) i32 (%i|%i|$), (#|#|$)", "")
	w.values = append(w.values, "%next")
	w.branch("loop", "exit")
	return w.String() + "exit:\nret void\n}\n"
}
