package inside

// Split cuts the calls of a pass that was followed whole into decisions: one for each stretch
// of calls about the same instruction or block. They all keep the number of the whole.
func (d Decision) Split() (decisions []Decision) {
	for _, call := range d.Calls {
		subject := SubjectOf(call.Arguments)
		last := len(decisions) - 1
		if last < 0 || subject.Kind != "" && subject.Kind != Register && !call.isProbe() && subject.Full() != decisions[last].Subject.Full() {
			part := d
			part.Subject, part.Call = subject, &Call{Function: d.Function}
			decisions = append(decisions, part)
			last++
		}
		decisions[last].Calls = append(decisions[last].Calls, call)
	}
	for i := range decisions {
		part := &decisions[i]
		if len(part.Calls) == 1 && part.Subject.Kind != "" {
			part.Call = part.Calls[0]
		}
	}
	if d.Cut && len(decisions) > 0 {
		decisions[len(decisions)-1].Cut = true
	}
	return decisions
}
