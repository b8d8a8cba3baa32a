// RUN: clang --target=arm-none-eabihf -mcpu=cortex-m55 -O2 -S %s -o -
void floor_at(int *restrict y, const int *restrict x, int lo, int n) {
  for (int i = 0; i < n; i++)
    y[i] = x[i] < lo ? lo : x[i];
}
