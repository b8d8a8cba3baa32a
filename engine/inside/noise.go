package inside

import (
	"slices"
	"strings"
)

// Role says how much of a function of LLVM is worth seeing.
type Role int

// The roles.
const (
	Followed    Role = iota // its call is shown, and the calls that it makes
	Opaque                  // its answer says all: an analysis, or a question to the target
	Transparent             // only the calls that it makes: a lambda, or a function with no known name
	Noise                   // containers, arithmetic and bookkeeping
)

// noisyScopes are the starts of the names of classes and namespaces that decide nothing.
var noisyScopes = strings.Fields(`std __gnu_cxx detail hashing sys cl support object_deleter
	Small Dense SetVector MapVector ValueMap StringMap StringRef StringSwitch Twine BitVector Sparse IntervalMap IntEqClasses
	FoldingSet Bump Allocator Recycler ArrayRecycler ilist iplist simple_ilist filter_iterator df_iterator po_iterator
	ReversePostOrder EquivalenceClasses SymbolTable APInt APSInt APFloat KnownBits ConstantRange TypeSize EVT MVT LLT ScaledNumber
	BlockFrequency BranchProbability InstructionCost raw_ Metadata MDNode MDBuilder ReplaceableMetadata ValueAsMetadata
	DebugLoc DILocation DIExpression DbgMarker DbgRecord DbgVariable DebugCounter SDLoc HandleSDNode ValueHandle CallbackVH
	Attribute AAMDNodes LLVMContext DataLayout Type IntegerType VectorType FixedVectorType ScalableVectorType PointerType
	Constant UndefValue PoisonValue User Use Module Function Intrinsic IRBuilder InstructionWorklist Worklist PatternMatch SDPatternMatch
	Timer NamedRegionTimer TimeTrace Diagnostic OptimizationRemark MachineOptimizationRemark PreservedAnalyses AnalysisManager
	AnalysisResolver PMDataManager Pass MachineFunction MachineMemOperand MachinePointerInfo MachineOperand MachineInstrBuilder
	MachineFrameInfo MCRegister MCContext SlotIndexes RegisterClassInfo IntrinsicCostAttributes Triple TargetMachine
	VPValue VPDef VPUser VPBlockBase VPTypeAnalysis VPBuilder VPlanPatternMatch vputils`)

// noisyNames are the starts of the names of functions that decide nothing, whatever their class.
var noisyNames = strings.Fields(`operator ~ allocate_buffer deallocate_buffer hash_ safe_ report_ reportInvalid dump print verify
	AddToWorklist AddUsersToWorklist removeFromWorklist addToWorklist recursivelyDelete deleteAndRecombine checkForCycles
	peekThrough getAnalysis getResult getRegisterInfo getInstrInfo getTargetLowering getSubtarget getFrameLowering getContext
	getDataLayout getModule getFunction getParent getName setName takeName getMetadata setMetadata getPointerTy getPointerMemTy
	getShiftAmountTy getScalarShiftAmountTy getSetCCResultType getValueType getSimpleValueType getVectorIdx getRegClass
	getSizeInBits getScalarSizeInBits getScalarType getValueSizeInBits getScalarValueSizeInBits getOpcode getBooleanContents
	getNumExplicit getFirstNonPHI getFirstTerminator getFirstInsertionPt getTerminator getVRegDef getUniqueVRegDef getSingleUndroppableUse
	getFastMathFlags getStableDebugLoc getBaseAlign getAlign getTypeAlloc stripPointerCasts comesBefore resolveSchedClass
	skipFunction skipLoop isInstructionTriviallyDead SkipPHIs getUnderlyingObject findOptionMD findStringMetadata
	getCGPassBuilderOption HandleMergeInputChains mayRaiseFPException isTargetStrictFPOpcode
	isTargetMemoryOpcode getBooleanLoopAttribute getOptional containsIrreducibleCFG isSuccessor setRegisters isTargetShuffle
	salvageDebug transferDbg copyExtraInfo releaseMemory clear reset grow insert_ push_back emplace try_emplace`)

// opaqueScopes are the starts of the names of classes that answer questions by their own lights.
var opaqueScopes = strings.Fields(`ISD SDNode SDValue BuildVectorSDNode ShuffleVector MemSDNode BaseIndexOffset TargetLoweringBase
	MachineInstr MachineBasicBlock MachineRegisterInfo MachineLoop MachineDominator MachineBlockFrequency MachineBranchProbability
	MachineTraceMetrics TargetSchedModel MCSchedModel MCInstrDesc MCSubtargetInfo TargetRegisterInfo LiveInterval LiveRange
	LiveRegMatrix LiveRegUnits LivePhysRegs VirtRegMap VirtRegAuxInfo SplitEditor SplitAnalysis SpillPlacement InterferenceCache
	AllocationOrder InlineSpiller DominatorTree PostDominatorTree LoopBase LoopInfo GenericCycle ProfileSummaryInfo AAResults BatchAA
	MemoryLocation ScalarEvolution PredicatedScalarEvolution SCEV DemandedBits AssumptionCache TargetTransformInfo
	TargetLibraryInfo Value Instruction BasicBlock CastInst CmpInst ICmpInst FCmpInst CallBase VPlanTransforms VPRecipeBuilder`)

// opaqueNames are the starts of the names of analyses, and of work that follows a decision.
var opaqueNames = strings.Fields(`computeKnown ComputeNumSignBits ComputeMaxSignificantBits computeOverflow computeConstantRange
	isKnown isGuaranteedNotTo canCreateUndefOrPoison MaskedValueIs haveNoCommonBitsSet SimplifyDemanded SimplifyMultipleUse
	isConstOrConstSplat isNullConstant isOneConstant isAllOnes isNullOr isOneOr isZeroOr isBitwiseNot isNeutralConstant isIdentityElement
	isConstantOrConstantVector getTargetConstantBits getTargetShuffle computeZeroable isShuffleEquivalent isTargetShuffleEquivalent
	getInstructionCost getLegacyCost computeCost getEntryCost buildTree transformNodes reorder computeMinimumValueSizes
	buildExternalUses vectorizeTree getSpillCost deleteTree buildVPlan tryToBuildVPlan executePlan collectUniforms collectLoop
	collectInstsToScalarize collectValuesToIgnore collectInLoopReductions setCostBasedWideningDecision setVectorizedCallDecision
	calculateRegisterUsage isInductionPHI isReductionPHI isFixedOrderRecurrence getPtrStride simplifyLoop formLCSSA
	CombineTo CommitTargetLoweringOpt replaceInstUsesWith replaceValue eraseInst ReplaceNode MorphNode UpdateChains
	getNegatedExpression getCheaper getLoopEstimatedTripCount getSmallConstant getSmallBestKnownTC isSafeToSpeculativelyExecute`)

// transparentNames only hand the work on: to a callback, or from a pass to its implementation.
var transparentNames = []string{
	"", "lambda", "callback_fn", "_M_invoke", "all_of", "any_of", "none_of", "find_if", "count_if",
	"run", "runImpl", "runOnFunction", "runOnMachineFunction", "visit", "selectOrSplitImpl",
}

func hasPrefixIn(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// RoleOf classifies a function by its name, which is empty if it is not known.
func RoleOf(function string) Role {
	name := Unqualified(function)
	scope, _, scoped := strings.Cut(function, "::")
	if !scoped {
		scope = ""
	}
	switch {
	case slices.Contains(transparentNames, name):
		return Transparent
	case hasPrefixIn(scope, noisyScopes) && !strings.HasSuffix(scope, "Pass") || hasPrefixIn(name, noisyNames):
		return Noise
	case strings.HasSuffix(function, name+"::"+name): // a constructor
		return Noise
	case scope == "SelectionDAG":
		return graphRole(name)
	case hasPrefixIn(scope, opaqueScopes) || hasPrefixIn(name, opaqueNames) || strings.HasSuffix(scope, "Subtarget"):
		return Opaque
	}
	return Followed
}

// graphRole takes the making of nodes for noise: what was made is seen in the answer.
func graphRole(name string) Role {
	switch {
	case strings.HasPrefix(name, "Legalize") || name == "Combine":
		return Followed
	case hasPrefixIn(name, []string{"getSplatValue", "getSplatSource", "getValid", "getNodeIfExists"}):
		return Opaque
	case hasPrefixIn(name, []string{"get", "Replace", "Remove", "Delete", "Update", "Morph", "SelectNodeTo", "Find", "create", "set", "Assign"}):
		return Noise
	}
	return Opaque
}

// questionWords start the names of functions that only answer yes or no.
var questionWords = strings.Fields(`is Is has Has can Can should Should may May allow are Are does will prefer enable use supports need
	dominates properlyDominates have Masked SignBitIs contains`)

// IsQuestion reports whether a function's name is that of a question: isFoo, but not issueFoo.
func IsQuestion(function string) bool {
	name := Unqualified(function)
	return slices.ContainsFunc(questionWords, func(word string) bool {
		rest, found := strings.CutPrefix(name, word)
		rest = strings.TrimPrefix(rest, "s")
		return found && (rest == "" || rest[0] < 'a')
	})
}

// AnswerKind is what a function's name says of its result, or "". It is Something for a getter, whose result may be anything.
func AnswerKind(function string) Kind {
	name := Unqualified(function)
	switch {
	case name == "computeKnownBits":
		return Bits
	case IsQuestion(name):
		return Truth
	case returnsInstructionCost(function):
		return Cost
	case Matches(function, "RAGreedy::try*", "RAGreedy::selectOrSplit*", "*::tryFindEvictionCandidate") && !strings.Contains(name, "HintReg"):
		return Register
	case Matches(name, "ComputeNumSignBits", "ComputeMaxSignificantBits", "get*Latency", "compute*Latency", "getNum*", "get*Factor",
		"get*Penalty", "get*Limit", "get*Cycles", "getResourceLength", "getSmallConstant*TripCount", "selectInterleaveCount",
		"getMinVectorRegisterBitWidth", "getMinimumVF", "getMaximumVF", "getIntMatCost"):
		return Number
	case strings.HasPrefix(name, "get") && !Matches(name, "getMachineCombinerPatterns", "get*Shuffle*", "getTargetConstantBits*"):
		return Something
	}
	return ""
}

func returnsInstructionCost(function string) bool {
	return Matches(function, "TargetTransformInfo::get*Cost", "TargetTransformInfo::get*Overhead", "BoUpSLP::get*Cost",
		"BoUpSLP::calculateTreeCost*", "HorizontalReduction::getReductionCost", "LoopVectorizationCostModel::get*Cost",
		"LoopVectorizationCostModel::expectedCost", "LoopVectorizationPlanner::cost", "LoopVectorizationPlanner::precomputeCosts",
		"VP*::cost", "VP*::computeCost", "VPCostContext::getLegacyCost", "GeneratedRTChecks::getCost") &&
		!Matches(function, "*Flag*", "*InlineCost")
}

// Integer is what a function's first integer parameter means.
type Integer int

// The meanings.
const (
	UnknownInteger Integer = iota
	NodeOpcode
	InstructionOpcode // of IR
	Immediate         // a constant of the program, or the number of a pattern's predicate
)

// IntegerOf gives the meaning of a function's first integer parameter.
func IntegerOf(function string) Integer {
	switch name := Unqualified(function); {
	case Matches(name, "isOperation*", "getOperationAction", "hasOperation", "isNeutralConstant", "isIdentityElement", "isTypeDesirableForOp",
		"isCommutativeBinOp", "isBinOp", "FoldConstantArithmetic", "shouldFoldSelectWithIdentityConstant", "reassociateOps*",
		"reassociateReduction", "reassociationCanBreak*", "getNodeIfExists", "doesNodeExist", "shouldFormOverflowOp", "simplifyFPBinop"):
		return NodeOpcode
	case Matches(name, "getArithmetic*Cost", "getCastInstrCost", "getCmpSelInstrCost", "getMemoryOpCost", "getVectorInstrCost",
		"getInterleavedMemoryOpCost", "getCFInstrCost"):
		return InstructionOpcode
	case Matches(name, "isLegal*Immediate", "CheckPatternPredicate"):
		return Immediate
	}
	return UnknownInteger
}
