// RUN: clang --target=riscv64 -march=rv64gcv -O2 -S %s -o -
// ASK: --unwanted vse64
void clear(long *pair) {
  __builtin_memset(pair, 0, 2 * sizeof *pair);
}
