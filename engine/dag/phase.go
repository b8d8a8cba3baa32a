package dag

// Phase is how far instruction selection has taken a graph.
type Phase uint8

// The phases at which LLVM dumps a graph. The combiner runs on Initial,
// TypesLegal, VectorsLegal and Legal, and each run leaves the phase after it.
const (
	Initial Phase = iota
	Combined
	TypesLegal
	TypesLegalCombined
	VectorsLegal
	VectorsLegalCombined
	Legal
	LegalCombined
	Selected
)

var phaseTitles = [...]string{
	"Initial", "Optimized lowered", "Type-legalized", "Optimized type-legalized", "Vector-legalized",
	"Optimized vector-legalized", "Legalized", "Optimized legalized", "Selected",
}

// String is the heading of the phase's dump, without "selection DAG".
func (p Phase) String() string { return phaseTitles[p] }

// FeedsCombiner reports whether the combiner runs next.
func (p Phase) FeedsCombiner() bool { return p%2 == 0 && p != Selected }
