// RUN: clang --target=x86_64 -march=x86-64-v3 -mapxf -O2 -S %s -o -
// ASK: --want 'ccmp*'
int pick(int old, int next, int low, int high) {
  if ((next != high && old < low) || old > high)
    return next;
  return old;
}
