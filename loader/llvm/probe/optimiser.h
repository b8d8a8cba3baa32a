// Watches the optimiser, whose pass manager has callbacks for the purpose.
#pragma once
#include "dumps.h"
#include "loops.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PassInstrumentation.h"

namespace probe {

class OptimiserWatch {
public:
  explicit OptimiserWatch(PassInstrumentationCallbacks &Callbacks) : Callbacks(Callbacks) {
    Callbacks.registerBeforeNonSkippedPassCallback([this](StringRef, Any Code) {
      Running.push_back(scopeOf(Code));
      RemarkReporter::Enabled = !Running.back().Functions.empty();
    });
    Callbacks.registerBeforeNonSkippedPassCallback([](StringRef Class, Any Code) {
      if (Class == "LoopVectorizePass")
        describeLoops("loop-vectorize", *any_cast<const Function *>(Code));
    });
    Callbacks.registerAfterPassCallback([this](StringRef Class, Any, const PreservedAnalyses &Kept) { after(Class, Kept); });
    Callbacks.registerAfterPassInvalidatedCallback([this](StringRef Class, const PreservedAnalyses &Kept) { after(Class, Kept); });
  }

private:
  // What a pass runs on, by name: the pass may delete it.
  struct Scope {
    std::vector<std::string> Functions; // the watched ones
    std::string Loop;
  };

  Scope scopeOf(Any &Code) {
    Scope S;
    auto Add = [&](const Function &F) {
      if (watched(F))
        S.Functions.push_back(F.getName().str());
    };
    if (auto *M = any_cast<const Module *>(&Code)) {
      TheModule = *M;
      dumpStart(*TheModule);
      for_each(**M, Add);
    } else if (auto *F = any_cast<const Function *>(&Code)) {
      Add(**F);
    } else if (auto *Cycle = any_cast<const LazyCallGraph::SCC *>(&Code)) {
      for (const LazyCallGraph::Node &Member : **Cycle)
        Add(Member.getFunction());
    } else if (auto *L = any_cast<const Loop *>(&Code)) {
      Add(*(*L)->getHeader()->getParent());
      S.Loop = (*L)->getName().str();
    }
    return S;
  }

  void after(StringRef Class, const PreservedAnalyses &Kept) {
    Scope S = Running.pop_back_val();
    RemarkReporter::Enabled = Running.empty() || !Running.back().Functions.empty();
    if (onlyRunsOthers(Class))
      return;
    PassName Pass{Class.str(), Callbacks.getPassNameForClassName(Class).str()};
    if (Pass.Argument == "argpromotion" && !Kept.areAllPreserved()) { // it also rewrites the callers
      Any Everything = TheModule;
      S = scopeOf(Everything);
    }
    for (const std::string &Name : S.Functions) {
      const Function *F = TheModule->getFunction(Name);
      if (!F || F->isDeclaration())
        continue;
      std::string Unit = S.Loop.empty() ? Name : loopUnit(S.Loop, *F);
      if (Kept.areAllPreserved())
        banner(Pass, Unit, *F, false);
      else
        dumpIR(Pass, Unit, *F);
    }
  }

  static bool onlyRunsOthers(StringRef Class) {
    static constexpr StringLiteral Wrappers[] = {"PassManager", "PassAdaptor", "RepeatedPass", "InlinerWrapper", "AnalysisPass<"};
    return any_of(Wrappers, [&](StringRef Wrapper) { return Class.contains(Wrapper); });
  }

  PassInstrumentationCallbacks &Callbacks;
  SmallVector<Scope> Running;
  const Module *TheModule = nullptr;
};

} // namespace probe
