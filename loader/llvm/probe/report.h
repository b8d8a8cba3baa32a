// What foldstep asks of the probe, and the stream that takes the answers.
#pragma once
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

namespace probe {
using namespace llvm;

inline cl::list<std::string> WatchedFunctions("foldstep-function", cl::desc("Report on this function"));
inline cl::list<std::string> WatchedNameParts("foldstep-name-part", cl::desc("Report on the functions that have this in their mangled name"));
inline cl::list<std::string> SnapshotPasses("foldstep-snapshot", cl::desc("Print readable code around this pass"));

inline StringRef symbolOf(const Function &F) { return GlobalValue::dropLLVMManglingEscape(F.getName()); }

inline bool watched(const Function &F) {
  static const auto &Names = *new StringSet<>(from_range, WatchedFunctions);
  StringRef Name = symbolOf(F);
  if (F.isDeclaration())
    return false;
  if (Names.contains(Name))
    return true;
  return Name.starts_with("_") && any_of(WatchedNameParts, [&](StringRef Part) { return Name.contains(Part); });
}

// Standard error, buffered. It is never destroyed, since LLVM still writes while it shuts down.
inline raw_fd_ostream &report() {
  static auto *Stream = [] {
    auto *S = new raw_fd_ostream(2, /*shouldClose=*/false);
    S->SetBufferSize(1 << 16);
    return S;
  }();
  return *Stream;
}

// Begins a record about a function. The reader splits the log where the function changes.
inline raw_fd_ostream &reportOn(const Function &F) {
  static auto &Current = *new std::string;
  if (symbolOf(F) != Current) {
    Current = symbolOf(F);
    report() << "@about " << Current << '\n';
  }
  return report();
}

// Numbers the unnamed values of a function whose IR is final. A new tracker would first go through the whole module.
inline ModuleSlotTracker &slotsOf(const Function &F) {
  static auto &Slots = *new ModuleSlotTracker(F.getParent(), /*ShouldInitializeAllMetadata=*/false);
  Slots.incorporateFunction(F);
  return Slots;
}

template <class Printer> std::string printed(Printer Print) {
  std::string Text;
  raw_string_ostream OS(Text);
  Print(OS);
  return Text;
}
} // namespace probe
