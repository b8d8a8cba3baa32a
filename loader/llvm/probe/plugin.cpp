// foldstep's probe: a plugin for a stock clang or llc 22 that reports each pass
// and each DAG combine on standard error. It only reads the code. probed.go
// splits its log by function, and log.go, records.go and remarks.go read the parts.
#include "backend.h"
#include "optimiser.h"
#include "llvm/CodeGen/SchedulerRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/Signals.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace probe;

[[maybe_unused]] static const bool Installed = [] {
  ErrorStream::install();
  sys::AddSignalHandler([](void *) { report().flush(); }, nullptr);
  return true;
}();

static RegisterTargetPassConfigCallback WatchBackEnd([](TargetMachine &, legacy::PassManagerBase &Passes, TargetPassConfig *) {
  Passes.add(new Instrumenter);
});

// Scheduling is the first thing to happen to a selected graph.
static RegisterScheduler WatchSelected("foldstep", "The default scheduler", [](SelectionDAGISel *Selector, CodeGenOptLevel Level) {
  if (SelectionWatch::Active)
    SelectionWatch::Active->selected();
  return createDefaultScheduler(Selector, Level);
});

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "foldstep", "1", [](PassBuilder &Builder) {
            if (PassInstrumentationCallbacks *Callbacks = Builder.getPassInstrumentationCallbacks())
              new OptimiserWatch(*Callbacks); // lives as long as the process
          }};
}
