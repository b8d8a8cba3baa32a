package recording

import (
	"foldstep/engine/source"
)

// Header says what was recorded.
type Header struct {
	Foldstep  string // the release that made it
	Input     string
	Variant   source.Variant // the what-if that the flags asked for
	Functions []source.Function
	Compiler  *Compiler // if LLVM was watched
}

// Compiler is the compilation that was watched.
type Compiler struct {
	Tools      []string
	SourceName string
	Source     []string
}

type diskHeader struct {
	Foldstep  string         `json:"foldstep"`
	Input     string         `json:"input"`
	Variant   diskVariant    `json:"variant"`
	Functions []diskFunction `json:"functions"`
	Compiler  *diskCompiler  `json:"compiler,omitzero"`
}

type diskCompiler struct {
	Tools      []string `json:"tools"`
	SourceName string   `json:"sourceName"`
	Source     []string `json:"source"`
}

type diskFunction struct {
	Name      string `json:"name,omitzero"`
	Demangled string `json:"demangled,omitzero"`
	FirstLine int    `json:"firstLine,omitzero"`
	LastLine  int    `json:"lastLine,omitzero"`
}

func packHeader(h Header) diskHeader {
	return diskHeader{
		Foldstep: h.Foldstep, Input: h.Input, Variant: packVariant(h.Variant), Compiler: (*diskCompiler)(h.Compiler),
		Functions: each(h.Functions, func(f source.Function) diskFunction { return diskFunction(f) }),
	}
}

func (h diskHeader) unpack() Header {
	return Header{
		Foldstep: h.Foldstep, Input: h.Input, Variant: h.Variant.unpack(), Compiler: (*Compiler)(h.Compiler),
		Functions: each(h.Functions, func(f diskFunction) source.Function { return source.Function(f) }),
	}
}
