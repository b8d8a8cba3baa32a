// Package seeded makes property tests repeatable.
package seeded

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Set before the flags are parsed, so -rapid.seed overrides it; 0 there draws a new seed.
func init() { _ = flag.Set("rapid.seed", "1") }

// Check checks a property on the same inputs every time.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}
