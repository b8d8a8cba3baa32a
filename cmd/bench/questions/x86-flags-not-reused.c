// RUN: clang --target=x86_64 -march=x86-64-v3 -mapxf -O2 -S %s -o -
// ASK: --unwanted testl
int grant(int held, int asked) {
  return (held & asked) != asked ? held | asked : held;
}
