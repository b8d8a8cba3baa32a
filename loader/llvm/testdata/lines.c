#include "include/limit.h"
void enter(void), leave(void);

float guarded(float a, float b, int wanted) {
  enter();
  float ratio = a / b;
  leave();
  return wanted ? ratio * a : 0;
}

int descend(const int *tree, int at, int key, int depth) {
#pragma clang loop unroll(disable)
  while (depth--)
    at = tree[at] < key ? at + depth : at;
  return at;
}

static int square(int x) {
  return x * x;
}

void scale(int *restrict out, const int *in, int gain, int n) {
  for (int i = 0; i < n; i++) {
    int wasted = n * 3;
    int factor = square(gain);
    out[i] = limit(in[i] * factor);
  }
}

int larger(int a, int b, int c) {
  if (c)
    return a;
  return b;
}
