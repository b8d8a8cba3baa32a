package symbols

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

var namespaces = strings.NewReplacer("(anonymous namespace)::", "", "llvm::", "", "slpvectorizer::", "", "[abi:cxx11]", "")

// Name is a function's name as LLVM's source has it, with the class and no parameters: "DAGCombiner::visitADD".
// A lambda is "DAGCombiner::visitADD::lambda".
func Name(mangled string) string {
	mangled, _, _ = strings.Cut(mangled, ".") // the compiler's mark on a copy that it specialised
	if name, simple := simpleName(mangled); simple {
		return name
	}
	name := namespaces.Replace(demangle.Filter(mangled, demangle.NoParams, demangle.NoTemplateParams))
	if outer, _, hasParameters := strings.Cut(name, "("); hasParameters && strings.HasPrefix(mangled, "_ZZ") {
		return outer + "::lambda"
	}
	return name
}

// simpleName reads a name that has no template or operator in it. Most are such, and this is ten times as quick as demangling.
func simpleName(mangled string) (name string, simple bool) {
	rest, isMangled := strings.CutPrefix(mangled, "_Z")
	rest, nested := strings.CutPrefix(rest, "N")
	var parts []string
	for isMangled {
		rest = strings.TrimLeft(rest, "KL") // const, and static
		digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
		length, err := strconv.Atoi(rest[:digits])
		if err != nil || length > len(rest)-digits {
			break
		}
		if part := rest[digits:][:length]; !slices.Contains([]string{"llvm", "_GLOBAL__N_1", "slpvectorizer"}, part) {
			parts = append(parts, part)
		}
		rest = rest[digits+length:]
		if !nested || strings.HasPrefix(rest, "E") {
			return strings.Join(parts, "::"), true
		}
	}
	return "", false
}

// Parameter is the type of a function's parameter.
type Parameter struct {
	Type     string // without const, namespace llvm and the outermost * or &: "SDNode", "ArrayRef<int>"
	Indirect bool   // it is a pointer or a reference
	Const    bool   // what it points to is
}

// Signature is what a mangled name says of how a function is called. That leaves
// out the result's type, and whether a function that is not const is a member.
type Signature struct {
	Parameters []Parameter
	Const      bool
}

// SignatureOf is empty for a name that is not mangled.
func SignatureOf(mangled string) (s Signature) {
	mangled, _, _ = strings.Cut(mangled, ".")
	tree, _ := demangle.ToAST(mangled)
	typed, ok := tree.(*demangle.Typed)
	if !ok {
		return s
	}
	kind := typed.Type
	if method, ok := kind.(*demangle.MethodWithQualifiers); ok {
		s.Const, kind = true, method.Method
	}
	if function, ok := kind.(*demangle.FunctionType); ok {
		for _, argument := range function.Args {
			s.Parameters = append(s.Parameters, parameterOf(namespaces.Replace(demangle.ASTToString(argument))))
		}
	}
	return s
}

func parameterOf(spelling string) (p Parameter) {
	if strings.HasSuffix(spelling, "*") || strings.HasSuffix(spelling, "&") {
		p.Indirect, spelling = true, spelling[:len(spelling)-1]
	}
	p.Type, p.Const = strings.CutSuffix(spelling, " const")
	return p
}
