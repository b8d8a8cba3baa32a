// Between them these give each target's modelled passes something to decide.
void clip(int *restrict out, const int *restrict in, int floor, int n) {
#pragma clang loop interleave_count(1) unroll(disable)
  for (int i = 0; i < n; i++)
    out[i] += in[i] > floor ? floor : 0;
}

unsigned digits(const unsigned *p, unsigned base) { return *p / base + *p % base * 3; }

int either(const int *p, int a, int b) {
  switch (*p) {
  case 0: return a * b;
  case 1: return a / 7;
  case 2: return b << a;
  case 5: return a > 0 && *p + a < b;
  }
  return -1;
}
