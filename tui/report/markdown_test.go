package report

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"foldstep/engine/seeded"
)

func TestCodeInProseIsOneSpan(t *testing.T) {
	for text, want := range map[string]string{
		"Try: write `i < n` in the test.":             "Try: write `i < n` in the test.",
		"Use it (`#pragma unroll 4`), or -O3.":        "Use it (`#pragma unroll 4`), or `-O3`.",
		"(srl (load i64 %p), 24) → (zextload i8 %p).": "`(srl (load i64 %p), 24)` → `(zextload i8 %p)`.",
		"@someone broke GH-12 (and #3)":               "`@someone` broke `GH-12` (and `#3`)",
		"a stray ` tick":                              "a stray `` ` `` tick",
		"1. is no list":                               "`1.` is no list",
	} {
		if got := inert(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

// outsideCode is what a Markdown reader takes for prose: a span ends at the next run of as many backticks.
func outsideCode(markdown string) string {
	var prose strings.Builder
	open := ""
	for _, part := range regexp.MustCompile("`+|[^`]+").FindAllString(markdown, -1) {
		switch {
		case open == "" && part[0] == '`':
			open = part
		case open == "":
			prose.WriteString(part)
		case part == open:
			open = ""
		}
	}
	return prose.String() + open
}

func TestNoTextBecomesMarkup(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching("[a1 ()`%<>*@#\\\\.,\\[\\]→]{0,24}").Draw(t, "text")
		if prose := outsideCode(inert(text)); strings.ContainsAny(prose, "`<>*@#\\[]") {
			t.Fatalf("%q is written as %q, which leaves %q as prose", text, inert(text), prose)
		}
	})
}
