package themes

import (
	"slices"
	"sync"

	"github.com/alecthomas/chroma/v2"

	"foldstep/engine/trace"
)

// C is the form of a source file, which no listing has.
const C trace.Form = "c"

// The lexers see one line at a time, and are compiled when first used.
var lexers = map[trace.Form]func() chroma.Lexer{
	trace.MIR: lexer(mirRules), trace.IR: lexer(irRules), trace.DAG: lexer(dagRules),
	trace.Assembly: lexer(assemblyRules), C: lexer(cRules),
}

const (
	quoted = `"(?:[^"\\]|\\.)*"`
	name   = `(?:[-\w.$]+|` + quoted + `)`
	number = `-?(?:0[xX][0-9a-zA-Z]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)\b`
	irType = `(?:i\d+|half|bfloat|float|double|fp128|x86_fp80|ptr|void|label|metadata|vscale|x)\b`
)

func lexer(rules func() []chroma.Rule) func() chroma.Lexer {
	return sync.OnceValue(func() chroma.Lexer {
		space := []chroma.Rule{token(`[\s,(){}\]]+`, chroma.Text)}
		rest := []chroma.Rule{token(quoted, chroma.Literal), token(number, chroma.Literal), token(`\w+|.`, chroma.Text)}
		return chroma.MustNewLexer(&chroma.Config{}, func() chroma.Rules {
			return chroma.Rules{"root": slices.Concat(space, rules(), rest)}
		})
	})
}

func token(pattern string, kind chroma.TokenType) chroma.Rule {
	return chroma.Rule{Pattern: pattern, Type: kind}
}

func mirRules() []chroma.Rule {
	return []chroma.Rule{
		token(`%?bb\.\d+[-\w.]*:?|@`+name+`|%(?:stack|fixed-stack|const|jump-table|subreg)\.[\w.]+`, chroma.NameLabel),
		token(`%`+name, chroma.NameVariable),
		token(`\$noreg\b`, chroma.Comment),
		token(`\$\w+`, chroma.NameBuiltin),
		token(`;.*|/\*.*?\*/|::\s.*|debug-location !\d+`, chroma.Comment),
		token(`:\w+`, chroma.KeywordType),
		token(`(?:implicit(?:-def)?|killed|dead|renamable|internal|early-clobber|tied-def|debug-use|frame-(?:setup|destroy))\b`, chroma.Comment),
		token(`(?:undef|def|nofpexcept|nsw|nuw|exact|disjoint|nnan|ninf|nsz|arcp|contract|afn|reassoc|target-flags|liveins|successors|align)\b`, chroma.Keyword),
		token(`CC::\w+`, chroma.Literal),
		token(`(?:t2?)?[A-Z]\w*`, chroma.NameFunction),
	}
}

func irRules() []chroma.Rule {
	return []chroma.Rule{
		token(`%`+name, chroma.NameVariable),
		token(`@`+name+`|^`+name+`:`, chroma.NameLabel),
		token(`;.*|[!#][\w.]+`, chroma.Comment),
		token(irType, chroma.KeywordType),
		token(`(?:true|false|null|undef|poison|zeroinitializer)\b`, chroma.Literal),
		token(`(?:tail|musttail|notail)\b`, chroma.Keyword),
		token(`(?<=^\s*|= |tail )[a-z_]+\b`, chroma.NameFunction),
		token(`[a-z_]\w*`, chroma.Keyword),
	}
}

func dagRules() []chroma.Rule {
	return []chroma.Rule{
		token(`(?:t\d+|0x[0-9a-f]{8,})\b(?::\d+)?`, chroma.NameVariable),
		token(`(?:(?:nx)?v\d+)?(?:i|b?f)\d+\b|(?:ch|glue|Untyped)\b`, chroma.KeywordType),
		token(`[$%][\w.]+`, chroma.NameBuiltin),
		token(`(?<== )[A-Za-z_][\w:]*`, chroma.NameFunction),
		token(`<\(.*\)[^>]*>|\[(?:ORD|ID)=-?\d+\]|[#;].*`, chroma.Comment),
		token(`(?:nsw|nuw|exact|disjoint|nneg|samesign|nnan|ninf|nsz|arcp|contract|afn|reassoc|nofpexcept|undef|poison)\b`, chroma.Keyword),
	}
}

func assemblyRules() []chroma.Rule {
	return []chroma.Rule{
		token(`(?:#(?![-\d:])|@ |//).*`, chroma.Comment),
		token(`^[\w.$]+:|\.L[\w.$]+`, chroma.NameLabel),
		token(`(?<=^\s*)\.\w+`, chroma.Keyword),
		token(`(?<=^\s*)[\w.]+`, chroma.NameFunction),
		token(`%\w+|(?:f?[ast]|[xvrqdfpk]|[xyz]mm)\d+(?:\.t)?\b|(?:sp|lr|pc|ra|zero)\b`, chroma.NameBuiltin),
		token(`[$#]`+number, chroma.Literal),
	}
}

func cRules() []chroma.Rule {
	return []chroma.Rule{
		token(`//.*|/\*.*?(?:\*/|$)|(?<=^\s*)\*(?:/|\s.*|$)`, chroma.Comment),
		token(`#\s*\w+|(?:if|else|for|while|do|switch|case|default|break|continue|return|goto|sizeof|typedef|struct|union|enum|`+
			`static|extern|inline|const|volatile|(?:__)?restrict|class|template|typename|namespace|using|auto)\b`, chroma.Keyword),
		token(`(?:void|char|short|int|long|float|double|signed|unsigned|bool|\w+_t)\b`, chroma.KeywordType),
		token(`[A-Za-z_]\w*(?=\()`, chroma.NameFunction),
		token(`'(?:[^'\\]|\\.)+'|\d[\w.]*`, chroma.Literal),
	}
}
