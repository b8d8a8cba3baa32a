package machine

// Use is what an instruction takes a register for.
type Use uint8

// The uses of a register. Integer and Float are vectors if the shape has more than one lane.
const (
	Raw     Use = iota // bits that are only moved
	Integer            // data
	Float              // data
	Pointer
	Length  // a number of elements or iterations
	Index   // a lane number, a shift amount, a stride or an offset, for which small inputs are chosen
	Mask    // one bit for each lane; on ARM, one for each byte
	Control // a mode or status register, which is normally zero
)

func (u Use) String() string {
	return [...]string{"raw", "integer", "float", "pointer", "length", "index", "mask", "control"}[u]
}

// Shape is how an instruction sees a register.
type Shape struct {
	Use   Use
	Width int // of an element, in bits
	Lanes int // 1 for a scalar
}

// Size is the number of bits in all lanes.
func (s Shape) Size() int { return s.Width * s.Lanes }

// Inputs gives the contents of a register or value that is read before it is written.
// The answer may have any lane width; if it is too short, the rest is undefined.
type Inputs func(name string, shape Shape) Vector

// Memoized returns inputs that give each name its first answer again, however a later reader sees it.
// Two runs that are to be compared share one.
func (inputs Inputs) Memoized() Inputs {
	answers := map[string]Vector{}
	return func(name string, shape Shape) Vector {
		if _, asked := answers[name]; !asked {
			answers[name] = inputs(name, shape)
		}
		return answers[name]
	}
}
