package cause

import (
	"context"
	"slices"

	"foldstep/engine/check"
)

// mayKeepMeaning lists the obstacles whose removal leaves the program as it was on most inputs. The others plainly make another.
var mayKeepMeaning = []Obstacle{Flag, Alias, OtherBlock, DriverFlag, Pragma, Option}

// runBoth runs the real function and a cause's code on the same inputs, to show whether what the cause gives up matters here.
// It gives a sentence if they differ. That they do not is no reason to set the cause's caution aside, so it goes unsaid.
func (s *search) runBoth(ctx context.Context, c *Cause) string {
	makesAnother := func(change Change) bool { return !slices.Contains(mayKeepMeaning, change.Obstacle) }
	if len(c.Cautions) == 0 || slices.ContainsFunc(c.Changes, makesAnother) {
		return ""
	}
	comparison, err := check.Variants(ctx, s.source, s.function, c.Real, c.Variant)
	if err != nil || comparison.Verdict != check.Unsound {
		return ""
	}
	return "That changes this function: " + comparison.Text + "."
}
