// Takes over LLVM's error stream. The dagcombine counter announces each attempt
// there, which is the only sign of one in a release build.
#pragma once
#include "report.h"

namespace probe {

struct Query {
  StringRef Number;
  bool Skipped;
  void *const *Stack; // at a fixed distance below the combiner's frame
};

class ErrorStream : public raw_fd_ostream {
public:
  static inline void (*OnQuery)(const Query &);

  static void install() {
    raw_fd_ostream *Place = &errs();
    Place->~raw_fd_ostream();
    new (Place) ErrorStream;
  }

private:
  ErrorStream() : raw_fd_ostream(2, /*shouldClose=*/false, /*unbuffered=*/true) {}

  void write_impl(const char *Data, size_t Size) override {
    // Spills the callers' registers, one of which may hold the visited node.
    __builtin_unwind_init();
    static auto &Pending = *new std::string;
    Pending.append(Data, Size);
    StringRef Text = Pending;
    if (!Text.ends_with("\n"))
      return;
    if (Text.consume_front("DebugCounter dagcombine="))
      dispatch(Text);
    else
      (report() << Text).flush();
    Pending.clear();
  }

  LLVM_ATTRIBUTE_NOINLINE static void dispatch(StringRef Text) {
    if (OnQuery)
      OnQuery({Text.take_while(isDigit), Text.contains("skip"), static_cast<void **>(__builtin_frame_address(0))});
    asm volatile("" ::: "memory"); // no tail call: the frame has to stay
  }
};
static_assert(sizeof(ErrorStream) == sizeof(raw_fd_ostream), "an ErrorStream is built in the place of errs()");

} // namespace probe
