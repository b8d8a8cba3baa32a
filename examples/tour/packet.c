// RUN: clang --target=x86_64-linux-gnu -O2 -S %s -o -
// Keeps a packet's header, and returns one byte of it.
unsigned hop_limit(const unsigned long *packet, unsigned long *kept) {
  unsigned long header = *packet;
  *kept = header;
  return (header >> 24) & 255;
}
