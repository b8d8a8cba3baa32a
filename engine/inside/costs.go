package inside

import (
	"fmt"
	"slices"
	"strings"
)

// InstructionCost is what the loop vectoriser expects one instruction to cost at one width.
type InstructionCost struct {
	Instruction Value
	Width       Value // of kind Width; one lane is the scalar loop
	Cost        Value // of kind Cost or InvalidCost
}

// InstructionCosts lists the costs that a decision of loop-vectorize worked out, in its order.
// A cost that belongs to no instruction of the input, such as that of the new loop's counter, has an empty Instruction.
func (d Decision) InstructionCosts() []InstructionCost {
	var costs []InstructionCost
	var visit func(call *Call)
	visit = func(call *Call) {
		switch call.Function {
		case "LoopVectorizationCostModel::getInstructionCost", "VPCostContext::getLegacyCost":
			costs = append(costs, InstructionCost{call.argument(Instruction), call.argument(Width), call.Answer})
		case "VPRecipeBase::cost":
			costs = append(costs, InstructionCost{recipeInstruction(call), call.argument(Width), call.Answer})
		default:
			for _, nested := range call.Calls {
				visit(nested)
			}
		}
	}
	visit(d.Call)
	return costs
}

// recipeInstruction is the instruction that a recipe stands for. A recipe first asks whether that has been counted already.
func recipeInstruction(cost *Call) Value {
	for _, nested := range cost.Calls {
		if nested.Name() == "skipCostComputation" {
			return nested.argument(Instruction)
		}
	}
	return Value{}
}

// argument is the call's first argument of a kind.
func (c *Call) argument(kind Kind) Value {
	for _, value := range c.Arguments {
		if value.Kind == kind {
			return value
		}
	}
	return Value{}
}

// describeWidths words the loop vectoriser's choice between widths, if the decision got as far as that.
func (b *stepBuilder) describeWidths() string {
	var widths []string
	var widest Value
	for call := range b.All() {
		width := call.argument(Width)
		isScalar := call.Name() == "expectedCost" && width.Number == 1 && !width.Scalable
		if call.Answer.Kind == "" || width.Kind == "" || !isScalar && call.Function != "LoopVectorizationPlanner::cost" {
			continue
		}
		lanes, cost := strings.TrimPrefix(width.Text, "width "), strings.TrimPrefix(call.Answer.Text, "cost ")
		if text := fmt.Sprintf("%s at width %s", cost, lanes); !slices.Contains(widths, text) {
			widths, widest = append(widths, text), width
			b.decisive[call] = true
		}
	}
	if len(widths) < 2 {
		return ""
	}
	reason := "An iteration costs " + strings.Join(widths, ", ") + ". The least for each element wins."
	var dearest InstructionCost
	for _, c := range b.InstructionCosts() {
		dearer := c.Cost.Kind == InvalidCost || c.Cost.Number > dearest.Cost.Number && dearest.Cost.Kind != InvalidCost
		if c.Width.Text == widest.Text && c.Instruction.Kind != "" && dearer {
			dearest = c
		}
	}
	if dearest.Instruction.Kind != "" {
		reason += fmt.Sprintf("\nAt %s the dearest is %s, with %s.", widest.Text, dearest.Instruction.Full(), dearest.Cost.Text)
	}
	return reason
}
