package bug

import (
	"context"
	"fmt"
	"strings"

	"foldstep/engine/lazy"
	"foldstep/engine/source"
)

// FindCrash is nil if LLVM gets to the end of the compilation.
func FindCrash(ctx context.Context, llvm source.Installation, r source.Reproducer) (*Finding, error) {
	_, crash, err := llvm.Compile(ctx, r)
	if crash == nil {
		return nil, err
	}
	claim := Claim{Kind: Crash, Function: crash.Function, Pass: crash.Pass, Signature: signature(crash.Message)}
	return &Finding{Claim: claim, Crash: crash}, nil
}

// particulars are the parts of LLVM's message that differ between two inputs with one bug: values, nodes, types, addresses and places.
var particulars = lazy.Regexp(`^([%@$]\S*[^%]|t\d+\S*|0x\S+|(nx)?v?\d*[if]\d+\S*|ch|glue|\S*:\d+:\S*|-?\d+|\W+)$`)

// signature is the start of a message without its particulars: "Cannot select: X86ISD::CRC32".
func signature(message string) string {
	const mostWords = 12
	var kept []string
	for word := range strings.FieldsSeq(message) {
		if strings.HasPrefix(word, "%llvm.") || !particulars().MatchString(word) {
			word, _, _ = strings.Cut(word, "<")
			kept = append(kept, word)
		}
		// The operands of a node that cannot be selected follow its opcode.
		if len(kept) == mostWords || len(kept) == 3 && kept[1] == "select:" && kept[2] != "intrinsic" {
			break
		}
	}
	return strings.Join(kept, " ")
}

func (c Claim) isSameCrash(found *Finding) bool {
	return found != nil && found.Claim.Signature == c.Signature && found.Claim.Pass == c.Pass
}

// crashes takes another message for no answer, since a release may merely word it otherwise.
func (c Claim) crashes(ctx context.Context, llvm source.Installation, r source.Reproducer) (bool, error) {
	found, err := FindCrash(ctx, llvm, r)
	if found != nil && found.Claim.Signature != c.Signature {
		return false, fmt.Errorf("it crashes in another way: %s", found.Crash.Message)
	}
	return found != nil, err
}
