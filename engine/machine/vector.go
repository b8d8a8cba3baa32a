package machine

import (
	"fmt"
	"slices"
	"strings"

	"foldstep/engine/machine/integer"
)

// Vector is the contents of a register or the value of an expression: lanes of one width, lane 0 lowest.
// A scalar has one lane; an integer of more than 64 bits has several.
// States share vectors, so once a vector is handed on its lanes are never written again.
type Vector struct {
	Width int // of a lane in bits, 1 to 64
	Lanes []Lane
}

// Scalar returns a vector of one lane.
func Scalar(width int, lane Lane) Vector { return Vector{width, []Lane{lane}} }

// Splat returns n copies of a lane.
func Splat(width, n int, lane Lane) Vector { return Vector{width, slices.Repeat([]Lane{lane}, n)} }

// Values returns a vector of plain values, each cut to the width.
func Values(width int, values ...uint64) Vector {
	return Build(width, len(values), func(i int) Lane { return Of(values[i] & integer.Ones(width)) })
}

// Build returns the vector whose lane i is lane(i).
func Build(width, n int, lane func(i int) Lane) Vector {
	v := Vector{width, make([]Lane, n)}
	for i := range v.Lanes {
		v.Lanes[i] = lane(i)
	}
	return v
}

// Size is the number of bits in all lanes.
func (v Vector) Size() int { return v.Width * len(v.Lanes) }

// Lane returns lane i. Beyond either end a vector is undefined.
func (v Vector) Lane(i int) Lane {
	if i < 0 || i >= len(v.Lanes) {
		return Lane{Kind: Undefined, Role: Tail}
	}
	return v.Lanes[i]
}

// Pick is Lane for an index that may itself be uncertain. Beyond the end it gives zero.
func (v Vector) Pick(index Lane) Lane {
	var element Lane
	if index.Bits < uint64(len(v.Lanes)) {
		element = v.Lanes[index.Bits]
	}
	if index.Known() {
		return element
	}
	return Derive(element.Bits, index)
}

// Clone returns a copy whose lanes may be written.
func (v Vector) Clone() Vector { return Vector{v.Width, slices.Clone(v.Lanes)} }

// Field returns up to 64 bits from any position. It has the role of its lowest bit.
func (v Vector) Field(low, width int) Lane {
	if v.Width == 0 {
		return v.Lane(0)
	}
	first, skip := low/v.Width, low%v.Width
	if skip == 0 && width == v.Width {
		return v.Lane(first)
	}
	if lane := v.Lane(first); lane.Known() && skip+width <= v.Width {
		lane.Bits = lane.Bits >> skip & integer.Ones(width)
		return lane
	}
	var worst Lane
	var bits, certain uint64
	for i, done := first, 0; done < width; i, skip = i+1, 0 {
		n := min(v.Width-skip, width-done)
		part := v.Lane(i).Field(skip, n)
		bits |= part.Bits << done
		certain |= part.Certain() & integer.Ones(n) << done
		worst = Derive(0, worst, part)
		done += n
	}
	return DerivePartial(bits, certain, width, worst).WithRole(v.Lane(first).Role)
}

// View returns n lanes of any width, starting at bit low.
func (v Vector) View(low, width, n int) Vector {
	if width == v.Width && low%width == 0 && low/width+n <= len(v.Lanes) {
		return Vector{width, slices.Clip(v.Lanes[low/width:][:n])}
	}
	return Build(width, n, func(i int) Lane { return v.Field(low+i*width, width) })
}

// As returns the same bits in lanes of another width.
func (v Vector) As(width int) Vector { return v.View(0, width, (v.Size()+width-1)/width) }

// Slice returns size bits from bit low on, in lanes as near to the present width as fit.
func (v Vector) Slice(low, size int) Vector {
	width := commonWidth(v.Width, low, size)
	return v.View(low, width, size/width)
}

// Insert returns the vector with part written over it from bit low on. It grows if part reaches past its end.
func (v Vector) Insert(low int, part Vector) Vector {
	width := commonWidth(part.Width, low, v.Size())
	size := max(v.Size(), low+part.Size())
	result := v.View(0, width, size/width).Clone()
	copy(result.Lanes[low/width:], part.As(width).Lanes)
	return result
}

// Concat joins vectors, the first lowest.
func Concat(parts ...Vector) Vector {
	var joined Vector
	if len(parts) == 0 {
		return joined
	}
	sizes := make([]int, len(parts))
	for i, part := range parts {
		sizes[i] = part.Size()
	}
	joined.Width = commonWidth(parts[0].Width, sizes...)
	for _, part := range parts {
		joined.Lanes = append(joined.Lanes, part.As(joined.Width).Lanes...)
	}
	return joined
}

// commonWidth is the widest lane that divides width and all the sizes.
func commonWidth(width int, sizes ...int) int {
	if width == 0 {
		width = 64
	}
	for _, size := range sizes {
		for size != 0 {
			width, size = size, width%size
		}
	}
	return width
}

// String gives the form "i32: 11 2 ? !".
func (v Vector) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "i%d:", v.Width)
	for _, lane := range v.Lanes {
		text.WriteString(" " + lane.Text(v.Width))
	}
	return text.String()
}
