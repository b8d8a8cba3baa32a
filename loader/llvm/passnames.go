package llvm

import (
	"strings"
	"unicode"
)

// passNames has the optimiser's passes whose names do not follow from their C++ classes.
// Before LLVM 22 a log gives only the class.
var passNames = map[string]string{
	"AggressiveInstCombine":         "aggressive-instcombine",
	"AlwaysInliner":                 "always-inline",
	"ArgumentPromotion":             "argpromotion",
	"AssignmentTracking":            "declare-to-assign",
	"CGProfile":                     "cg-profile",
	"CallSiteSplitting":             "callsite-splitting",
	"ConstantMerge":                 "constmerge",
	"ControlHeightReduction":        "chr",
	"CorrelatedValuePropagation":    "correlated-propagation",
	"DeadArgumentElimination":       "deadargelim",
	"EliminateAvailableExternally":  "elim-avail-extern",
	"EntryExitInstrumenter":         "ee-instrument",
	"ForceFunctionAttrs":            "forceattrs",
	"GlobalDCE":                     "globaldce",
	"GlobalOpt":                     "globalopt",
	"IndVarSimplify":                "indvars",
	"InferFunctionAttrs":            "inferattrs",
	"InjectTLIMappings":             "inject-tli-mappings",
	"Inliner":                       "inline",
	"InstCombine":                   "instcombine",
	"InstSimplify":                  "instsimplify",
	"LibCallsShrinkWrap":            "libcalls-shrinkwrap",
	"LoopFullUnroll":                "loop-unroll-full",
	"LoopIdiomRecognize":            "loop-idiom",
	"LoopInstSimplify":              "loop-instsimplify",
	"LoopLoadElimination":           "loop-load-elim",
	"LoopSimplifyCFG":               "loop-simplifycfg",
	"LowerExpectIntrinsic":          "lower-expect",
	"MemCpyOpt":                     "memcpyopt",
	"MergedLoadStoreMotion":         "mldst-motion",
	"OpenMPOpt":                     "openmp-opt",
	"OpenMPOptCGSCC":                "openmp-opt-cgscc",
	"PostOrderFunctionAttrs":        "function-attrs",
	"Promote":                       "mem2reg",
	"ReversePostOrderFunctionAttrs": "rpo-function-attrs",
	"SLPVectorizer":                 "slp-vectorizer",
	"SimplifyCFG":                   "simplifycfg",
	"TailCallElim":                  "tailcallelim",
	"WarnMissedTransformations":     "transform-warning",
}

// passNameOf gives LLVM's name for a pass that is known by its title or class: LoopRotate is loop-rotate.
func passNameOf(title string) string {
	if name, irregular := passNames[title]; irregular {
		return name
	}
	var words strings.Builder
	previous := ' '
	for _, c := range title {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			words.WriteByte(' ')
		}
		words.WriteRune(c)
		previous = c
	}
	return strings.ToLower(strings.Join(strings.Fields(words.String()), "-"))
}
