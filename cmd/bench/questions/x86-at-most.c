// RUN: clang --target=x86_64 -march=x86-64-v3 -O2 -S %s -o -
// ASK: --want vpminsd
typedef int v8 __attribute__((vector_size(32)));
v8 at_most(v8 level, v8 limit) {
  return __builtin_elementwise_min(level, limit) == level;
}
