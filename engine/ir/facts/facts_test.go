package facts_test

import (
	"strings"
	"testing"

	"foldstep/engine/ir"
	"foldstep/engine/ir/facts"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/loader/ll"
)

func parse(t *testing.T, text string) []*ir.Function {
	t.Helper()
	functions, err := ll.Parse(&source.Document{Name: "test.ll", Text: text, Settings: target.Settings{Triple: "riscv64"}})
	if err != nil {
		t.Fatal(err)
	}
	return functions
}

// lengthProof asks about the last argument of the call named %load.
func lengthProof(t *testing.T, f *ir.Function) facts.Proof {
	t.Helper()
	for in := range f.Instrs() {
		if in.Name == "%load" {
			return facts.NewProver(f).NonZero(in.Operand(len(in.Operands)-1), in)
		}
	}
	t.Fatal("there is no %load")
	return facts.Proof{}
}

func TestNonZero(t *testing.T) {
	const guarded = "%t = icmp ne i32 %n, 0\n"
	for _, c := range []struct{ name, body, want string }{
		{"argument", "", "%n may be zero: it is an argument"},
		{"set bit", "%len = or i32 %n, 4", "%len is not zero: it is an or with 4"},
		{"wrapping add", "%len = add i32 %n, 1", "%len may be zero: without nuw, %n + 1 may wrap"},
		{"add nuw", "%len = add nuw i32 %n, 1", "%len is not zero"},
		{"plain trunc", "%w = add nuw i64 %wide, 1\n%len = trunc i64 %w to i32", "may be zero: a trunc without nuw"},
		{"umin", "%len = call i32 @llvm.umin.i32(i32 %n, i32 4)", "may be zero: it is a umin with %n"},
		{"freeze of maybe poison", "%o = or i32 %n, 1\n%len = freeze i32 %o", "%o may be poison"},
		{"select by its test", "%z = icmp eq i32 %n, 0\n%len = select i1 %z, i32 1, i32 %n", "neither side of the select is zero"},
		{"branch", guarded + "br i1 %t, label %go, label %out\nout:\nret void\ngo:", "the branch on line 3 comes this way only if %t is true"},
		{"wrong edge", guarded + "br i1 %t, label %out, label %go\nout:\nret void\ngo:", "%n may be zero"},
		{"both edges", guarded + "br i1 %t, label %go, label %other\nother:\nbr label %go\ngo:", "%n may be zero"},
		{"assume", guarded + "call void @llvm.assume(i1 %t)", "%n may be zero"},
		{"division", "%q = udiv i32 7, %n", "the udiv on line 2 divides by it"},
		{"too many uses", guarded + strings.Repeat("store i32 %n, ptr null\n", 19) + "br i1 %t, label %go, label %out\nout:\nret void\ngo:", "%n may be zero"},
		{"too deep", "%a = or i32 %n, 1\n%b = shl nuw i32 %a, %n\n%c = shl nuw i32 %b, %n\n%d = shl nuw i32 %c, %n\n" +
			"%e = shl nuw i32 %d, %n\n%f = shl nuw i32 %e, %n\n%len = shl nuw i32 %f, %n", "%len may be zero"},
	} {
		t.Run(c.name, func(t *testing.T) {
			length := "%n"
			if strings.Contains(c.body, "%len") {
				length = "%len"
			}
			f := parse(t, "define void @f(i32 %n, i64 %wide) {\n"+c.body+"\n%load = call i8 @use(i32 "+length+")\nret void\n}")[0]
			if proof := lengthProof(t, f); !strings.Contains(proof.Text, c.want) || proof.Holds == strings.Contains(proof.Text, "may be zero:") || proof.Unmodelled != nil {
				t.Errorf("got %+v, want %q", proof, c.want)
			}
		})
	}
}

func TestWhatIsNotWorkedOutIsAGap(t *testing.T) {
	f := parse(t, `define void @f(<2 x i32> %v) {
  %odd = or <2 x i32> %v, splat (i32 1)
  %len = extractelement <2 x i32> %odd, i64 1
  %load = call i8 @use(i32 %len)
  ret void
}`)[0]
	if proof := lengthProof(t, f); proof.Holds || proof.Unmodelled == nil || proof.Unmodelled.String() != "%odd" {
		t.Errorf("got %+v", proof)
	}
}
