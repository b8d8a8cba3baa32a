// Numbers the nodes of a graph as a debug build does, and reports how they change.
#pragma once
#include "digest.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/CRC.h"

namespace probe {

class NodeTracker {
public:
  NodeTracker(SelectionDAG &DAG, const Function &F) : DAG(DAG), Slots(slotsOf(F)) {}

  void clear() {
    Entries.clear();
    Gone.clear();
    Root.clear();
    NextNumber = 0;
  }

  void enter(const SDNode *N) {
    forget(N); // the address may have been another node's
    Entries[N].Number = NextNumber++;
  }

  bool holds(const void *Address) const { return Entries.count(static_cast<const SDNode *>(Address)); }
  unsigned number(const SDNode *N) { return Entries[N].Number; }

  // Reports whether the node has left the combiner's worklist since this was last asked.
  bool justPopped(const SDNode &N, bool NewRun) {
    constexpr int Popped = -2;
    bool Now = N.getCombinerWorklistIndex() == Popped;
    bool Before = std::exchange(Entries[&N].Popped, Now);
    return Now && (NewRun || !Before);
  }

  // Reports all that changed since the last call, but for one node that is left to the next.
  // It has to compare: a listener hears of neither plain deletions nor edits in place.
  void reportChanges(const SDNode *Postponed = nullptr) {
    ++Round;
    for (const SDNode &N : DAG.allnodes()) {
      size_t Now = fingerprint(N);
      Entry &E = Entries[&N];
      E.Round = Round;
      if (&N == Postponed || std::exchange(E.Fingerprint, Now) == Now)
        continue;
      report() << "@node " << describe(N) << '\t';
      N.getDebugLoc().print(report());
      report() << '\n';
    }
    for (auto &[N, E] : make_early_inc_range(Entries))
      if (E.Round != Round)
        forget(N);
    sort(Gone);
    for (unsigned Number : std::exchange(Gone, {}))
      report() << "@gone " << Number << '\n';
    std::string Before = std::exchange(Root, spelling(DAG.getRoot()));
    if (Root != Before)
      report() << "@root " << Root << '\n';
  }

  // Sums up the graph from scratch, so that the reader can check its replay of the changes.
  void reportChecksum() {
    uint32_t Sum = 0;
    for (const SDNode &N : DAG.allnodes())
      Sum += crc32(arrayRefFromStringRef(describe(N)));
    report() << "@sum " << Sum << '\n';
  }

private:
  struct Entry {
    unsigned Number = 0, Round = 0;
    size_t Fingerprint = 0; // 0 until the node has been reported
    bool Popped = false;
  };

  void forget(const SDNode *N) {
    auto Found = Entries.find(N);
    if (Found == Entries.end())
      return;
    if (Found->second.Fingerprint)
      Gone.push_back(Found->second.Number);
    Entries.erase(Found);
  }

  size_t fingerprint(const SDNode &N) {
    Digest D;
    D.add(N.getOpcode(), bit_cast<unsigned>(N.getFlags()), N.value_begin());
    for (SDValue Operand : N.op_values())
      D.add(uint64_t(number(Operand.getNode())) << 16 | Operand.getResNo());
    if (auto *Access = memoryNode(N)) {
      const MachineMemOperand &M = *Access->getMemOperand();
      D.add(&M, M.getBaseAlign().value(), M.getFlags(), M.getRanges(), M.getOffset(), M.getPointerInfo().V.getOpaqueValue(),
            Access->getRawSubclassData());
    }
    return D.value();
  }

  static const MemSDNode *memoryNode(const SDNode &N) { return N.isMachineOpcode() ? nullptr : dyn_cast<MemSDNode>(&N); }

  std::string spelling(SDValue V) { return utostr(number(V.getNode())) + ":" + utostr(V.getResNo()); }

  // Number, types, opcode, details and operands, with tabs between them.
  std::string describe(const SDNode &N) {
    return printed([&](raw_ostream &OS) {
      OS << number(&N) << '\t';
      N.print_types(OS, &DAG);
      OS << '\t' << N.getOperationName(&DAG) << '\t';
      for (char C : printed([&](raw_ostream &Details) { printDetails(Details, N); }))
        OS << (C == '\t' || C == '\n' ? ' ' : C);
      OS << '\t';
      interleave(N.op_values(), OS, [&](SDValue Operand) { OS << spelling(Operand); }, " ");
    });
  }

  // LLVM's own printer numbers the whole module for each memory operand, and shows addresses.
  void printDetails(raw_ostream &OS, const SDNode &N) {
    auto *Machine = dyn_cast<MachineSDNode>(&N);
    if (Machine && !Machine->memoperands_empty()) {
      OS << "<Mem:";
      interleave(Machine->memoperands(), OS, [&](auto *M) { printAccess(OS, *M); }, " ");
      OS << '>';
    } else if (auto *Access = memoryNode(N)) {
      OS << '<';
      printAccess(OS, *Access->getMemOperand());
      printConversion(OS, *Access);
      OS << '>';
    } else if (auto *Block = dyn_cast<BasicBlockSDNode>(&N)) {
      OS << "<%bb." << Block->getBasicBlock()->getNumber() << '>';
    } else if (!isa<SrcValueSDNode, MDNodeSDNode>(N)) {
      N.print_details(OS, &DAG);
    }
  }

  void printAccess(raw_ostream &OS, const MachineMemOperand &M) {
    const MachineFunction &MF = DAG.getMachineFunction();
    SmallVector<StringRef> Scopes;
    M.print(OS, Slots, Scopes, *DAG.getContext(), &MF.getFrameInfo(), MF.getSubtarget().getInstrInfo());
  }

  static void printConversion(raw_ostream &OS, const MemSDNode &N) {
    static constexpr StringLiteral Extensions[] = {"", "anyext from", "sext from", "zext from"};
    StringRef Conversion;
    ISD::MemIndexedMode Mode = ISD::UNINDEXED;
    auto Loads = [&](auto *L) {
      Conversion = Extensions[L->getExtensionType()];
      Mode = L->getAddressingMode();
    };
    auto Stores = [&](auto *S) {
      Conversion = S->isTruncatingStore() ? "trunc to" : "";
      Mode = S->getAddressingMode();
    };
    if (auto *Load = dyn_cast<LoadSDNode>(&N))
      Loads(Load);
    else if (auto *MaskedLoad = dyn_cast<MaskedLoadSDNode>(&N))
      Loads(MaskedLoad);
    else if (auto *Store = dyn_cast<StoreSDNode>(&N))
      Stores(Store);
    else if (auto *MaskedStore = dyn_cast<MaskedStoreSDNode>(&N))
      Stores(MaskedStore);
    else if (isa<FPStateAccessSDNode>(N))
      Conversion = "as"; // LLVM leaves this type out, and the fpenv rules need it
    if (!Conversion.empty())
      OS << ", " << Conversion << ' ' << N.getMemoryVT();
    if (Mode != ISD::UNINDEXED)
      OS << ", " << SDNode::getIndexedModeName(Mode);
  }

  SelectionDAG &DAG;
  ModuleSlotTracker &Slots;
  DenseMap<const SDNode *, Entry> Entries;
  std::vector<unsigned> Gone;
  std::string Root;
  unsigned NextNumber = 0, Round = 0;
};

} // namespace probe
