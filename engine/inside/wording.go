package inside

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Label is a call with its arguments, or a switch. A node or instruction other than
// subject comes with its definition, if that is short: "isNeutralConstant(fadd, t7 = splat_vector 0.0)".
func (c *Call) Label(subject Value) string {
	const longestDefined, longestList = 26, 56
	if c.Switch != nil {
		return "-" + c.Switch.Name
	}
	write := func(defined bool) string {
		var arguments []string
		for i, value := range c.Arguments {
			full := value.Full()
			isClear := i == len(c.Arguments)-1 || !strings.Contains(full, ",")
			switch {
			case defined && isClear && value.Text != subject.Text && len(full) <= longestDefined:
				arguments = append(arguments, full)
			case value.Kind == List:
				arguments = append(arguments, value.Text)
			default:
				arguments = append(arguments, value.Name())
			}
		}
		arguments = slices.Compact(arguments)
		return strings.Join(arguments, ", ")
	}
	arguments := write(true)
	if len(arguments) > longestList-len(c.Name())/2 {
		arguments = shorten(write(false), longestList)
	}
	return c.Name() + "(" + arguments + ")"
}

// Result is the answer of a call, or the value of a switch.
func (c *Call) Result() Value {
	if c.Switch != nil {
		return c.Switch.Value
	}
	return c.Answer
}

// Title says what a decision is about: "Combine 61 on t9 = fadd t2, t8".
func (d Decision) Title() string {
	subject := d.Subject.Full()
	switch {
	case d.Activity == Combining:
		return fmt.Sprintf("Combine %d on %s", d.Combine, subject)
	case d.Activity == Lowering:
		return "Lowering " + subject
	case d.Activity == Selecting:
		return "Selecting " + subject
	case subject == "":
		return "On the whole function"
	case RoleOf(d.Function) == Transparent:
		return "On " + subject
	}
	return d.Name() + " on " + subject
}

// Describe words a refusal as a sentence.
func (r Refusal) Describe(subject Value) string {
	question := r.Question.Label(subject) + " was " + r.Question.Answer.Brief()
	switch {
	case r.Switch != nil:
		return fmt.Sprintf("In %s, %s, against %s = %s.", r.Attempt.Name(), question, r.Switch.Label(subject), r.Switch.Result().Text)
	case r.Passed:
		return fmt.Sprintf("%s got past its last question: %s. A test that cannot be seen then stopped it.", r.Attempt.Name(), question)
	case RoleOf(r.Attempt.Function) == Transparent:
		return question + "."
	case r.Last:
		return fmt.Sprintf("%s gave up when %s.", r.Attempt.Name(), question)
	}
	return fmt.Sprintf("In %s, %s.", r.Attempt.Name(), question)
}

// Describe words a change as a sentence.
func (c Change) Describe() string {
	name, before := Unqualified(c.By), cmp.Or(c.Before.Definition, c.Before.Text)
	if c.After.Kind == "" {
		return fmt.Sprintf("%s rewrites %s.", name, c.Before.Full())
	}
	return fmt.Sprintf("%s: %s → %s", name, before, cmp.Or(c.After.Definition, c.After.Text))
}
