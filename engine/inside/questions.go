package inside

import (
	"strings"
	"sync"
)

// A question is one of the functions that LLVM calls most.
type question struct {
	words string
	// blocksOnYes is set if it is a yes, not a no, that stands in a fold's way.
	blocksOnYes bool
	// probe is set if it only looks at what kind of thing it has. Nearly every fold starts with such a no.
	probe bool
}

// questionTable has a line for each: its names, a mark, and what it asks. The mark is ! if a yes blocks, and ~ for a probe.
const questionTable = `
isNeutralConstant isIdentityElement : Does this constant leave the other operand unchanged? For fadd that is -0.0; +0.0 counts only with nsz.
isConstOrConstSplat isConstantIntBuildVectorOrConstantInt isConstantOrConstantVector isConstantSplatVector isConstantSplat ~ Is it an integer constant, or a vector of them?
isConstOrConstSplatFP isConstantFPBuildVectorOrConstantFP isBuildVectorOfConstantFPSDNodes ~ Is it a floating-point constant, or a vector of them?
isBuildVectorOfConstantSDNodes isConstantValueOfAnyType getTargetConstantBitsFromNode ~ Is it made of constants alone?
isNullConstant isNullOrNullSplat isZeroOrZeroSplat isConstantSplatVectorAllZeros isBuildVectorAllZeros isNullFPConstant isNullValue isZeroValue ~ Is it zero?
isOneConstant isOneOrOneSplat isOneValue ~ Is it one?
isAllOnesConstant isAllOnesOrAllOnesSplat isConstantSplatVectorAllOnes isBuildVectorAllOnes isAllOnesValue isOnesOrOnesSplat ~ Are all its bits set?
getNegatedExpression getCheaperNegatedExpression getCheaperOrNeutralNegatedExpression ~ Can it be negated for free?
isBitwiseNot ~ Is it an xor with all ones?
isSplatValue getSplatValue isSplatMask getSplatSourceVector ~ Do all its lanes hold the same value?
isUndef allOperandsUndef ~ Is it undefined?
FoldConstantArithmetic foldConstantFPMath FoldSetCC ~ Can the result be worked out now, from constant operands?
simplifyFPBinop simplifyShift simplifySelect ~ Does an operand such as zero or undef make the operation trivial?
matchUnaryPredicateImpl matchBinaryPredicate ~ Are the operands constants that meet the fold's condition, in every lane?
getNodeIfExists doesNodeExist ~ Is there already such a node, to be used instead?
isCommutativeBinOp isCommutative isBinOp isAssociative ~ Is it an operation of the kind that the fold works on?
SimplifyDemandedBits SimplifyDemandedInstructionBits SimplifyMultipleUseDemandedBits ~ Can it be simpler, given which of its bits are used?
SimplifyDemandedVectorElts ~ Can it be simpler, given which of its lanes are used?
isShuffleEquivalent isTargetShuffleEquivalent ~ Does the shuffle pick the same lanes as this pattern?
computeKnownBits ~ Which bits are the same for every input? The highest comes first, and ? is one that is not known.
ComputeNumSignBits ~ How many of its top bits are certain to be equal?
MaskedValueIsZero : Are these bits certain to be zero?
MaskedValueIsAllOnes : Are these bits certain to be set?
SignBitIsZero isKnownNonNegative : Is it certain not to be negative?
haveNoCommonBitsSet ~ Is it certain that no bit is set in both? Then an add of them is an or.
isKnownToBeAPowerOfTwo ~ Is it certain to be a power of two?
isKnownNeverZero isKnownNonZero isKnownNeverZeroFloat : Is it certain not to be zero?
isKnownNeverNaN : Is it certain not to be NaN? The flag nnan would say so.
canIgnoreSignBitOfZero : Does no user care whether a zero is +0.0 or -0.0? The flag nsz would say so.
isGuaranteedNotToBeUndefOrPoison isGuaranteedNotToBePoison isGuaranteedNotToBeUndef : Is it certain to be neither undef nor poison?
canCreateUndefOrPoison ! Can the operation make undef or poison out of good operands?
willNotOverflowAdd willNotOverflowSub willNotOverflowMul : Is it certain not to overflow?
hasNUsesOfValue hasOneUse hasOneNonDBGUse hasOneNonDBGUser hasOneUser isOnlyUserOf areOnlyUsersOf : Is this its only use? With another, it would have to be computed anyway.
hasPredecessorHelper hasPredecessor ! Does the one depend on the other? Merging them would then make a cycle.
reachesChainWithoutSideEffects : Does nothing with a side effect come between the two?
mayAlias ! May the two touch the same memory? restrict or noalias would rule that out.
areNonVolatileConsecutiveLoads : Do the loads read neighbouring memory, and is neither volatile?
isSafeToSpeculativelyExecute isSafeToSpeculativelyExecuteNode : Is it harmless to run it where the program would not have? A division or a load may trap.
isSafeToLoadUnconditionally isDereferenceableAndAlignedPointer isDereferenceableAndAlignedInLoop : Is it certain that this memory can be read, even where the program does not read it?
isOperationLegal : Does the target have an instruction for this operation on this type?
isOperationLegalOrCustom isOperationLegalOrCustomOrPromote hasOperation : Does the target have an instruction, or a sequence of its own, for this operation on this type?
isTypeLegal : Does the target have registers for this type?
isTypeDesirableForOp : Is the operation cheap on this type? On x86, 16 bits are not.
isTruncateFree : Does it cost nothing to use only the low part?
isZExtFree : Does it cost nothing to extend it with zeros?
isSExtCheaperThanZExt : Is extending by the sign cheaper than extending with zeros?
isNarrowingProfitable : Is the operation better in the narrower type?
isFPExtFree isFPExtFoldable : Does it cost nothing to widen the floating-point operand?
isFNegFree isFAbsFree : Does the change of sign cost nothing?
isFPImmLegal : Can the target make this floating-point constant without a load?
isLegalAddImmediate isLegalICmpImmediate isLegalStoreImmediate : Does the constant fit in the instruction?
isLegalAddressingMode : Can a load or a store form this address by itself?
isFMAFasterThanFMulAndFAdd : Is a fused multiply-add faster than the two operations? If so, both must have the flag contract, and mostly the product no other use.
isFMADLegal : Does the target have a multiply-add that rounds twice?
enableAggressiveFMAFusion : Should a multiplication be fused even if it has other uses?
generateFMAsInMachineCombiner ! Does the target leave fusing to the later pass machine-combiner?
isIntDivCheap ! Is a division as good as the multiplication that would replace it? It is where size is to be least.
isFsqrtCheap ! Is a square root as good as an estimate of it?
decomposeMulByConstant : Are shifts and adds better than a multiplication by this constant?
isMulAddWithConstProfitable : Is it better to multiply the constants out? The product may no longer fit in an instruction.
isDesirableToCommuteWithShift isDesirableToCommuteXorWithShift : Does the target want the shift moved through its operand? That can spoil an address or a bit field.
shouldFoldConstantShiftPairToMask shouldFoldMaskToVariableShiftPair : Does the target prefer that of the two forms: a mask, or a pair of shifts?
shouldFoldSelectWithIdentityConstant : Does the target want the operation moved under the select? It does if it has masked instructions.
convertSelectOfConstantsToMath : Does the target prefer arithmetic to a select of two constants?
shouldNormalizeToSelectSequence : Does the target prefer two selects to one with a combined condition?
isReassocProfitable : Is it worth regrouping the operations?
reassociationCanBreakAddressingModePattern ! Would regrouping the sum spoil an address that a load or store forms for free?
hasAndNot hasAndNotCompare : Does the target have an instruction for x & ~y?
shouldScalarizeBinop : Is it better to extract the lane first, and compute only that?
isExtractSubvectorCheap isExtractVecEltCheap : Does it cost little to take this part out of the vector?
isShuffleMaskLegal isVectorClearMaskLegal : Can the target do this shuffle well?
shouldReduceLoadWidth : Does the target want the narrower load?
isLegalNarrowLdSt : May the access be narrowed? It must not be volatile or atomic, and a load must have no other use.
isLoadBitCastBeneficial isStoreBitCastBeneficial : Is it better to access the memory as the other type?
isVectorLoadExtDesirable : Does the target want the extension done by the load?
ExtendUsesToFormExtLoad : Can the load's other users take the extended value too?
allowsMemoryAccess allowsMemoryAccessForAlignment allowsMisalignedMemoryAccesses : Can the target access this type at this alignment?
canMergeStoresTo mergeStoresAfterLegalization : Does the target let stores be merged into a wider one?
shouldOptForSize shouldOptimizeForSize ~ Is the code to be small rather than fast?
IsProfitableToFold : Is it worth folding this operand into the instruction? Not if it has other uses.
IsLegalToFold : Can the operand be folded in without making a cycle?
CheckPatternPredicate ~ Does the processor have the feature that a pattern needs? Patterns are known only by number.
CheckNodePredicate CheckNodePredicateWithOperands ~ Does the node meet a pattern's condition? Patterns are known only by number.
CheckComplexPattern ~ Does the operand have the form that a pattern needs, such as an address?
shouldChangeType : Is the other width of integer no worse for the target?
canEvaluateTruncated canEvaluateZExtd canEvaluateSExtd canEvaluateShifted canEvaluateShuffled : Can the whole expression be computed in the other form? Each part must have one use.
isFreeToInvert getFreelyInvertedImpl ~ Can its bits be inverted without a new instruction?
isSafeToMove : Can it be moved? Not if it has a side effect, or loads what a store on the way may change.
isLoopInvariant IsLoopInvariantInst : Does it compute the same in every iteration?
isDereferenceableInvariantLoad isInvariantStore ~ Does it touch only memory that is always there, and never changes?
IsLICMCandidate : Is it of a kind that may leave the loop?
IsProfitableToHoist : Does it pay to keep the value in a register for the whole loop?
IsGuaranteedToExecute : Does it run in every iteration? If not, it is hoisted only while registers are plentiful.
CanCauseHighRegPressure ! Would keeping it use more registers than the loop has to spare?
MayCSE ~ Is the same value already computed before the loop?
isTriviallyReMaterializable isReMaterializable isReMaterializableImpl isReallyTriviallyReMaterializable ~ Can it be computed again wherever it is needed, instead of being kept?
isAsCheapAsAMove hasLowDefLatency ~ Is it as cheap as a copy?
hasHighOperandLatency ~ Would its user have to wait long for it?
shouldSink shouldHoist : Does the target let it be moved?
FindSuccToSinkTo : Is there a later block that all its uses are in, and that runs less often?
AllUsesDominatedByBlock : Are all its uses in that block, or reached only through it?
isProfitableToSinkTo : Would it run less often there?
hasStoreBetween ! May a store on the way change what it loads?
canConvertIf : Is the branch a simple if or if-else, whose sides can both be run?
canSpeculateInstrs : Is the block short, and free of loads, stores and other side effects?
canPredicateInstrs isPredicable : Can the instructions be made conditional?
canInsertSelect : Does the target have a select for these registers?
isProfitableToIfCvt isProfitableToDupForIfCvt : Is running the block conditionally cheaper than branching round it?
analyzeBranch ~ Is the block's branch one that the target cannot take apart?
checkForProfitableCmovCandidates : Would a branch shorten the loop's longest chain of dependent instructions by enough?
collectCmovCandidates : Are there cmovs that could become branches?
getMachineCombinerPatterns : Does the target know a better sequence that ends in this instruction?
isAssociativeAndCommutative : Is it an operation whose operands may be regrouped? Floating point needs reassoc and nsz.
hasReassociableOperands hasReassociableSibling : Is an operand the same operation, in this block, with no other use?
computeInstrLatency computeOperandLatency ~ How many cycles until the result is ready?
getResourceLength ~ How many cycles do the block's instructions keep the processor's units busy?
analyzeCompare ~ Is it a comparison that the target can take apart?
optimizeCompareInstr : Does an earlier instruction already set the flags that the comparison would?
optimizeLoadInstr foldMemoryOperand : Can the load become an operand of its user?
foldImmediate : Can the constant become an operand of its user?
optimizeSelect optimizeCondBranch : Can it be merged with the instruction that feeds it?
joinCopy joinIntervals joinVirtRegs : Can the two registers be one? Not if they hold different values at the same time.
shouldCoalesce : Does the target let the two registers be one?
reMaterializeDef reMaterializeTrivialDef : Can the copy be replaced by computing the value again?
tryAssign : Is a register free for all of the value's life?
tryEvict tryFindEvictionCandidate : Can a less important value give up its register?
tryRegionSplit tryBlockSplit tryLocalSplit tryInstructionSplit trySplit ~ Can the value's life be cut in pieces, each with a register or a stack slot of its own?
spill : The value goes to the stack, and is loaded where it is used.
isShrinkWrapEnabled enableShrinkWrapping : May the prologue be moved in this function?
useOrDefCSROrFI ! Does it need the stack frame, or a register that the function has to save?
canUseAsPrologue canUseAsEpilogue : Can the frame be set up, or taken down, in this block?
getEntryCost ~ What does it cost to compute these lanes together, less what they cost apart? Lanes that differ have to be inserted one by one.
getTreeCost calculateTreeCostAndTrimNonProfitable : What does the vector code cost, less the scalar code? It must save more than -slp-threshold.
isTreeTinyAndNotFullyVectorizable ! Is there too little that can be vectorised to be worth costing?
isLoadCombineCandidate ! Is it better left to the back end, which merges the loads?
allowVectorization : Do the loop's pragmas and the options allow it to be vectorised?
canVectorize : Can the loop be vectorised at all, whatever the cost?
canVectorizeInstrs canVectorizeInstr : Does every instruction have a vector form, and is each value carried between iterations an induction or a reduction?
canVectorizeMemory : Is it certain, or cheap to check, that no iteration touches memory that a near one writes?
canVectorizeWithIfConvert blockCanBePredicated : Can the branches in the loop become masks?
canVectorizeLoopCFG canVectorizeLoopNestCFG : Does the loop have one way in, and one way round?
canVectorizeFPMath : May the floating-point operations be done in another order? That takes reassoc.
isVectorizableEarlyExitLoop : Is the early exit of a kind that can be vectorised?
canFoldTailByMasking : Can the last iterations run in the vector loop, under a mask?
isMoreProfitable : Is the one width cheaper for each element than the other?
expectedCost : What does one iteration cost at this width?
getInstructionCost getLegacyCost : What does this instruction cost?
selectInterleaveCount : How many vector iterations are to run side by side?
isLegalMaskedLoad isLegalMaskedStore isLegalMaskedGather isLegalMaskedScatter : Does the target have this masked access?
getShuffleCost getArithmeticInstrCost getCastInstrCost getCmpSelInstrCost getVectorInstrCost getMemoryOpCost getIntrinsicInstrCost ~ What would such an instruction cost?
`

var questions = sync.OnceValue(func() map[string]question {
	byName := map[string]question{}
	for line := range strings.Lines(strings.TrimSpace(questionTable)) {
		mark := strings.IndexAny(line, ":!~")
		q := question{words: strings.TrimSpace(line[mark+1:]), blocksOnYes: line[mark] == '!', probe: line[mark] == '~'}
		for name := range strings.FieldsSeq(line[:mark]) {
			byName[name] = q
		}
	}
	return byName
})

// Words says in plain words what a call asks, or what a switch is for. It is empty for most functions.
func (c *Call) Words() string {
	if c.Switch != nil {
		return c.Switch.Help
	}
	return questions()[c.Name()].words
}
