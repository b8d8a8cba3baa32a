package mir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"foldstep/engine/mir"
)

// withRescaledWeights gives a body the branch weights that llc would print for it, where that matters.
// llc rescales them on each reading, and rounding makes a few lists drift every time.
func withRescaledWeights(body string, fn *mir.Function) string {
	var replacements []string
	for _, block := range fn.Blocks {
		for _, line := range block.Head[1:] {
			if rescaled, drifts := rescaleLine(line.Text); drifts {
				replacements = append(replacements, line.Text+"\n", rescaled+"\n")
			}
		}
	}
	if replacements == nil {
		return body
	}
	return strings.NewReplacer(replacements...).Replace(body)
}

func rescaleLine(line string) (rescaled string, drifts bool) {
	var names []string
	var weights []uint64
	for item := range mir.Split(strings.TrimPrefix(line, "successors:")) {
		name, text, _ := strings.Cut(strings.TrimSuffix(item, ")"), "(")
		weight, err := strconv.ParseUint(text, 0, 32)
		if err != nil {
			return "", false
		}
		names = append(names, name)
		weights = append(weights, weight)
	}
	once := rescale(weights)
	if slices.Equal(once, rescale(once)) {
		return "", false
	}
	for i, weight := range once {
		names[i] += fmt.Sprintf("(0x%08x)", weight)
	}
	return "successors: " + strings.Join(names, ", "), true
}

// rescale makes the weights add up to about 2^31.
func rescale(weights []uint64) []uint64 {
	var sum uint64
	for _, weight := range weights {
		sum += weight
	}
	scaled := make([]uint64, len(weights))
	for i, weight := range weights {
		scaled[i] = (weight<<31 + sum/2) / max(1, sum)
	}
	return scaled
}
