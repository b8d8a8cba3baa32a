package themes

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/muesli/termenv"
	"pgregory.net/rapid"

	"foldstep/engine/seeded"
	"foldstep/engine/trace"
)

func paint(p Palette, s Span) string {
	var out strings.Builder
	New(p, termenv.TrueColor).Paint(&out, s)
	return out.String()
}

func TestBuiltInPalettesSetEveryRole(t *testing.T) {
	for _, name := range Names {
		p, err := Load(name)
		if err != nil || len(p.looks) != len(Roles) {
			t.Errorf("%s sets %d of %d roles: %v", name, len(p.looks), len(Roles), err)
		}
	}
}

func TestMonoHasNoColour(t *testing.T) {
	p, _ := Load("mono")
	for _, role := range Roles {
		if got := paint(p, Span{Text: "a", Role: role}); strings.Contains(got, "8;2;") {
			t.Errorf("%s is painted %q", role, got)
		}
	}
}

func loadFile(t *testing.T, text string) (Palette, error) {
	path := filepath.Join(t.TempDir(), "mine.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestThemeFileAmendsItsBase(t *testing.T) {
	p, err := loadFile(t, "bad: \"#ff0000\"\nbase: mono\nascii: true\n")
	if err != nil || !p.ASCII {
		t.Fatal(p, err)
	}
	if got, want := paint(p, Span{Text: "a", Role: Bad, Behind: Selection}), "\x1b[1;38;2;255;0;0ma\x1b[0m"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBadThemeFiles(t *testing.T) {
	for text, want := range map[string]string{
		"good: 2\nbda: 1":  "mine.yaml:2:1: there is no role called bda\nDid you mean bad?",
		"bad: #ff0000":     "Put a colour in quotes",
		"bad: bold bg:300": "bg:300 is not a colour",
		"base: solar":      "solar is not a built-in theme",
		"ascii: perhaps":   "true or false",
		"- a list":         "not a theme file",
		"":                 "not a theme file",
	} {
		if _, err := loadFile(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Load("ligth"); err == nil || !strings.Contains(err.Error(), "Did you mean light?") {
		t.Error(err)
	}
}

func TestEnvironment(t *testing.T) {
	for _, c := range []struct {
		env   map[string]string
		theme string
		ascii bool
	}{
		{nil, "dark", false},
		{map[string]string{"NO_COLOR": "1", "FOLDSTEP_THEME": "light"}, "mono", false},
		{map[string]string{"FOLDSTEP_THEME": "mine.yaml", "LANG": "en_GB.UTF-8"}, "mine.yaml", false},
		{map[string]string{"COLORFGBG": "0;15", "LC_ALL": "de_DE.ISO-8859-1"}, "light", true},
	} {
		getenv := func(name string) string { return c.env[name] }
		if Default(getenv) != c.theme || WantsASCII(getenv) != c.ascii {
			t.Errorf("%v gives %s, ascii %v", c.env, Default(getenv), WantsASCII(getenv))
		}
	}
}

func TestASCIIKeepsColumns(t *testing.T) {
	if got, want := ASCII("╭─ ✓ ✗ 名 …╮"), "+- + x ?? ~+"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHighlight(t *testing.T) {
	for _, c := range []struct {
		form trace.Form
		line string
		want map[string]Role
	}{
		{trace.MIR, "%a:vr = PseudoVADD_VV_M1 $noreg, killed $v8, 5 /* e32 */",
			map[string]Role{"%a": Value, ":vr": Type, "PseudoVADD_VV_M1": Opcode, "$v8": Register, "5": Literal, "/* e32 */": Comment}},
		{trace.MIR, "$lr = t2LoopEndDec $lr, %bb.2", map[string]Role{"t2LoopEndDec": Opcode, "%bb.2": Label}},
		{trace.IR, `%"a b" = tail call noundef i32 @f(ptr null) ; why`,
			map[string]Role{`%"a b"`: Value, "call": Opcode, "noundef": Keyword, "i32": Type, "@f": Label, "null": Literal, "; why": Comment}},
		{trace.DAG, "t7: v4i32,ch = load<(load (s128) from %ir.p)> t0, t2:1, undef:i64",
			map[string]Role{"t7": Value, "v4i32": Type, "load": Opcode, "t2:1": Value, "undef": Keyword}},
		{trace.Assembly, "  vldrw.u32 q0, [r1], #16 @ next", map[string]Role{"vldrw.u32": Opcode, "r1": Register, "#16": Literal, "@ next": Comment}},
		{C, "for (size_t i = 0; i < len(a); i++) // all", map[string]Role{"for": Keyword, "size_t": Type, "len": Opcode, "// all": Comment}},
	} {
		spans := Highlight(c.form, c.line)
		for text, role := range c.want {
			if !slices.Contains(spans, Span{Text: text, Role: role}) {
				t.Errorf("%s is no %s in %v", text, role, spans)
			}
		}
	}
}

func TestHighlightKeepsTheText(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		line := strings.Repeat(rapid.StringMatching(`[ -~é名]{0,40}`).Draw(t, "line"), rapid.IntRange(1, 30).Draw(t, "times"))
		for form := range lexers {
			var got strings.Builder
			for _, span := range Highlight(form, line) {
				got.WriteString(span.Text)
			}
			if got.String() != line {
				t.Fatalf("%s: got %q", form, got.String())
			}
		}
	})
}

func TestTheManualNamesEveryRoleAndTheme(t *testing.T) {
	manual, err := os.ReadFile("../docs/themes.md")
	if err != nil {
		t.Fatal(err)
	}
	names := slices.Clone(Names)
	for _, role := range Roles {
		names = append(names, string(role))
	}
	for _, name := range names {
		if !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("docs/themes.md does not name %s", name)
		}
	}
	_, example, _ := strings.Cut(string(manual), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	if _, err := loadFile(t, example); err != nil {
		t.Error(err)
	}
}
