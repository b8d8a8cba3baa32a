package passes

import (
	"regexp"
	"strings"
	"testing"
)

func TestRulesAreWellFormed(t *testing.T) {
	id, sentence := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`), regexp.MustCompile(`^\S.*\.$`)
	seen := map[string]bool{}
	once := func(name string) {
		if seen[name] {
			t.Errorf("%s is declared twice", name)
		}
		seen[name] = true
	}
	for _, r := range Rules() {
		once(r.ID)
		if _, name, _ := strings.Cut(r.ID, "."); !id.MatchString(name) || !sentence.MatchString(r.Summary) || !sentence.MatchString(r.Effect) || r.Candidate == "" {
			t.Errorf("%s is malformed: %+v", r.ID, r)
		}
		for _, g := range r.Guards {
			once(r.ID + "/" + g.ID)
			if !id.MatchString(g.ID) || g.Kind == "" || !sentence.MatchString(g.Needs) || !sentence.MatchString(g.Why) {
				t.Errorf("%s/%s is malformed: %+v", r.ID, g.ID, g)
			}
		}
	}
}
