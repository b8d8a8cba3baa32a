// Prints a function after a pass, in the words of -print-changed. That switch
// prints it twice for every pass, and numbers the whole module each time.
#pragma once
#include "digest.h"
#include "lines.h"
#include "remarks.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace probe {

struct PassName {
  std::string Title, Argument;
};

// Every pass gets a banner on every watched function. It claims that function's remarks above it.
inline void banner(const PassName &Pass, const Twine &Unit, const Function &F, bool Changed) {
  reportOn(F) << "*** IR Dump After " << Pass.Title << " (" << Pass.Argument << ") on " << Unit
              << (Changed ? " ***\n" : " omitted because no change ***\n");
}

inline std::string loopUnit(StringRef Header, const Function &F) {
  return ("loop %" + Header + " in function " + F.getName()).str();
}

// What has been written of one function.
struct DumpState {
  LineWriter Lines;
  uint64_t LastDigest = 0;
  DenseMap<uint64_t, LineWriter::Numbers> Blocks; // of machine code, by their digest
};

inline DumpState &stateOf(const Function &F) {
  static auto &States = *new StringMap<DumpState>;
  return States[F.getName()];
}

inline void printIR(const Function &F, DumpState &State) {
  State.Lines.write(printed([&](raw_ostream &OS) { F.print(OS); }));
  State.Lines.finish();
}

inline void dumpIR(const PassName &Pass, const Twine &Unit, const Function &F) {
  DumpState &State = stateOf(F);
  uint64_t Before = std::exchange(State.LastDigest, digest(F));
  banner(Pass, Unit, F, Before != State.LastDigest);
  if (Before != State.LastDigest)
    printIR(F, State);
}

// Gives the functions as the first pass finds them.
inline void dumpStart(const Module &M) {
  static bool Done;
  if (std::exchange(Done, true))
    return;
  RemarkReporter::install(M.getContext());
  for (const Function &F : M) {
    if (!watched(F))
      continue;
    reportOn(F) << "*** IR Dump At Start ***\n";
    stateOf(F).LastDigest = digest(F);
    printIR(F, stateOf(F));
  }
}

inline std::string tablesOf(const MachineFunction &MF) {
  return printed([&](raw_ostream &OS) {
    MF.getFrameInfo().print(MF, OS);
    if (const MachineJumpTableInfo *Tables = MF.getJumpTableInfo())
      Tables->print(OS);
    MF.getConstantPool()->print(OS);
  });
}

// Only the blocks that have changed are printed again.
inline void dumpMachine(const PassName &Pass, const MachineFunction &MF) {
  const Function &F = MF.getFunction();
  DumpState &State = stateOf(F);
  SmallVector<uint64_t> BlockDigests;
  Digest Whole;
  addTables(Whole, MF);
  for (const MachineBasicBlock &Block : MF) {
    BlockDigests.push_back(digest(Block) >> 1); // DenseMap keeps the highest keys for itself
    Whole.add(BlockDigests.back());
  }
  uint64_t Before = std::exchange(State.LastDigest, Whole.value());
  banner(Pass, F.getName(), F, Before != State.LastDigest);
  if (Before == State.LastDigest)
    return;

  State.Lines.write(("# Machine code for function " + F.getName() + ": \n" + tablesOf(MF)).str());
  ModuleSlotTracker &Slots = slotsOf(F);
  for (auto Entry : zip(MF, BlockDigests)) {
    const MachineBasicBlock &Block = std::get<0>(Entry);
    LineWriter::Numbers &Numbers = State.Blocks[std::get<1>(Entry)];
    for (unsigned Number : Numbers)
      State.Lines.repeat(Number);
    if (Numbers.empty())
      Numbers = State.Lines.write(printed([&](raw_ostream &OS) { Block.print(OS, Slots); }));
  }
  State.Lines.write(("# End machine code for function " + F.getName() + ".").str());
  State.Lines.finish();
}

// Prints what -stop-before or -stop-after would, for this function alone.
inline void snapshot(StringRef Side, const PassName &Pass, const Function &F, const MachineModuleInfo &MMI) {
  if (!is_contained(SnapshotPasses, Pass.Argument))
    return;
  reportOn(F) << "@snapshot -stop-" << Side << '=' << Pass.Argument << ' ' << F.getName() << '\n';
  ValueToValueMapTy Copies;
  printMIR(report(), *CloneModule(*F.getParent(), Copies, [&](const GlobalValue *G) { return G == &F; }));
  if (const MachineFunction *MF = MMI.getMachineFunction(F))
    printMIR(report(), MMI, *MF);
  report() << "@end\n";
}

} // namespace probe
