// RUN: clang --target=riscv64 -march=rv64gc -O2 -S %s -o -
// ASK: --want not
unsigned long trailing_ones(unsigned long bits) {
  if (~bits == 0)
    return 64;
  return bits & (~bits - 1);
}
