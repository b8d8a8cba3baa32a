// Prints what libLLVM knows about a target. The format is described in engine/target/records.go.
//
//   tables facts TRIPLE FEATURES          the table
//   tables features TRIPLE CPU FEATURES   the features that end up switched on
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <map>
#include <set>

using namespace llvm;
using std::string;
using std::to_string;
using Words = std::vector<string>;

namespace {

// The back ends' own headers are not installed, so these positions in TSFlags are those of LLVM 22.
enum RISCVBit { LMUL = 8, HasSEW = 12, HasVL, HasPolicy, UsesMaskPolicy = 16, HasRounding = 18, UsesVXRM, OnVL = 22, OnMask, DestEEW, PastVL = 26 };
enum ARMBit { Domain = 15, TailPredicable = 20, KeepsHalf, Reduces, DoubleWidth, VecSize };
constexpr unsigned DomainMVE = 8, MergingPredicate = 13, PlainPredicate = 14;

int bits(const MCInstrDesc &D, unsigned At, unsigned Width = 1) { return D.TSFlags >> At & ((1u << Width) - 1); }

string letters(std::initializer_list<std::pair<char, bool>> Flags) {
  string Set;
  for (auto [Letter, On] : Flags)
    if (On)
      Set += Letter;
  return Set;
}

template <class Range> string numbers(const Range &Values) {
  Words List;
  for (unsigned Value : Values)
    List.push_back(to_string(Value));
  return join(List, " ");
}

string padded(unsigned Number) { return formatv("{0,0+4}", Number); }

class Table {
  const MachineFunction &MF;
  const TargetSubtargetInfo &STI = MF.getSubtarget();
  const TargetInstrInfo &TII = *STI.getInstrInfo();
  const TargetRegisterInfo &TRI = *STI.getRegisterInfo();
  const bool RISCV = STI.getTargetTriple().isRISCV(), ARM = STI.getTargetTriple().isThumb();
  std::map<string, unsigned> Opcodes;
  std::map<std::pair<string, Words>, string> Shared;
  std::map<string, unsigned> SharedCount;
  std::set<string> Lines;

  void add(const string &Kind, const string &Key, const Words &Fields) {
    Lines.insert(StringRef(Kind + "\t" + Key + "\t" + join(Fields, "\t")).rtrim('\t').str());
  }

  // Many opcodes look alike, so what they have in common is written once and named by number.
  string share(const string &Kind, const Words &Fields) {
    string &Key = Shared[{Kind, Fields}];
    if (Key.empty())
      add(Kind, Key = to_string(SharedCount[Kind]++), Fields);
    return Key;
  }

  unsigned operandType(const char *Opcode, unsigned FromEnd) {
    ArrayRef<MCOperandInfo> Operands = TII.get(Opcodes.at(Opcode)).operands();
    return Operands[Operands.size() - FromEnd].OperandType;
  }

  int findOperand(const MCInstrDesc &D, unsigned Type, unsigned OtherType) {
    for (auto [I, Info] : enumerate(D.operands()))
      if (Info.OperandType == Type || Info.OperandType == OtherType)
        return I;
    return -1;
  }

  string operands(const MCInstrDesc &D) {
    Words List;
    for (auto [I, Info] : enumerate(D.operands())) {
      const TargetRegisterClass *Class = TII.getRegClass(D, I);
      bool VL = RISCV && Info.OperandType == operandType("PseudoVADD_VV_M1", 3);
      bool Immediate = Info.OperandType == MCOI::OPERAND_IMMEDIATE || (RISCV && Info.OperandType >= MCOI::OPERAND_FIRST_TARGET);
      int Tie = D.getOperandConstraint(I, MCOI::TIED_TO);
      string Flags = letters({{'r', Class && !VL},
                              {'i', !Class && !VL && Immediate && !Info.isPredicate()},
                              {'e', D.getOperandConstraint(I, MCOI::EARLY_CLOBBER) >= 0},
                              {'p', Info.isPredicate()},
                              {'o', Info.isOptionalDef()}});
      List.push_back(Flags + ":" + (Class ? to_string(Class->getID()) : "") + (Tie >= 0 ? ":" + to_string(Tie) : ""));
    }
    return join(List, " ");
  }

  // The real instruction behind a vector pseudo: its name without the parts that choose a variant.
  string baseOf(StringRef Name) {
    static const Regex Variant("^(MF?[0-9]+|E[0-9]+|B[0-9]+|MASK|TIED|ALT|SE)$");
    if (!Name.consume_front("Pseudo"))
      return "";
    Words Parts;
    for (StringRef Part : split(Name, '_'))
      if (!Variant.match(Part))
        Parts.push_back(Regex("FPR[0-9]+").sub("F", Part));
    string Base = join(Parts, "_");
    Base = Base == "VMSET_M" ? "VMXNOR_MM" : Base == "VMCLR_M" ? "VMXOR_MM" : Base;
    return Opcodes.count(Base) ? Base : "";
  }

  bool hasPartner(const string &Name) {
    if (Regex("^PseudoVMS[BIO]F_M_").match(Name))
      return false;
    if (StringRef(Name).contains("_MASK"))
      return Opcodes.count(Regex("_MASK").sub("", Name));
    return Opcodes.count(Regex("(_TIED)?$").sub("_MASK\\1", Name));
  }

  Words vectorFacts(const string &Name, const MCInstrDesc &D, const string &Base) {
    static const MCInstrDesc None{};
    const MCInstrDesc &B = Base.empty() ? None : TII.get(Opcodes.at(Base));
    unsigned VLType = operandType("PseudoVADD_VV_M1", 3);
    int SEW = findOperand(D, operandType("PseudoVADD_VV_M1", 2), operandType("PseudoVMAND_MM_B1", 1));
    int VL = bits(D, HasVL) ? findOperand(D, VLType, VLType) : -1;
    if (bits(D, HasVL) && VL < 0)
      VL = SEW - 1;
    int Multiplier = bits(D, LMUL, 3), Width = bits(B, DestEEW, 2);
    return {letters({{'v', bits(B, OnVL)}, {'m', bits(B, OnMask)}, {'w', Width == 0}, {'x', bits(D, UsesVXRM)}, {'p', hasPartner(Name)},
                     {'r', bits(B, PastVL)}, {'k', bits(D, UsesMaskPolicy)}}),
            to_string(Multiplier > 4 ? Multiplier - 8 : Multiplier),
            to_string(std::max(Width - 1, 0)),
            to_string(bits(D, HasRounding) ? VL - 1 : -1),
            to_string(VL),
            to_string(SEW),
            to_string(bits(D, HasPolicy) ? SEW + 1 : -1)};
  }

  Words mveFacts(const MCInstrDesc &D) {
    int Predicate = findOperand(D, MergingPredicate, PlainPredicate);
    return {letters({{'m', Predicate >= 0 && D.operands()[Predicate].OperandType == MergingPredicate},
                     {'t', bits(D, TailPredicable)},
                     {'h', bits(D, KeepsHalf)},
                     {'r', bits(D, Reduces)},
                     {'d', bits(D, DoubleWidth)}}),
            to_string(Predicate), to_string(8 << bits(D, VecSize, 2))};
  }

  void addOpcode(const string &Name, const MCInstrDesc &D) {
    // In the order of target.Property.
    string Properties = letters({{'l', D.mayLoad()}, {'s', D.mayStore()}, {'e', D.hasUnmodeledSideEffects()},
                                 {'f', D.mayRaiseFPException()}, {'c', D.isCall()}, {'r', D.isReturn()},
                                 {'b', D.isBranch()}, {'i', D.isIndirectBranch()}, {'x', D.isBarrier()},
                                 {'t', D.isTerminator()}, {'v', D.isVariadic()}, {'m', D.isMetaInstruction()},
                                 {'u', D.isCommutable()}, {'p', D.isPredicable()}, {'d', D.variadicOpsAreDefs()}});
    Words Fields = {share("operands", {to_string(D.getNumDefs()), operands(D)}),
                    share("effects", {to_string(D.getSize()), Properties, numbers(D.implicit_uses()), numbers(D.implicit_defs())})};
    if (RISCV && bits(D, HasSEW)) {
      string Base = baseOf(Name);
      Fields.insert(Fields.end(), {share("vector", vectorFacts(Name, D, Base)), Base});
    }
    if (ARM && bits(D, Domain, 4) == DomainMVE)
      Fields.push_back(share("mve", mveFacts(D)));
    add("op", Name, Fields);
  }

  void addRegisters() {
    BitVector Reserved = TRI.getReservedRegs(MF);
    std::set<unsigned> Saved;
    for (const MCPhysReg *R = TRI.getCalleeSavedRegs(&MF); *R; ++R)
      Saved.insert(*R);
    for (unsigned R = 1; R < TRI.getNumRegs(); ++R) {
      Words Parts, Units;
      for (MCSubRegIndexIterator I(R, &TRI); I.isValid(); ++I)
        Parts.push_back(formatv("{0}:{1}", I.getSubRegIndex(), I.getSubReg().id()));
      for (MCRegUnitMaskIterator I(R, &TRI); I.isValid(); ++I)
        Units.push_back(formatv("{0}:{1:x-}", unsigned((*I).first), (*I).second.getAsInteger()));
      add("reg", padded(R), {StringRef(TRI.getName(R)).lower(), to_string(TRI.getEncodingValue(R)),
                             letters({{'r', Reserved[R]}, {'s', Saved.count(R)}}), join(Units, " "), join(Parts, " ")});
    }
    for (unsigned I = 1; I < TRI.getNumSubRegIndices(); ++I)
      add("part", padded(I), {StringRef(TRI.getSubRegIndexName(I)).lower(), utohexstr(TRI.getSubRegIndexLaneMask(I).getAsInteger(), true)});
    for (auto [Name, Mask] : zip(TRI.getRegMaskNames(), TRI.getRegMasks())) {
      BitVector Preserved(TRI.getNumRegs());
      Preserved.setBitsInMask(Mask);
      add("mask", StringRef(Name).lower(), {numbers(Preserved.set_bits())});
    }
  }

  void addClasses() {
    for (const TargetRegisterClass *C : TRI.regclasses()) {
      std::vector<unsigned> Within;
      for (const TargetRegisterClass *Sub : TRI.regclasses())
        if (C->hasSubClassEq(Sub))
          Within.push_back(Sub->getID());
      const TargetRegisterClass *Widest = TRI.getLargestLegalSuperClass(C, MF);
      add("class", padded(C->getID()), {StringRef(TRI.getRegClassName(C)).lower(), to_string(TRI.getRegSizeInBits(*C).getKnownMinValue()),
                                        to_string((Widest ? Widest : C)->getID()), numbers(Within), numbers(C->getRegisters())});
    }
  }

  string featureNames(const FeatureBitArray &Set) {
    Words Names;
    for (const SubtargetFeatureKV &F : STI.getAllProcessorFeatures())
      if (Set.getAsBitset().test(F.Value))
        Names.push_back(F.Key);
    return join(Names, " ");
  }

public:
  explicit Table(const MachineFunction &MF) : MF(MF) {
    for (unsigned I = 0; I < TII.getNumOpcodes(); ++I)
      Opcodes[TII.getName(I).str()] = I;
    for (auto &[Name, Number] : Opcodes)
      addOpcode(Name, TII.get(Number));
    addRegisters();
    addClasses();
    for (const SubtargetFeatureKV &F : STI.getAllProcessorFeatures())
      add("feature", F.Key, {featureNames(F.Implies)});
    for (const SubtargetSubTypeKV &CPU : STI.getAllProcessorDescriptions())
      add("cpu", CPU.Key, {featureNames(CPU.Implies), featureNames(CPU.TuneImplies)});
  }

  void print() {
    for (const string &Line : Lines)
      outs() << Line << "\n";
  }
};

} // namespace

int main(int Count, char **Args) {
  bool Facts = Count == 4 && StringRef(Args[1]) == "facts";
  if (!Facts && Count != 5) {
    errs() << "usage: tables facts TRIPLE FEATURES | tables features TRIPLE CPU FEATURES\n";
    return 2;
  }
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  Triple TT(Triple::normalize(Args[2]));
  string Error;
  const Target *T = TargetRegistry::lookupTarget(TT, Error);
  if (!T) {
    errs() << Error << "\n";
    return 1;
  }
  std::unique_ptr<TargetMachine> TM(T->createTargetMachine(TT, Facts ? "" : Args[3], Args[Count - 1], {}, std::nullopt));
  LLVMContext Context;
  Module M("", Context);
  M.setDataLayout(TM->createDataLayout());
  Function *F = Function::Create(FunctionType::get(Type::getVoidTy(Context), false), Function::ExternalLinkage, "f", M);
  MachineModuleInfo MMI(TM.get());
  MachineFunction &MF = MMI.getOrCreateMachineFunction(*F);
  if (Facts)
    Table(MF).print();
  else
    for (const SubtargetFeatureKV &Feature : MF.getSubtarget().getEnabledProcessorFeatures())
      outs() << Feature.Key << "\n";
}
