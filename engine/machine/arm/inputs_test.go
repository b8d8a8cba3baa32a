package arm

import (
	"slices"
	"strings"

	"foldstep/engine/machine"
	"foldstep/engine/machine/integer"
	"foldstep/engine/machine/run"
	"foldstep/engine/mir"
)

// inputs gives every register a value that suits what the survey says the function takes it for.
func (g *generator) inputs(f *mir.Function) map[string]machine.Vector {
	shapes := map[string]machine.Shape{}
	addresses := strings.HasPrefix(f.Name, "tADDspr")
	for _, input := range run.Survey(New(), f, slices.Collect(f.Instrs())) {
		shapes[input.Name] = input.Shape
		addresses = addresses || input.Shape.Use == machine.Pointer && input.Name != "$lr"
	}
	registers := map[string]machine.Vector{}
	for _, name := range registerNames {
		at, _ := physical(name)
		shape, read := shapes[name]
		if !read {
			shape = machine.Shape{Width: min(at.Size, 32), Lanes: max(at.Size/32, 1)}
		}
		registers[name] = machine.Build(shape.Width, shape.Lanes, func(int) machine.Lane {
			return machine.Of(g.element(shape, addresses) & integer.Ones(shape.Width))
		})
	}
	registers["$sp"], registers["$lr"] = machine.Values(32, stackTop), machine.Values(32, returnAddress)
	registers["$cpsr"] = machine.Values(4, g.Uint64())
	registers["$fpscr"] = machine.Values(32, pick(g, 0, g.Uint64()&(fpscrControls|0xf<<fpscrNZCV)&^(1<<fpscrAHP)))
	return registers
}

func (g *generator) element(shape machine.Shape, addresses bool) uint64 {
	width := shape.Width
	switch {
	case shape.Use == machine.Pointer:
		return uint64(window + 256 + 8*g.IntN(96))
	case shape.Use == machine.Length:
		return uint64(pick(g, g.between(1, 4), g.between(1, 40)))
	case shape.Use == machine.Index && addresses:
		return uint64(8 * g.IntN(8))
	case shape.Use == machine.Index:
		return pick(g, uint64(g.between(-width-2, width+2)), uint64(g.between(-66, 66)), g.Uint64())
	case shape.Use == machine.Float:
		f := formatOf(width)
		exponent := pick(g, 0, 1, 2*f.Bias(), 2*f.Bias()+1, g.IntN(2*f.Bias()), f.Bias()+g.between(-3, 15), f.Bias()+g.IntN(2), f.Bias())
		fraction := pick(g, 0, 1, ^uint64(0), g.Uint64(), g.Uint64(), g.Uint64()<<(f.FractionBits()-2))
		return uint64(g.IntN(2))*f.SignBit() | uint64(exponent)<<f.FractionBits() | fraction&integer.Ones(f.FractionBits())
	case width == 1:
		return g.Uint64()
	}
	return pick(g, uint64(g.between(-2, 2)), integer.MinSigned(width), integer.MaxSigned(width), g.Uint64(), g.Uint64(), g.Uint64()>>(64-g.between(1, width)))
}
