// Package notermquery keeps Bubble Tea from asking the terminal for its background
// colour before main runs, which stalls for five seconds where nothing answers.
//
// Go initialises ready packages in the order of their paths, so this one, which
// needs only os, comes before Bubble Tea. It must import nothing else.
package notermquery

import "os"

var term, termWasSet = os.LookupEnv("TERM")

func init() { os.Setenv("TERM", "dumb") }

// Restore gives TERM its value back. It belongs in the init of a package that imports Bubble Tea.
func Restore() {
	if termWasSet {
		os.Setenv("TERM", term)
	} else {
		os.Unsetenv("TERM")
	}
}
