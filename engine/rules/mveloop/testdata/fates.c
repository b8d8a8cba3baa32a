// RUN: clang --target=arm-none-eabihf -mcpu=cortex-m55 -O2 -S %s -o -
// Each loop says how its outcome starts, once for each copy.
#define R restrict

static inline void add(int *R y, int *R x, int step, int n) {
  for (int i = 0; i < n; i++) // ends: tail-predicated (1 of 2 from this line, inlined at fates.c:11) // ends: hardware loop, not tail-folded (2 of 2 from this line, inlined at fates.c:12): the load at fates.c:7 moves by 2
    y[i] += x[step * i] + x[step * i + 1];
}

void both(int *y, int *x, int n, int m) {
  add(y, x, 1, n);
  add(x, y, 2, m);
}

void rows(int *R y, int *R x, int n, int m) {
  for (int j = 0; j < m; j++, y += n) // ends: plain loop, not vectorised: it is an outer loop
    for (int i = 0; i < n; i++)       // ends: tail-predicated: it passes
      y[i] += x[i];
}

void overlapping(int *y, int *x, int n) {
  int i = 0;
  do { // ends: tail-predicated: it passes every gate, and ends in LETP; its scalar fallback is a hardware loop
    y[i] += x[i];
  } while (++i < n);
}

int gone(int *R y, int *R x, int n) {
  for (int i = 0; i < n; i++) // ends: no loop: it becomes a call of memset
    y[i] = 0;
  for (int i = 0; i < 3; i++) // ends: no loop: it is unrolled completely
    x[i] *= 5;
  int s = 0;
  for (int i = 0; i < n; i++) // ends: no loop: it is deleted
    s += 3;
  return s;
}

void forced(int *R y, int *R x, int lo, int n) {
#pragma clang loop vectorize_predicate(enable)
  for (int i = 0; i < n; i++) // ends: tail-predicated
    y[i] = x[i] < lo ? lo : x[i];
}

int hash(unsigned char *x, int n) {
  int h = 0;
  while (n--) // ends: hardware loop, not vectorised
    h = h * 31 + *x++;
  return h;
}

static inline void scale(int *y, int n) {
  for (int i = 0; i < n; i++) // ends: no loop (inlined): it is unrolled // ends: no loop (inlined): it is unrolled
    y[i] *= 7;
}

void scale_some(int *y, int *x) { scale(y, 3), scale(x, 2); }

void short_floor(int *R y, int *R x, int lo, int n) {
#pragma nounroll
  for (int i = 0; i < (n & 15); i++) // ends: tail-predicated
    y[i] = x[i] < lo ? lo : x[i];
}

void windows(float *R y, float *R x, int n, int m) {
  for (int i = 0; i < n; i++) { // ends: plain loop, not vectorised: it is an outer loop
    float s = 0;
    for (int j = 0; j < m; j++) // ends: hardware loop, not vectorised (1 of 3 // ends: hardware loop, not vectorised (2 of 3 // ends: hardware loop, not vectorised (3 of 3
      s += x[i + j];
    y[i] = s;
  }
}

void unrolled(int *R y, int *R x, int n) {
#pragma unroll 4
  for (int i = 0; i < n; i++) // ends: hardware loop, no VCTP
    y[i] = x[i] + 1;
}
