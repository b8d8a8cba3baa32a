// RUN: clang --target=aarch64 -O2 -S %s -o -
// ASK: --want ccmp
int hit(void);
int probe(int x, int y, int at_x, int at_y) {
  if (x == at_x && y == at_y)
    return hit();
  return 0;
}
