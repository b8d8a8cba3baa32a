package debugger_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"foldstep/engine/debugger"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/keys.md")

const generated = "<!-- The rest is generated: go test ./engine/debugger -run Reference -update -->\n"

func code(words ...string) string {
	if len(words) == 0 {
		return ""
	}
	return "`" + strings.ReplaceAll(strings.Join(words, "` `"), "|", `\|`) + "`"
}

func tables() string {
	var out strings.Builder
	for _, group := range debugger.Table() {
		fmt.Fprintf(&out, "\n## %s\n\n| Key | Backwards | Command | Does |\n|---|---|---|---|\n", group.Title)
		for _, c := range group.Commands {
			usage := code(c.Usage())
			if len(c.Aliases) > 0 {
				usage += ", also " + code(c.Aliases...)
			}
			fmt.Fprintf(&out, "| %s | %s | %s | %s |\n", code(c.Keys...), code(c.BackKeys...), usage, c.Help)
		}
	}
	out.WriteString("\n## Conditions\n\n| Term | Picks |\n|---|---|\n")
	for _, term := range debugger.Conditions {
		fmt.Fprintf(&out, "| %s | %s |\n", code(term[0]), term[1])
	}
	about, example, _ := strings.Cut(debugger.AboutConditions, ": ")
	fmt.Fprintf(&out, "\n%s %s.\n", strings.Replace(about, "* and ?", "`*` and `?`", 1), code(example))
	return out.String()
}

func TestTheReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/keys.md"
	old, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(old), generated)
	switch want := introduction + generated + tables(); {
	case *update:
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	case string(old) != want:
		t.Error("docs/keys.md is stale: run this test with -update")
	}
}

func TestNoKeyOrNameIsTakenTwice(t *testing.T) {
	taken := map[string]string{}
	for _, group := range debugger.Table() {
		for _, c := range group.Commands {
			if c.Overrides {
				c.Keys = nil
			}
			for _, use := range slices.Concat(c.Keys, c.BackKeys, strings.Fields(":"+strings.Join(append(slices.Clone(c.Aliases), c.Name), " :"))) {
				if other, clash := taken[use]; clash && other != "cancel" { // cancel only has its key during slow work
					t.Errorf("%s and %s both have %s", other, c.Name, use)
				}
				taken[use] = c.Name
			}
		}
	}
}
