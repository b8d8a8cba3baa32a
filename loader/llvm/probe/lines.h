// Writes each line of a function's dumps only once. The lines that are written
// out are numbered from 0, and "=12 40" stands for those from 12 to 40.
#pragma once
#include "report.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/xxhash.h"

namespace probe {

class LineWriter {
public:
  using Numbers = std::vector<unsigned>;

  // Writes a text, and returns the numbers of its lines.
  Numbers write(StringRef Text) {
    Numbers Written;
    for (StringRef Line : split(Text, '\n')) {
      if (Line.empty())
        continue;
      StringRef Plain = withoutMetadataNumbers(Line);
      auto [Entry, New] = Known.try_emplace(xxh3_64bits(Plain) >> 1, Known.size()); // DenseMap keeps the highest keys for itself
      Written.push_back(Entry->second);
      if (New) {
        endRange();
        report() << '+' << Plain << '\n';
      } else {
        repeat(Entry->second);
      }
    }
    return Written;
  }

  void repeat(unsigned Number) {
    if (Number != End) {
      endRange();
      Start = Number;
    }
    End = Number + 1;
  }

  void finish() {
    endRange();
    report().flush();
  }

private:
  void endRange() {
    if (Start < End)
      report() << '=' << Start << ' ' << End - 1 << '\n';
    Start = End = 0;
  }

  // Makes !0 of each !12. These numbers differ from dump to dump, and the reader drops them.
  StringRef withoutMetadataNumbers(StringRef Line) {
    if (Line.contains('"'))
      return Line;
    Scratch.clear();
    for (size_t Mark; (Mark = Line.find('!')) != StringRef::npos;) {
      Scratch += Line.take_front(Mark + 1);
      StringRef Rest = Line.drop_front(Mark + 1);
      Line = Rest.drop_while(isDigit);
      if (Line.size() < Rest.size())
        Scratch += '0';
    }
    Scratch += Line;
    return Scratch;
  }

  DenseMap<uint64_t, unsigned> Known; // by the line's hash
  unsigned Start = 0, End = 0;        // the range that has yet to be written
  SmallString<256> Scratch;
};

} // namespace probe
