// Prints a function after a pass, in the words of -print-changed. That switch
// prints it twice for every pass, and numbers the whole module each time.
#pragma once
#include "remarks.h"
#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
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

inline bool differsFromLast(const Function &F, size_t Digest) {
  static auto &Last = *new StringMap<size_t>;
  return std::exchange(Last[F.getName()], Digest) != Digest;
}

inline void dumpIR(const PassName &Pass, const Twine &Unit, const Function &F) {
  std::string Text = printed([&](raw_ostream &OS) { F.print(OS); });
  bool Changed = differsFromLast(F, hash_value(Text));
  banner(Pass, Unit, F, Changed);
  if (Changed)
    (report() << Text).flush();
}

// Gives the functions as the first pass finds them.
inline void dumpStart(const Module &M) {
  static bool Done;
  if (std::exchange(Done, true))
    return;
  RemarkReporter::install(M.getContext());
  for (const Function &F : M)
    if (watched(F)) {
      std::string Text = printed([&](raw_ostream &OS) { F.print(OS); });
      differsFromLast(F, hash_value(Text));
      reportOn(F) << "*** IR Dump At Start ***\n" << Text;
    }
}

inline hash_code digest(const MachineInstr &MI, const MachineRegisterInfo &Registers) {
  hash_code H = hash_combine(MI.getOpcode(), MI.getFlags(), MI.peekDebugInstrNum());
  for (const MachineOperand &MO : MI.operands()) {
    H = hash_combine(H, MO);
    if (!MO.isReg())
      continue;
    H = hash_combine(H, MO.isKill(), MO.isDead(), MO.isUndef(), MO.isTied(), MO.isEarlyClobber(), MO.isInternalRead());
    if (MO.getReg().isVirtual())
      H = hash_combine(H, Registers.getRegClassOrRegBank(MO.getReg()).getOpaqueValue());
    else if (MO.getReg().isPhysical())
      H = hash_combine(H, MO.isRenamable());
  }
  for (const MachineMemOperand *Access : MI.memoperands())
    H = hash_combine(H, Access, Access->getPointerInfo().V.getOpaqueValue(), Access->getAlign().value());
  return H;
}

// Covers what a dump shows, at a small part of the cost of printing.
inline hash_code digest(const MachineFunction &MF) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  hash_code H = hash_value(printed([&](raw_ostream &OS) { Frame.print(MF, OS); }));
  for (const MachineBasicBlock &Block : MF) {
    H = hash_combine(H, Block.getNumber(), Block.getAlignment().value());
    for (auto Next = Block.succ_begin(); Next != Block.succ_end(); ++Next)
      H = hash_combine(H, *Next, Block.getSuccProbability(Next).getNumerator());
    for (const auto &Live : Block.liveins_dbg())
      H = hash_combine(H, Live.PhysReg, Live.LaneMask.getAsInteger());
    for (const MachineInstr &MI : Block.instrs())
      H = hash_combine(H, digest(MI, MF.getRegInfo()));
  }
  return H;
}

inline void dumpMachine(const PassName &Pass, const MachineFunction &MF) {
  const Function &F = MF.getFunction();
  bool Changed = differsFromLast(F, digest(MF));
  banner(Pass, F.getName(), F, Changed);
  if (!Changed)
    return;
  raw_ostream &OS = report();
  OS << "# Machine code for function " << F.getName() << ": \n";
  MF.getFrameInfo().print(MF, OS);
  if (const MachineJumpTableInfo *Tables = MF.getJumpTableInfo())
    Tables->print(OS);
  MF.getConstantPool()->print(OS);
  ModuleSlotTracker Slots(F.getParent(), /*ShouldInitializeAllMetadata=*/false);
  Slots.incorporateFunction(F);
  for (const MachineBasicBlock &Block : MF)
    Block.print(OS, Slots);
  (OS << "# End machine code for function " << F.getName() << ".\n").flush();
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
