// Works out what the combiner is doing. It keeps all of that to itself, so each
// answer here leans on more than LLVM's public interface.
#pragma once
#include "nodes.h"
#include "llvm/Support/Timer.h"
#include <unwind.h>

namespace probe {

// One of the four runs of the combiner, and the work that comes before it.
struct CombinerRun {
  StringRef Name, Preparation, TimerName;
};

// The run in progress, told by which of the -time-passes timers is going.
inline const CombinerRun *currentRun() {
  static const CombinerRun Runs[] = {{"combine1", "build", "combine1"},
                                     {"combine-lt", "legalize-types", "combine_lt"},
                                     {"combine-lv", "legalize-vectors", "combine_lv"},
                                     {"combine2", "legalize", "combine2"}};
  static std::array<Timer *, std::size(Runs)> Timers;
  static_assert(sizeof(NamedRegionTimer) == sizeof(Timer *), "a region holds only its timer");
  for (auto [Run, T] : zip(Runs, Timers)) {
    if (!T) {
      NamedRegionTimer Region(Run.TimerName, Run.Name, "sdag", "Instruction Selection and Scheduling");
      memcpy(&T, static_cast<void *>(&Region), sizeof T);
    }
    if (T->isRunning())
      return &Run;
  }
  return nullptr;
}

// The last run legalises each node again before it visits it.
inline bool relegalizing() {
  struct Search {
    uintptr_t Entry;
    bool Seen = false;
  } Legalize;
  auto Member = &SelectionDAG::LegalizeOp;
  memcpy(&Legalize.Entry, &Member, sizeof Legalize.Entry);
  _Unwind_Backtrace(
      [](_Unwind_Context *Frame, void *Argument) {
        auto *S = static_cast<Search *>(Argument);
        S->Seen |= _Unwind_GetRegionStart(Frame) == S->Entry;
        return S->Seen ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &Legalize);
  return Legalize.Seen;
}

// Finds the node being visited. Usually exactly one node has just left the
// worklist. One that was queued and taken again between two attempts leaves no
// such trace; for it, the stack word that held the node in the clear cases answers.
class VisitFinder {
public:
  // The result is null if there is no answer, or two.
  SDNode *find(SelectionDAG &DAG, NodeTracker &Nodes, void *const *Stack, bool NewRun) {
    SmallVector<SDNode *, 2> Popped;
    for (SDNode &N : DAG.allnodes())
      if (Nodes.justPopped(N, NewRun))
        Popped.push_back(&N);
    bool Clear = Popped.size() == 1;
    if (Clear)
      for (auto [Word, Count] : enumerate(Matches))
        Count += Stack[Word] == Popped.front();
    auto Best = max_element(Matches);
    void *Held = Stack[Best - Matches.begin()];
    if (!*Best || !Nodes.holds(Held) || (Clear && Held != Popped.front()))
      return nullptr;
    return static_cast<SDNode *>(Held);
  }

private:
  static inline std::array<unsigned, 256> Matches;
};

} // namespace probe
