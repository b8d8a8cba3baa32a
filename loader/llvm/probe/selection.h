// Follows instruction selection through one function. A record that names a
// step is followed by the changes that the step made.
#pragma once
#include "combiner.h"
#include "errorstream.h"
#include "llvm/CodeGen/FunctionLoweringInfo.h"
#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/Pass.h"

namespace probe {

class SelectionWatch : SelectionDAG::DAGUpdateListener {
public:
  static inline SelectionWatch *Active;

  SelectionWatch(SelectionDAGISel &Selector, const Function &F)
      : DAGUpdateListener(*Selector.CurDAG), Selector(Selector), Nodes(DAG, F) {
    currentRun(); // makes the timers, which cannot be done while one runs
    Active = this;
    ErrorStream::OnQuery = [](const Query &Q) { Active->attempt(Q); };
    NodeInserted(DAG.getEntryNode().getNode());
    reportOn(F) << "@function " << F.getName() << '\n';
  }

  ~SelectionWatch() override {
    TimePassesIsEnabled = false;
    Active = nullptr;
    ErrorStream::OnQuery = nullptr;
  }

  void selected() {
    if (!Run || GaveUp)
      return;
    report() << "@work select\n";
    finishPhase();
  }

private:
  // Each attempt costs a look at every node, so a block costs the square of its size.
  static constexpr unsigned MostNodes = 5000, MostAttempts = 200000;

  void attempt(const Query &Q) {
    const CombinerRun *Now = currentRun();
    if (!Now || GaveUp)
      return;
    bool NewRun = Now != Run;
    if (!Run)
      reportBlock();
    ++Attempts;
    if (DAG.allnodes_size() > MostNodes || Attempts > MostAttempts) {
      report() << "@toolarge " << DAG.allnodes_size() << '\n';
      GaveUp = true;
      return;
    }
    if (NewRun)
      report() << "@work " << Now->Preparation << '\n';
    Nodes.reportChanges();
    Run = Now;
    if (NewRun)
      report() << "@run " << Run->Name << '\n';
    SDNode *Visited = Finder.find(DAG, Nodes, Q.Stack, NewRun);
    if (!Visited) {
      report() << "@lost " << Q.Number << '\n';
      return;
    }
    report() << (Q.Skipped ? "@skip " : "@try ") << Q.Number << ' ' << Nodes.number(Visited) << '\n';
    Combining = Visited->getOpcode() != ISD::EntryToken; // queued first, so it ends the run
    if (!Combining)
      finishPhase();
  }

  void reportBlock() {
    const MachineBasicBlock &Block = *Selector.FuncInfo->MBB;
    report() << "@block %bb." << Block.getNumber();
    if (const BasicBlock *Source = Block.getBasicBlock(); Source && Source->hasName())
      printEscapedString(Source->getName(), report() << ' ');
    report() << '\n';
  }

  void finishPhase() {
    Nodes.reportChanges();
    Nodes.reportChecksum();
  }

  // Keeps the legaliser's work on the next node out of the attempt before it.
  void touched(SDNode *N) {
    if (!Combining || GaveUp || Run->Name != "combine2" || !relegalizing())
      return;
    Nodes.reportChanges(N);
    report() << "@relegalize\n";
    Combining = false;
  }

  void NodeInserted(SDNode *N) override {
    bool Emptied = N->getOpcode() == ISD::EntryToken; // for the next block
    TimePassesIsEnabled = !Emptied;                   // were it on between passes, they would all be timed
    if (Emptied) {
      Nodes.clear();
      Run = nullptr;
      Attempts = 0;
      Combining = GaveUp = false;
    }
    Nodes.enter(N);
    touched(N);
  }
  void NodeUpdated(SDNode *N) override { touched(N); }
  void NodeDeleted(SDNode *N, SDNode *) override { touched(N); }

  SelectionDAGISel &Selector;
  NodeTracker Nodes;
  VisitFinder Finder;
  const CombinerRun *Run = nullptr;
  unsigned Attempts = 0;
  bool Combining = false, GaveUp = false;
};

} // namespace probe
