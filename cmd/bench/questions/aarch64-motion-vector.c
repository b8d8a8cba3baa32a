// RUN: clang --target=aarch64 -O2 -S %s -o -
// ASK: --want madd
long offset(long pitch, int dx, int dy) {
  return (long)(dy >> 3) * pitch + (dx >> 3);
}
