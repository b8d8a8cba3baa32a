package mir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine"
	"foldstep/engine/mir"
	"foldstep/engine/passes"
	"foldstep/engine/rule"
	"foldstep/engine/seeded"
	"foldstep/engine/source"
	"foldstep/engine/target"
	"foldstep/engine/trace"
	"foldstep/loader/problem"
)

func everything(t testing.TB) string {
	text, err := os.ReadFile("testdata/everything.mir")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func first(text string) (*Module, *mir.Function, error) {
	m, err := Open(&source.Document{Name: "in.mir", Text: text})
	if err != nil {
		return nil, nil, err
	}
	fn, err := m.Parse(m.Functions()[0].Name)
	return m, fn, err
}

func printed(t testing.TB, m *Module, fn *mir.Function) string {
	var text strings.Builder
	if err := m.Print(&text, func(yield func(rule.Program, error) bool) { yield(fn, nil) }); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestEverythingIsUnderstood(t *testing.T) {
	_, fn, err := first(everything(t))
	if err != nil {
		t.Fatal(err)
	}
	line := func(number trace.Key) *mir.Instr { return fn.Find(number) }
	for what, c := range map[string][2]any{
		"name":           {fn.Name, "größe: 1"},
		"VLEN":           {fn.Subtarget.MaxVLEN, 256},
		"listed class":   {fn.Register("%1").Class, "vr"},
		"stack object":   {fn.Frame.Objects[0].Size, 32},
		"alignment":      {fn.Blocks[0].Alignment, 16},
		"successors":     {fn.Blocks[0].Succs, "[%bb.2 %bb.1]"},
		"predecessors":   {fn.Blocks[2].Preds, "[%bb.0 %bb.1]"},
		"live-in lanes":  {fn.Blocks[0].LiveIns[1].Lanes, ":0x0000000000000004"},
		"origin":         {line(30).Origin, "{size.c 7}"},
		"symbol":         {fmt.Sprintln(line(31).Operands[1].Address()), "riscv-hi @\"a, b\" 8\n"},
		"sub-register":   {line(32).Operands[0], "%pair.sub_vrm1_0"},
		"assembly":       {line(34).Is(target.SideEffects), true},
		"flags":          {line(36).Flags, "[nuw nsw]"},
		"bundle":         {[]bool{line(35).Bundled, line(37).Bundled, line(39).Bundled}, "[false true false]"},
		"memory":         {line(37).Accesses(), "[{false true true true false false 32 %ir.p} {true false false false false false 8 constant-pool}]"},
		"uses":           {fn.Register("%0").Uses(), 2},
		"the definition": {fn.Register("%0").Def().Source.Number, 29},
	} {
		if got, want := fmt.Sprint(c[0]), fmt.Sprint(c[1]); got != want {
			t.Errorf("%s: got %s, want %s", what, got, want)
		}
	}
}

func TestOnlyWhatIsEditedIsPrintedAnew(t *testing.T) {
	text := everything(t)
	m, fn, _ := first(text)
	fn.Register("%1").SetClass("vrnov0")
	fn.Register("%0").SetClass("gprc")
	want := strings.NewReplacer(
		"class: vr\n", "class: vrnov0\n", "%1 = COPY", "%1:vrnov0 = COPY", "class: gpr,", "class: gprc,", "%0 = COPY", "%0:gprc = COPY",
	).Replace(text)
	if got := printed(t, m, fn); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestReprintingAnyLineKeepsItsMeaning(t *testing.T) {
	text := strings.NewReplacer("%0 = ", "%0:gpr = ", "%1 = ", "%1:vr = ").Replace(everything(t))
	m, fn, _ := first(text)
	for in := range fn.Instrs() {
		in.Edit(func() {})
	}
	if got := printed(t, m, fn); got != text {
		t.Errorf("got\n%s", got)
	}
}

func TestPastedForms(t *testing.T) {
	const code = "%0:gpr = COPY $x10\nPseudoRET implicit %0"
	for name, text := range map[string]string{
		"instructions alone":  code,
		"a body":              "bb.0:\n" + code,
		"a body with its key": "body: |\n  bb.0:\n  " + strings.ReplaceAll(code, "\n", "\n  "),
		"a dump":              "# Machine code for function f: IsSSA\nFunction Live Ins: $x10\n\n0B\tbb.0 (%ir-block.0):\n16B\t  " + code + "\n# End machine code for function f.\n",
	} {
		_, fn, err := first(text)
		if err != nil || fn.Subtarget.Arch() != target.RISCV || fn.Register("%0").Uses() != 1 {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBadInputIsPlacedAndNamed(t *testing.T) {
	text := everything(t)
	for _, c := range []struct{ old, replacement, want string }{
		{"BEQ %0,", "BEQ %hj,", "in.mir:39:9: %hj is read, but nothing"},
		{"BEQ %0,", "BEQ %hj,", "Did you mean %hi?"},
		{"BEQ %0, $x0", "BEQ %0, $x77", "in.mir:39:13: $x77 is not a register"},
		{"BEQ %0, $x0", "BEQ %0 $x0", "expected a comma after %0"},
		{"%bb.2", "%bb.9", "%bb.9 is not a block"},
		{"bb.1:", "bb.2:", "in.mir:43:3: bb.2 is defined twice"},
		{"constant-pool)", "constant-pool", "ends inside a bracket"},
		{"= LUI", "= 12", "expected an opcode"},
		{"size: 32,", "size: [32,", "not valid YAML"},
		{text[strings.Index(text, "attributes"):], "", "ends inside its embedded IR"},
		{text[strings.Index(text, "stack:"):], "", "has no body"},
		{text, "Dear all,\n", "this is not MIR"},
	} {
		_, _, err := first(strings.Replace(text, c.old, c.replacement, 1))
		p, ok := errors.AsType[*problem.Problem](err)
		if !ok || !strings.Contains(p.Error(), c.want) || p.Suggestion == "" || p.Line == 0 {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func seeds(t testing.TB) (texts []string) {
	paths, _ := filepath.Glob("../../engine/rules/*/testdata/*.mir")
	for _, path := range append(paths, "testdata/everything.mir") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}

// drive fails if a text gives anything but a trace or a problem.
func drive(t interface{ Fatal(...any) }, text string, w rule.WhatIf) {
	m, err := Open(&source.Document{Name: "in.mir", Text: text})
	if err != nil {
		return
	}
	for _, f := range m.Functions() {
		_, err := engine.Trace(context.Background(), m, f.Name, source.Variant{WhatIf: w})
		if _, ok := errors.AsType[*problem.Problem](err); err != nil && !ok {
			t.Fatal(err)
		}
	}
}

func everyWaiver() (w rule.WhatIf) {
	for _, r := range passes.Rules() {
		for _, g := range r.Guards {
			w.Waivers = append(w.Waivers, rule.Waiver{Rule: r.ID, Guard: g.ID, Step: rule.Everywhere})
		}
	}
	return w
}

func TestShuffledWordsNeverFaultTheRules(t *testing.T) {
	texts, waived := seeds(t), everyWaiver()
	seeded.Check(t, func(t *rapid.T) {
		words := strings.SplitAfter(rapid.SampledFrom(texts).Draw(t, "file"), " ")
		place := rapid.IntRange(0, len(words)-1)
		for range rapid.IntRange(1, 40).Draw(t, "changes") {
			words[place.Draw(t, "to")] = words[place.Draw(t, "from")]
		}
		drive(t, strings.Join(words, ""), rule.WhatIf{})
		drive(t, strings.Join(words, ""), waived)
	})
}

func FuzzOpen(f *testing.F) {
	for _, text := range seeds(f) {
		for function := range strings.SplitAfterSeq(text, "...\n") {
			f.Add(function, false)
		}
	}
	f.Add(everything(f), true)
	waived := everyWaiver()
	f.Fuzz(func(t *testing.T, text string, waive bool) {
		drive(t, text, map[bool]rule.WhatIf{true: waived}[waive])
	})
}
