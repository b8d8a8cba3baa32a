package loops

import (
	"slices"
	"strings"
)

// Project is the loops of several compilations.
type Project struct {
	Loops    []Loop // in the order of the source
	Files    int    // that were compiled
	Failures []Failure
}

// Failure is a complaint that kept files from being compiled.
type Failure struct {
	Files   []string
	Message string // on the first of them
}

// Add takes in the loops of one file.
func (p *Project) Add(found []Loop) {
	p.Files++
	p.Loops = append(p.Loops, found...)
}

// Sort puts the loops in the order of the source. Of those that read the same it keeps one, since each file that includes a header compiles it anew.
func (p *Project) Sort() {
	slices.SortStableFunc(p.Loops, InSourceOrder)
	p.Loops = WithoutRepeats(p.Loops)
}

// WithoutRepeats drops each loop that an earlier one of another unit is just like. Copies within one unit stay.
func WithoutRepeats(all []Loop) []Loop {
	type likeness struct {
		Place
		function, target, text string
	}
	firstUnit := map[likeness]string{}
	return slices.DeleteFunc(all, func(l Loop) bool {
		key := likeness{l.Place, l.Function, l.Target, l.Summary() + l.CostText()}
		if _, seen := firstUnit[key]; !seen {
			firstUnit[key] = l.Unit
		}
		return firstUnit[key] != l.Unit
	})
}

// Fail notes that a file could not be compiled. A complaint that other files have drawn too, as for a missing header, is kept once.
func (p *Project) Fail(file, message string) {
	for i, earlier := range p.Failures {
		if strings.ReplaceAll(earlier.Message, earlier.Files[0], file) == message || earlier.Message == message {
			p.Failures[i].Files = append(earlier.Files, file)
			return
		}
	}
	p.Failures = append(p.Failures, Failure{Files: []string{file}, Message: message})
}

// FailedFiles counts the files that could not be compiled.
func (p *Project) FailedFiles() (n int) {
	for _, failure := range p.Failures {
		n += len(failure.Files)
	}
	return n
}
