package target

import (
	"slices"
	"strings"
)

// FeatureNames lists all features, sorted.
func (t *Table) FeatureNames() []string { return t.keys("feature") }

// CPUNames lists all processors, sorted.
func (t *Table) CPUNames() []string { return t.keys("cpu") }

func (t *Table) decodeFeatures() map[string][]string {
	implied := map[string][]string{}
	for name, f := range t.records.all("feature") {
		implied[name] = f.words()
	}
	return implied
}

// featureSet is a set of features that holds whatever its members imply.
type featureSet struct {
	implied map[string][]string
	on      map[string]bool
}

// resolveFeatures starts from the processors and applies each +name or -name in turn.
// Like LLVM, it passes over names that it does not know.
func (t *Table) resolveFeatures(cpu, tuneCPU string, changes []string) map[string]bool {
	set := featureSet{t.features(), map[string]bool{}}
	if f := t.records.find("cpu", cpu); f != nil {
		set.enable(f.words()...)
	}
	if f := t.records.find("cpu", tuneCPU); f != nil {
		f.text()
		set.enable(f.words()...)
	}
	for _, list := range changes {
		for change := range strings.SplitSeq(strings.ToLower(list), ",") {
			if name, off := strings.CutPrefix(change, "-"); off {
				set.disable(name)
			} else {
				set.enable(strings.TrimPrefix(change, "+"))
			}
		}
	}
	return set.on
}

func (s featureSet) enable(names ...string) {
	for _, name := range names {
		if implied, known := s.implied[name]; known && !s.on[name] {
			s.on[name] = true
			s.enable(implied...)
		}
	}
}

func (s featureSet) disable(name string) {
	if !s.on[name] {
		return
	}
	delete(s.on, name)
	for other := range s.on {
		if slices.Contains(s.implied[other], name) {
			s.disable(other)
		}
	}
}
