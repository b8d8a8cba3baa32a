// Reports what no dump shows of an MVE function's loops: where each statement
// is, its pragmas, and what LLVM's analyses make of its count and its addresses.
#pragma once
#include "report.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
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

// One entry for each load and store, in the order of the function's text.
inline json::Array accessesOf(Loop &L, ScalarEvolution &SE, const DominatorTree &DT) {
  json::Array Accesses;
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
      }
  }
  return Accesses;
}

// The analyses are our own copies, so that LLVM's keep just what they would have without us.
inline void describeLoops(StringRef NextPass, const Function &Watched) {
  bool Vectoriser = NextPass == "loop-vectorize";
  const Triple &Target = Watched.getParent()->getTargetTriple();
  if ((!Vectoriser && NextPass != "hardware-loops") || !(Target.isThumb() || Target.isARM()) || !watched(Watched))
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
  json::Object Record{{"loops", std::move(Found)}, {"attributes", std::move(Attributes)}, {"forSize", F.hasOptSize()}};
  report() << "@snapshot loops-before=" << NextPass << ' ' << F.getName() << '\n' << json::Value(std::move(Record)) << "\n@end\n";
}

} // namespace probe
