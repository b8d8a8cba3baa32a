// Sums up what a dump would show, at a small part of the cost of printing it.
// Most passes change little or nothing, and so most printing can be left out.
#pragma once
#include "report.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/xxhash.h"

namespace probe {

// A quick hash of numbers and addresses. It is never 0.
class Digest {
public:
  template <class... Parts> void add(Parts... Values) { (mix(word(Values)), ...); }
  uint64_t value() const { return Sum | 1; }

private:
  template <class T> static uint64_t word(T *Address) { return reinterpret_cast<uintptr_t>(Address); }
  template <class T> static uint64_t word(T Number) { return static_cast<uint64_t>(Number); }
  void mix(uint64_t Word) {
    Sum = (Sum ^ Word) * 0x9E3779B97F4A7C15;
    Sum ^= Sum >> 29;
  }

  uint64_t Sum = 1;
};

// This field has an instruction's predicate, alignment, ordering and the like. An explicit instantiation may name a private member.
inline unsigned subclassDataOf(const Value &);
template <auto Data> struct SubclassDataAccessor {
  friend unsigned subclassDataOf(const Value &V) { return V.*Data; }
};
template struct SubclassDataAccessor<&Value::SubclassData>;

inline void addInstruction(Digest &D, const Instruction &I) {
  D.add(&I, I.getOpcode(), I.getType(), I.getRawSubclassOptionalData(), subclassDataOf(I), I.hasName(), I.getDebugLoc().get());
  for (const Value *Operand : I.operand_values())
    D.add(Operand);
  if (I.hasMetadataOtherThanDebugLoc()) {
    SmallVector<std::pair<unsigned, MDNode *>, 4> Attachments;
    I.getAllMetadataOtherThanDebugLoc(Attachments);
    for (auto [Kind, Node] : Attachments)
      D.add(Kind, Node);
  }
  if (auto *Phi = dyn_cast<PHINode>(&I)) {
    for (const BasicBlock *From : Phi->blocks())
      D.add(From);
  } else if (auto *Switch = dyn_cast<SwitchInst>(&I)) {
    for (auto Case : Switch->cases())
      D.add(Case.getCaseValue());
  } else if (auto *Call = dyn_cast<CallBase>(&I)) {
    D.add(Call->getAttributes().getRawPointer(), Call->getFunctionType());
  } else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    D.add(Shuffle->getShuffleMaskForBitcode());
  } else if (auto *Address = dyn_cast<GetElementPtrInst>(&I)) {
    D.add(Address->getSourceElementType());
  } else if (auto *Slot = dyn_cast<AllocaInst>(&I)) {
    D.add(Slot->getAllocatedType());
  }
}

inline uint64_t digest(const Function &F) {
  Digest D;
  D.add(&F, F.getAttributes().getRawPointer(), F.getCallingConv(), F.getLinkage(), F.getUnnamedAddr(), F.isDSOLocal());
  for (const BasicBlock &Block : F) {
    D.add(&Block, Block.hasName() ? xxh3_64bits(Block.getName()) : 0);
    for (const Instruction &I : Block)
      addInstruction(D, I);
  }
  return D.value();
}

inline void addOperand(Digest &D, const MachineOperand &MO, const MachineRegisterInfo &Registers) {
  if (MO.isImm()) {
    D.add(MO.getImm());
  } else if (MO.isMBB()) {
    D.add(MO.getMBB()->getNumber());
  } else if (!MO.isReg()) {
    D.add(size_t(hash_value(MO)));
  } else {
    Register R = MO.getReg();
    D.add(R.id(), MO.getSubReg(),
          MO.isDef() | MO.isImplicit() << 1 | MO.isKill() << 2 | MO.isDead() << 3 | MO.isUndef() << 4 | MO.isTied() << 5 |
              MO.isEarlyClobber() << 6 | MO.isInternalRead() << 7 | (R.isPhysical() && MO.isRenamable()) << 8);
    if (R.isVirtual()) // a use shows its class too, if the register has no definition
      D.add(Registers.getRegClassOrRegBank(R).getOpaqueValue(), Registers.getType(R).getUniqueRAWLLTData(), Registers.def_empty(R));
  }
}

inline uint64_t digest(const MachineBasicBlock &Block) {
  const MachineRegisterInfo &Registers = Block.getParent()->getRegInfo();
  Digest D;
  D.add(Block.getNumber(), Block.getBasicBlock(), Block.getAlignment().value(), Block.hasAddressTaken(), Block.isEHPad(), Block.getCallFrameSize(),
        Registers.tracksLiveness());
  for (auto Next = Block.succ_begin(); Next != Block.succ_end(); ++Next)
    D.add((*Next)->getNumber(), Block.getSuccProbability(Next).getNumerator());
  for (const auto &Live : Block.liveins_dbg())
    D.add(Live.PhysReg.id(), Live.LaneMask.getAsInteger());
  for (const MachineInstr &MI : Block.instrs()) {
    D.add(MI.getOpcode(), MI.getFlags(), MI.peekDebugInstrNum(), MI.getDebugLoc().get(), MI.getNumOperands());
    for (const MachineOperand &MO : MI.operands())
      addOperand(D, MO, Registers);
    for (const MachineMemOperand *Access : MI.memoperands())
      D.add(Access, Access->getPointerInfo().V.getOpaqueValue(), Access->getAlign().value(), Access->getFlags(), Access->getOffset());
  }
  return D.value();
}

// Adds the stack frame, the jump tables and the constants.
inline void addTables(Digest &D, const MachineFunction &MF) {
  const MachineFrameInfo &Frame = MF.getFrameInfo();
  for (int Object = Frame.getObjectIndexBegin(); Object < Frame.getObjectIndexEnd(); ++Object) {
    D.add(Frame.getObjectSize(Object), Frame.getObjectAlign(Object).value(), Frame.getStackID(Object));
    if (!Frame.isDeadObjectIndex(Object))
      D.add(Frame.getObjectOffset(Object));
  }
  if (const MachineJumpTableInfo *Tables = MF.getJumpTableInfo())
    for (const MachineJumpTableEntry &Table : Tables->getJumpTables())
      for (const MachineBasicBlock *Target : Table.MBBs)
        D.add(Target->getNumber());
  D.add(MF.getConstantPool()->getConstants().size());
}

} // namespace probe
