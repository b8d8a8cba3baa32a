// RUN: clang --target=aarch64 -O2 -S %s -o -
// ASK: --want ccmp
_Bool older(unsigned long major, unsigned long minor, unsigned long major2, unsigned long minor2) {
  return (major < major2) | ((major == major2) & (minor < minor2));
}
