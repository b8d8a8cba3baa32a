// RUN: clang --target=x86_64-linux-gnu -O2 -S %s -o -
// Walks down a heap, always towards the larger child.
unsigned long sink(const int *heap, unsigned long size) {
  unsigned long at = 1;
  while (2 * at + 1 < size) {
    unsigned long left = 2 * at, right = left + 1;
    at = heap[left] < heap[right] ? right : left;
  }
  return at;
}
