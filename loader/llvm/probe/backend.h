// Watches the back end. Its pass manager has no callbacks, so an onlooker is put
// behind each pass, once the pipeline is final and the onlookers cannot reshape it.
#pragma once
#include "dumps.h"
#include "loops.h"
#include "selection.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopPass.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/LegacyPassManagers.h"
#include "llvm/PassInfo.h"

namespace probe {

// LLVM has no accessor for these two. An explicit instantiation may name a private member.
inline SmallVector<Pass *, 16> &passesOf(PMDataManager &);
inline SelectionDAGISel &selectorOf(SelectionDAGISelLegacy &);
template <auto Passes, auto Selector> struct Accessors {
  friend SmallVector<Pass *, 16> &passesOf(PMDataManager &M) { return M.*Passes; }
  friend SelectionDAGISel &selectorOf(SelectionDAGISelLegacy &P) { return *(P.*Selector); }
};
template struct Accessors<&PMDataManager::PassVector, &SelectionDAGISelLegacy::Selector>;

// What is done before and after one pass.
struct Station {
  PassName Name;
  bool Analysis;
  SelectionDAGISel *Selector; // if the pass is instruction selection
  bool OnMachineCode;
  const MachineModuleInfo *MMI;

  void before(const Function &F) const {
    if (!watched(F))
      return;
    snapshot("before", Name, F, *MMI);
    describeLoops(Name.Argument, F);
    if (Selector)
      new SelectionWatch(*Selector, F);
  }

  void after(const Function &F, const Twine &Unit) const {
    if (!watched(F))
      return;
    delete SelectionWatch::Active;
    if (const MachineFunction *MF = MMI->getMachineFunction(F))
      dumpMachine(Name, *MF);
    else if (!Analysis && !OnMachineCode)
      dumpIR(Name, Unit, F);
    snapshot("after", Name, F, *MMI);
  }
};

template <class Base> struct Onlooker : Base {
  static inline char ID;
  Onlooker() : Base(ID) {}
  StringRef getPassName() const override { return "foldstep's probe"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override { Usage.setPreservesAll(); }
};

struct BeforeFunction : Onlooker<FunctionPass> {
  Station At;
  bool runOnFunction(Function &F) override { return At.before(F), false; }
};

struct AfterFunction : Onlooker<FunctionPass> {
  Station At;
  bool runOnFunction(Function &F) override { return At.after(F, F.getName()), false; }
};

struct AfterLoop : Onlooker<LoopPass> {
  Station At;
  bool runOnLoop(Loop *L, LPPassManager &) override {
    const Function &F = *L->getHeader()->getParent();
    return At.after(F, loopUnit(L->getName(), F)), false;
  }
};

struct AfterModule : Onlooker<ModulePass> {
  Station At;
  bool runOnModule(Module &M) override {
    for (const Function &F : M)
      if (watched(F))
        At.after(F, F.getName());
    return false;
  }
};

// The one pass that is added in the ordinary way. It places the others.
class Usher : public Onlooker<ModulePass> {
  bool doInitialization(Module &) override {
    if (!MMI) {
      MMI = &getAnalysisIfAvailable<MachineModuleInfoWrapperPass>()->getMMI();
      seat(getResolver()->getPMDataManager());
    }
    return false;
  }

  bool runOnModule(Module &M) override { return dumpStart(M), false; }
  bool doFinalization(Module &) override { return report().flush(), false; }

  void seat(PMDataManager &Manager) {
    for (Pass *P : std::exchange(passesOf(Manager), {})) {
      PMDataManager *Inner = P->getAsPMDataManager();
      Station At = stationOf(*P);
      PassManagerType Kind = Manager.getPassManagerType();
      if (Kind == PMT_FunctionPassManager && (At.Selector || At.Name.Argument == "hardware-loops" || is_contained(SnapshotPasses, At.Name.Argument)))
        add<BeforeFunction>(Manager, At);
      passesOf(Manager).push_back(P);
      if (Inner)
        seat(*Inner);
      else if (Kind == PMT_FunctionPassManager)
        add<AfterFunction>(Manager, At);
      else if (Kind == PMT_LoopPassManager)
        add<AfterLoop>(Manager, At);
      else if (Kind == PMT_ModulePassManager && P != this)
        add<AfterModule>(Manager, At);
    }
  }

  Station stationOf(Pass &P) {
    const PassInfo *Info = Pass::lookupPassInfo(P.getPassID());
    StringRef Argument = Info ? Info->getPassArgument() : "";
    SelectionDAGISel *Selector = nullptr;
    if (!PastSelection && Argument.ends_with("-isel")) {
      PastSelection = true;
      if (Argument != "finalize-isel") // with GlobalISel there may be no other
        Selector = &selectorOf(static_cast<SelectionDAGISelLegacy &>(P));
    }
    return {{P.getPassName().str(), Argument.str()}, Info && Info->isAnalysis(), Selector, PastSelection, MMI};
  }

  template <class Kind> static void add(PMDataManager &Manager, const Station &At) {
    auto *P = new Kind;
    P->At = At;
    P->setResolver(new AnalysisResolver(Manager));
    passesOf(Manager).push_back(P);
  }

  const MachineModuleInfo *MMI = nullptr;
  bool PastSelection = false;
};

} // namespace probe
