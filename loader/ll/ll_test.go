package ll

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"foldstep/engine"
	"foldstep/engine/ir"
	"foldstep/engine/rule"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/loader/problem"
)

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func document(text string) *source.Document { return &source.Document{Name: "in.ll", Text: text} }

func mustParse(t *testing.T, text string) []*ir.Function {
	t.Helper()
	functions, err := Parse(document(text))
	if err != nil {
		t.Fatal(err)
	}
	return functions
}

func TestFunctionsPrintAsTheyWereRead(t *testing.T) {
	text := read(t, "testdata/forms.ll")
	for _, f := range mustParse(t, text) {
		if !strings.Contains(text, f.Print()) || f.Edited() {
			t.Errorf("%s prints as\n%s", f, f.Print())
		}
	}
}

func TestWhatIsRead(t *testing.T) {
	functions := mustParse(t, read(t, "testdata/forms.ll"))
	f, named := functions[0], map[string]*ir.Instr{}
	for _, f := range functions {
		for in := range f.Instrs() {
			named[in.Name] = in
		}
	}
	bits := func(v ir.Value) string { return v.(*ir.Const).Bits.Text(16) }
	limit := ir.Definition(named["%same"].Operand(1)).Operand(0).(*ir.Global)
	for _, c := range []struct {
		got  any
		want string
	}{
		{f.Subtarget.MinVLEN, "128"},
		{f.Subtarget.MaxVLEN, "256"},
		{f.Attributes["memory"], "argmem: readwrite"},
		{f.Args[1].Attributes, "map[signext:]"},
		{f.Layout.Size(named["%slot"].Elem), "16"},
		{named["%slot"].NumUses(), "1"},
		{named["%field"].Flags, "nuw inbounds"},
		{named["%field"].Line().Origin, "{forms.c 12}"},
		{named["%field"].Number, "29"},
		{named["%word"].Ranges, "[{1 5} {8 9}]"},
		{named["%word"].Ordering, "acquire"},
		{named["%pair"].Ty, "{ i32, i1 }"},
		{named["%less"].Ty, "<2 x i1>"},
		{bits(named["%old"].Operand(1)), "ff"},
		{bits(named["%word"].Next().Operand(0).(*ir.Const).Lane(1)), "c100"},
		{bits(named["%long"].Operand(0)), "3fff0000000000000000000000000000"},
		{bits(named["%nan"].Operand(0)), "7fa00000"},
		{[]any{limit.Init, limit.Attributes}, "[40 map[align:4 constant: dso_local:]]"},
		{named["%digit"].Ranges, "[{1 9}]"},
		{named["%digit"].Operands[0].Attributes["align"], "8"},
		{[]int{len(named["%digit"].Operands), named["%asm"].NumUses()}, "[1 1]"},
		{named["%count"].Targets(), `[%"is fine" %caught]`},
		{f.Blocks[1].Terminator().Statement(), "switch i32 %count, label %out [ i32 0, label %out i32 -1, label %never ]"},
		{named["%switch"].Targets(), "[%handler]"},
		{named["%pad"].Operand(0), "%switch"},
		{ir.Lanes(functions[3].Blocks[0].First().Operand(0)), "[true]"},
	} {
		if got := fmt.Sprint(c.got); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

// rewrite runs the first stage of every function, and prints the module.
func rewrite(t testing.TB, s *openedText, w rule.WhatIf) (string, error) {
	var out strings.Builder
	err := s.Print(&out, func(yield func(rule.Program, error) bool) {
		for _, f := range s.Functions() {
			stages, err := s.Stages(t.Context(), f.Name, source.Variant{})
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(engine.Rewrite(f.Name, stages[0], w)) {
				return
			}
		}
	})
	return out.String(), err
}

func TestPrintChangesOnlyWhatWasRewritten(t *testing.T) {
	text := read(t, "testdata/forms.ll")
	s, _ := open(document(text))
	got, err := rewrite(t, s, rule.WhatIf{})
	if err != nil {
		t.Fatal(err)
	}
	start := strings.Index(text, "  %2 = call <2 x i8>")
	end := strings.Index(text, "  ret i8 %3")
	want := strings.Replace(text[:start], "blockaddress(@jumps, %4)", "blockaddress(@jumps, %5)", 1) + `  %2 = load i8, ptr %0, align 1
  %.splatinsert = insertelement <2 x i8> poison, i8 %2, i64 0
  %.splat = shufflevector <2 x i8> %.splatinsert, <2 x i8> poison, <2 x i32> zeroinitializer
  %3 = call <2 x i8> @llvm.vp.merge.v2i8(<2 x i1> splat (i1 true), <2 x i8> %.splat, <2 x i8> poison, i32 1)
  %4 = extractelement <2 x i8> %3, i64 0
  indirectbr ptr %0, [label %5]

5:
  ret i8 %4` + text[end+len("  ret i8 %3"):] + "\ndeclare <2 x i8> @llvm.vp.merge.v2i8(<2 x i1>, <2 x i8>, <2 x i8>, i32)\n"
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestPastedFunction(t *testing.T) {
	f := mustParse(t, `*** IR Dump After Loop Strength Reduction (loop-reduce) ***
; Function Attrs: nounwind vscale_range(4,4)
define void @pasted(ptr byval(%struct.gone) %s) #3 !dbg !40 {
  %p = getelementptr %struct.gone, ptr %s, i64 0, i32 2, !dbg !41
    #dbg_value(ptr %p, !42, !DIExpression(), !41)
  %v = load i32, ptr @missing, !range !43, !tbaa !44
  %x = transmogrify i32 %v
  call void @elsewhere(i32 %x, i8* %p) #9
  ret void
}`)[0]
	future := f.Blocks[0].First().Next().Next()
	if f.Attributes["vscale_range"] != "4,4" || future.Operand(0).String() != "%v" || !future.Ty.IsInt(32) {
		t.Errorf("got %v and %+v", f.Attributes, future)
	}
}

func TestStages(t *testing.T) {
	const plain, scalable = "define void @f() { ret void }", "define void @f(<vscale x 1 x i8>) { ret void }"
	for _, c := range []struct {
		text     string
		settings target.Settings
		want     string
	}{
		{plain, target.Settings{Triple: "riscv64"}, "rv64: riscv-codegenprepare dag-combine"},
		{plain, target.Settings{Triple: "riscv64", OptLevel: "-O0"}, "rv64: dag-combine"},
		{plain, target.Settings{Triple: "riscv32", Tool: "opt"}, "rv32: riscv-codegenprepare"},
		{plain, target.Settings{Triple: "riscv64", Pass: "dag-combine"}, "rv64: dag-combine"},
		{`target triple = "i686"` + "\n" + plain, target.Settings{}, "i686: dag-combine"},
		{plain, target.Settings{}, "x86_64 (assumed; see -mtriple): dag-combine"},
		{scalable, target.Settings{}, "rv64 (assumed; see -mtriple): riscv-codegenprepare dag-combine"},
	} {
		s, err := Open(&source.Document{Text: c.text, Settings: c.settings})
		if err != nil {
			t.Fatal(err)
		}
		stages, _ := s.Stages(t.Context(), "f", source.Variant{})
		got := stages[0].Target + ":"
		for i, stage := range stages {
			got += " " + stage.Pass
			if stage.Chained != (i > 0) || stage.Chained == (stage.Parse != nil) {
				t.Errorf("%s: stage %d is %+v", c.want, i, stage)
			}
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

var faults = map[string]string{
	"hello":                             "1:1: expected a definition or declaration",
	"%x = add i32 1, 2":                 "1:1: this instruction stands outside any function",
	"define void @f() {\n  ret void\n":  "1:13: the body of @f has no closing brace",
	"define void f() {\n  ret void\n}":  "1:1: this function has no name",
	body("") + "\n" + body(""):          "5:13: @f is defined twice; the first is on line 1",
	"define void @f() {\n}":             "2:1: block %0 ends without a terminator",
	"define i8 @f() {\n  ret i32 0\n}":  "2:7: @f returns i8, not i32",
	body("%x = ad i32 %n, 1"):           "Did you mean add?",
	body("%x = add i32 %m, 1"):          "2:16: %m is never defined in @f",
	body("%x = add i64 %n, 1"):          "2:16: %n has type i32, but is used here as i64",
	body("%x = add i32 %n,"):            "2:19: expected a value of type i32 before the end of the line",
	body("%x = add i32 n, 1"):           "The name of a local value starts with %.",
	body("%n = add i32 1, 1"):           "2:3: %n is defined twice",
	body("%0 = add i32 1, 1"):           "2:3: %0 is defined twice",
	body("%x = fadd i32 %n, 1"):         "fadd takes two floating-point operands",
	body("%x = zext i32 %n to i8"):      "zext takes an integer to a wider one",
	body("%x = icmp lt i32 %n, 1"):      "It is one of: eq, ne,",
	body("%x = store i32 1, ptr null"):  "this store gives no value",
	body("%x = add <2 x i8> 1, 1"):      "Write splat (i8 1).",
	body("%x = freeze <2 x i8> <i8 1>"): "this constant has 1 parts, but <2 x i8> has 2",
	body("br label %n\nnext:"):          "%n is a value, but is used here as a block",
	body("%x = phi i32 [ 1, %0 ]"):      "%x has an entry for %0, which does not branch to %0",

	body("%x = call i32 @llvm.vp.merge.i32(i32 %n)"):       "llvm.vp.merge takes a mask, two vectors",
	body("%x = freeze <70000 x i8> poison"):                "foldstep reads vectors of 1 to 65536 lanes",
	body("%x = freeze i70000 poison"):                      "foldstep reads integer types from i1 to i65536",
	body("%x = freeze " + strings.Repeat("[1 x ", 100000)): "nested more than 64 deep",
}

func body(text string) string { return "define void @f(i32 %n) {\n  " + text + "\n  ret void\n}" }

func TestFaults(t *testing.T) {
	for text, want := range faults {
		_, err := Parse(document(text))
		if invalid := (*problem.Problem)(nil); !errors.As(err, &invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func TestTypesThatHoldThemselvesOrDoubleAreOpaque(t *testing.T) {
	text := "%loop = type { %loop }\n%t0 = type { i8 }\n"
	for i := range 25 {
		text += fmt.Sprintf("%%t%d = type { %%t%d, %%t%[2]d }\n", i+1, i)
	}
	f := mustParse(t, text+body("%a = alloca %loop\n  %b = alloca %t25"))[0]
	for _, in := range slices.Collect(f.Instrs())[:2] {
		if size := f.Layout.Size(in.Elem); size > maxTypeParts {
			t.Errorf("%s has %d bytes", in.Elem, size)
		}
	}
}

// FuzzOpen holds that any text gives a problem or a trace, and that what the rules print reads back.
func FuzzOpen(f *testing.F) {
	paths, _ := filepath.Glob("../../engine/rules/cgp/testdata/*.ll")
	for _, path := range append(paths, "testdata/forms.ll", "../../examples/inputs/riscv-prepare.ll") {
		f.Add(read(f, path))
	}
	for text := range faults {
		f.Add(text[:min(len(text), 1000)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		refused := func(err error) bool {
			if invalid := (*problem.Problem)(nil); err != nil && !errors.As(err, &invalid) {
				t.Fatal(err)
			}
			return err != nil
		}
		doc := document(text)
		doc.Settings = target.Settings{Triple: "riscv64", Features: []string{"+v"}}
		s, err := open(doc)
		if refused(err) {
			return
		}
		next := rule.WhatIf{With: []string{rule.Next}}
		for _, function := range s.Functions() {
			if _, err := engine.Trace(t.Context(), s, function.Name, source.Variant{WhatIf: next}); refused(err) {
				return
			}
		}
		printed, err := rewrite(t, s, next)
		if err == nil {
			_, err = Parse(document(printed))
		}
		if err != nil {
			t.Fatalf("%v\nin\n%s", err, printed)
		}
	})
}
