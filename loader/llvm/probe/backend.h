// Watches the back end. Its pass manager has no callbacks, so a pass of the probe's is put
// behind each of LLVM's. That is done once the pipeline is final, so that the additions cannot reshape it.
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

// What the probe does before and after one pass.
struct PassHook {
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

// A pass that changes nothing.
template <class Base> struct ProbePass : Base {
  static inline char ID;
  ProbePass() : Base(ID) {}
  StringRef getPassName() const override { return "foldstep's probe"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override { Usage.setPreservesAll(); }
};

struct BeforeFunction : ProbePass<FunctionPass> {
  PassHook Hook;
  bool runOnFunction(Function &F) override {
    Hook.before(F);
    return false;
  }
};

struct AfterFunction : ProbePass<FunctionPass> {
  PassHook Hook;
  bool runOnFunction(Function &F) override {
    Hook.after(F, F.getName());
    return false;
  }
};

struct AfterLoop : ProbePass<LoopPass> {
  PassHook Hook;
  bool runOnLoop(Loop *L, LPPassManager &) override {
    const Function &F = *L->getHeader()->getParent();
    Hook.after(F, loopUnit(L->getName(), F));
    return false;
  }
};

struct AfterModule : ProbePass<ModulePass> {
  PassHook Hook;
  bool runOnModule(Module &M) override {
    for (const Function &F : M)
      if (watched(F))
        Hook.after(F, F.getName());
    return false;
  }
};

// The one pass that is added in the ordinary way. It places the others.
class Instrumenter : public ProbePass<ModulePass> {
  bool doInitialization(Module &) override {
    if (!MMI) {
      MMI = &getAnalysisIfAvailable<MachineModuleInfoWrapperPass>()->getMMI();
      instrument(getResolver()->getPMDataManager());
    }
    return false;
  }

  bool runOnModule(Module &M) override {
    dumpStart(M);
    return false;
  }

  bool doFinalization(Module &) override {
    report().flush();
    return false;
  }

  void instrument(PMDataManager &Manager) {
    for (Pass *P : std::exchange(passesOf(Manager), {})) {
      PMDataManager *Inner = P->getAsPMDataManager();
      PassHook Hook = hookFor(*P);
      PassManagerType Kind = Manager.getPassManagerType();
      if (Kind == PMT_FunctionPassManager && (Hook.Selector || Hook.Name.Argument == "hardware-loops" || is_contained(SnapshotPasses, Hook.Name.Argument)))
        add<BeforeFunction>(Manager, Hook);
      passesOf(Manager).push_back(P);
      if (Inner)
        instrument(*Inner);
      else if (Kind == PMT_FunctionPassManager)
        add<AfterFunction>(Manager, Hook);
      else if (Kind == PMT_LoopPassManager)
        add<AfterLoop>(Manager, Hook);
      else if (Kind == PMT_ModulePassManager && P != this)
        add<AfterModule>(Manager, Hook);
    }
  }

  PassHook hookFor(Pass &P) {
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

  template <class Kind> static void add(PMDataManager &Manager, const PassHook &Hook) {
    auto *P = new Kind;
    P->Hook = Hook;
    P->setResolver(new AnalysisResolver(Manager));
    passesOf(Manager).push_back(P);
  }

  const MachineModuleInfo *MMI = nullptr;
  bool PastSelection = false;
};

} // namespace probe
