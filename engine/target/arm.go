package target

import (
	"cmp"
	"strings"
)

var armFacts = &Facts{
	AssumedTriple:  "thumbv8.1m.main-none-eabihf",
	AssumedFeature: "+mve.fp",
	ClangCPUFlag:   "-mcpu=",
	ByteMasks:      true,
	vectorSizes:    []vectorSize{{"mve", 128}, {"neon", 128}},
	dataLayout:     func(string, string) string { return "p:32:32-i64:64-v128:64:128-a:0:32-S64" },
	defaults:       armDefaults,
}

// armDefaults reads a name like thumbv8.1m.main, whose architecture counts unless a processor is named.
func armDefaults(s *Subtarget, cpu string) defaults {
	cpu = cmp.Or(cpu, "generic")
	var features []string
	if _, version, ok := strings.Cut(s.archName(), "v"); ok && cpu == "generic" {
		for name := range For(ARM).features() {
			if plain := strings.ReplaceAll(name, "-", ""); plain == "armv"+version || plain == "armv"+version+"a" {
				features = append(features, "+"+name)
			}
		}
	}
	if strings.HasPrefix(s.archName(), "thumb") {
		features = append(features, "+thumb-mode,+v4t")
	}
	return defaults{cpu: cpu, tuneCPU: cpu, features: strings.Join(features, ",")}
}
