// Reports what no dump shows of a function's loops: where each statement
// is, its pragmas, and what LLVM's analyses make of its count and its addresses.
#pragma once
#include "report.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"

namespace probe {

inline json::Object hintsOf(const Loop &L) {
  json::Object Hints;
  if (const MDNode *ID = L.getLoopID())
    for (const MDOperand &Operand : drop_begin(ID->operands()))
      if (auto *Hint = dyn_cast_or_null<MDTuple>(Operand); Hint && Hint->getNumOperands() == 2)
        if (auto *Name = dyn_cast_or_null<MDString>(Hint->getOperand(0)))
          if (auto *Value = mdconst::dyn_extract_or_null<ConstantInt>(Hint->getOperand(1)))
            Hints[Name->getString()] = Value->getLimitedValue(INT32_MAX);
  return Hints;
}

inline const Value *arrayOf(const Instruction *Access) { return getUnderlyingObject(getLoadStorePointerOperand(Access)); }

// An inlined restrict parameter leaves a scope on its accesses.
inline bool isRestricted(const Instruction *Access) {
  auto *Parameter = dyn_cast<Argument>(arrayOf(Access));
  return (Parameter && Parameter->hasNoAliasAttr()) || Access->hasMetadata(LLVMContext::MD_alias_scope);
}

// Adds to each entry how its access lies to the others.
inline void relate(ArrayRef<Instruction *> Accesses, json::Array &Entries, Loop &L, ScalarEvolution &SE) {
  SmallVector<const SCEV *> Leaders;
  SmallVector<size_t> Groups;
  for (auto [Access, Entry] : zip(Accesses, Entries)) {
    const SCEV *Course = SE.getSCEV(getLoadStorePointerOperand(Access));
    size_t Group = find_if(Leaders, [&](const SCEV *Leader) { return SE.computeConstantDifference(Course, Leader).has_value(); }) - Leaders.begin();
    if (Group == Leaders.size())
      Leaders.push_back(Course);
    Groups.push_back(Group);
    json::Object &Facts = *Entry.getAsObject();
    Facts["group"] = int64_t(Group);
    Facts["offset"] = SE.computeConstantDifference(Course, Leaders[Group]).value_or(APInt()).getSExtValue();
    if (auto *Steps = dyn_cast<SCEVAddRecExpr>(Course); Steps && Steps->getLoop() == &L)
      if (auto *Step = dyn_cast<SCEVConstant>(Steps->getStepRecurrence(SE)))
        Facts["step"] = Step->getAPInt().getSExtValue();
  }
  for (auto [Store, Entry, Group] : zip(Accesses, Entries, Groups)) {
    if (!isa<StoreInst>(Store))
      continue;
    for (auto [Other, OtherGroup] : zip(Accesses, Groups)) {
      json::Object &Facts = *Entry.getAsObject();
      if (arrayOf(Store) == arrayOf(Other)) {
        if (Group != OtherGroup || !Facts.get("step"))
          Facts["entangled"] = true;
      } else if (!isRestricted(Store) && !isRestricted(Other) && !(isIdentifiedObject(arrayOf(Store)) && isIdentifiedObject(arrayOf(Other)))) {
        Facts["overlaps"] = true;
      }
    }
  }
}

// One entry for each load and store, in the order of the function's text.
inline json::Array accessesOf(Loop &L, ScalarEvolution &SE, const DominatorTree &DT) {
  json::Array Accesses;
  SmallVector<Instruction *> Instructions;
  DenseMap<Value *, const SCEV *> NoSymbols;
  for (BasicBlock &Block : *L.getHeader()->getParent()) {
    if (!L.contains(&Block))
      continue;
    for (Instruction &I : Block)
      if (Value *Address = getLoadStorePointerOperand(&I)) {
        const SCEV *Course = SE.getSCEV(Address);
        auto *Steps = dyn_cast<SCEVAddRecExpr>(Course);
        bool Fixed = SE.isLoopInvariant(Course, &L);
        bool Even = Steps && SE.isLoopInvariant(Steps->getStepRecurrence(SE), &L);
        PredicatedScalarEvolution Assumptions(SE, L);
        int64_t Stride = Fixed ? 0 : getPtrStride(Assumptions, getLoadStoreType(&I), Address, &L, DT, NoSymbols, /*Assume=*/true).value_or(0);
        bool Provisional = Stride && !Assumptions.getPredicate().isAlwaysTrue();
        Accesses.push_back(json::Object{{"stride", Stride}, {"fixed", Fixed}, {"even", Even}, {"provisional", Provisional}});
        Instructions.push_back(&I);
      }
  }
  relate(Instructions, Accesses, L, SE);
  return Accesses;
}

// The analyses are our own copies, so that LLVM's keep just what they would have without us.
inline void describeLoops(StringRef NextPass, const Function &Watched) {
  bool Vectoriser = NextPass == "loop-vectorize";
  const Triple &Target = Watched.getParent()->getTargetTriple();
  if ((!Vectoriser && NextPass != "hardware-loops") || !watched(Watched))
    return;
  Function &F = const_cast<Function &>(Watched);
  DominatorTree DT(F);
  LoopInfo Loops(DT);
  AssumptionCache Assumptions(F);
  TargetLibraryInfoImpl Libraries(Target);
  TargetLibraryInfo Library(Libraries, &F);
  ScalarEvolution SE(F, Library, Assumptions, DT, Loops);
  json::Array Found;
  for (auto [Index, Block] : enumerate(F)) {
    if (!Loops.isLoopHeader(&Block))
      continue;
    Loop &L = *Loops.getLoopFor(&Block);
    const SCEV *Count = SE.getBackedgeTakenCount(&L);
    bool Counted = !isa<SCEVCouldNotCompute>(Count);
    Found.push_back(json::Object{
        {"header", int64_t(Index)},
        {"location", json::fixUTF8(printed([&](raw_ostream &OS) { L.getStartLoc().print(OS); }))},
        {"column", L.getStartLoc() ? L.getStartLoc().getCol() : 0},
        {"marked", L.getLoopID() && any_of(L.getLoopID()->operands(), [](const MDOperand &O) { return isa_and_nonnull<DILocation>(O); })},
        {"hints", hintsOf(L)},
        {"countBits", Counted ? int64_t(SE.getTypeSizeInBits(Count->getType())) : 0},
        {"mostTrips", SE.getSmallConstantMaxTripCount(&L)},
        {"multiple", SE.getSmallConstantTripMultiple(&L)},
        {"accesses", Vectoriser && L.isInnermost() ? accessesOf(L, SE, DT) : json::Array()}});
  }
  json::Object Attributes;
  for (StringRef Name : {"target-cpu", "target-features", "use-soft-float"})
    if (F.hasFnAttribute(Name))
      Attributes[Name] = json::fixUTF8(F.getFnAttribute(Name).getValueAsString());
  if (F.hasOptNone())
    Attributes["optnone"] = "";
  json::Object Record{{"loops", std::move(Found)}, {"attributes", std::move(Attributes)}, {"forSize", F.hasOptSize()}};
  reportOn(F) << "@snapshot loops-before=" << NextPass << ' ' << F.getName() << '\n' << json::Value(std::move(Record)) << "\n@end\n";
}

} // namespace probe
