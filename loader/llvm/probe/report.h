// What foldstep asks of the probe, and the stream that takes the answers.
#pragma once
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

namespace probe {
using namespace llvm;

inline cl::list<std::string> WatchedFunctions("foldstep-function", cl::desc("Report on this function"));
inline cl::list<std::string> SnapshotPasses("foldstep-snapshot", cl::desc("Print readable code around this pass"));

inline bool watched(const Function &F) {
  return !F.isDeclaration() && is_contained(WatchedFunctions, GlobalValue::dropLLVMManglingEscape(F.getName()));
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

template <class Printer> std::string printed(Printer Print) {
  std::string Text;
  raw_string_ostream OS(Text);
  Print(OS);
  return Text;
}
} // namespace probe
