package inside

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
