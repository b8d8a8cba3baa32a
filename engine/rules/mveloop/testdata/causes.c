// RUN: clang --target=arm-none-eabihf -mcpu=cortex-m55 -ffreestanding -O2 -S %s -o -
// Each loop names the first gate that it does not pass, and the guard. With -DMEND the cause is taken away, and that gate has to open.
#include <arm_mve.h>
#ifdef MEND
#define CAUSE(with, without) without
#else
#define CAUSE(with, without) with
#endif
#define R restrict
int other(int);

void early_exit(int *R y, int *R x, int n) {
  for (int i = 0; i < n; i++) { // want vectorised count-known
    CAUSE(if (x[i] == 7) break;, )
    y[i] = x[i] + 1;
  }
}

void guarded_call(int *R y, int *R x, int n) {
  for (int i = 0; i < n; i++) { // want vectorised branches-flatten
    y[i] = x[i] + 1;
    CAUSE(if (x[i] == 7) other(i);, )
  }
}

void calls(int *R y, int *R x, int n) {
  for (int i = 0; i < n; i++) // want vectorised calls-widen "causes.c:28"; then hardware-loop no-call "call of other"
    y[i] = CAUSE(other, -)(x[i]);
}

void volatile_load(int *R y, CAUSE(volatile, ) int *R x, int n) {
  for (int i = 0; i < n; i++) // want vectorised instructions-widen
    y[i] = x[i] + 1;
}

int hash(int *x, int n) {
  int h = 0;
  for (int i = 0; i < n; i++) // want vectorised carried-values "addition at causes.c:39"
    h = CAUSE(h * 31, h) + x[i];
  return h;
}

void histogram(int *y, int *R x, int n) {
  for (int i = 0; i < n; i++) // want vectorised independent-accesses
    y[CAUSE(x[i], i)]++;
}

float sum(float *x, int n) {
  CAUSE(, _Pragma("clang fp reassociate(on)"))
  float s = 0;
  for (int i = 0; i < n; i++) // want vectorised float-order
    s += x[i];
  return s;
}

void divides(int *R y, int *R x, int n) {
  for (int i = 0; i < n; i++) // want vectorised worthwhile
    y[i] = y[i] CAUSE(/, *) x[i];
}

void told_not_to(int *R y, int *R x, int n) {
  CAUSE(_Pragma("clang loop vectorize(disable)"), )
  for (int i = 0; i < n; i++) // want vectorised vectoriser-on "pragma"
    y[i] = x[i] + 1;
}

void whole_vectors(int *R y, int *R x) {
  for (int i = 0; i < CAUSE(1000, 1001); i++) // want tail-folded has-tail "multiple of 4"
    y[i] = x[i] + 1;
}

void told_to_keep_remainder(int *R y, int *R x, int n) {
  CAUSE(_Pragma("clang loop vectorize_predicate(disable)"), )
  for (int i = 0; i < n; i++) // want tail-folded folding-on
    y[i] = x[i] + 1;
}

void conditional(int *R y, int *R x, int n) {
  for (int i = 0; i < n; i++) // want tail-folded single-block
    CAUSE(if (x[i] > 0), ) y[i] = x[i] + 1;
}

int *returns_pointer(int *R y, int *R x, int n) {
  int *start = y;
  for (int i = 0; i < n; i++) // want tail-folded live-out-types
    *y++ = x[i] + 1;
  return CAUSE(y, start + n);
}

void floor_at(int *R y, int *R x, int lo, int n) {
  for (int i = 0; i < n; i++) // want tail-folded one-compare "maximum at causes.c:92"
    y[i] = CAUSE(x[i] < lo ? lo : x[i], x[i] + lo);
}

void float_compare(float *R y, float *R x, int n) {
  _Pragma("clang loop vectorize(enable)")
  for (int i = 0; i < n; i++) // want tail-folded no-float-compare
    y[i] = CAUSE(x[i] > 1 ? 2 : x[i], x[i] + 2);
}

void float_widths(float *R y, CAUSE(_Float16, float) *R x, int n) {
  _Pragma("clang loop vectorize(enable)")
  for (int i = 0; i < n; i++) // want tail-folded no-float-resize "half to float"
    y[i] += x[i];
}

void widens_late(int *R y, unsigned short *R a, unsigned short *R b, int n) {
  for (int i = 0; i < n; i++) // want tail-folded extends-loads
    y[i] = CAUSE((unsigned short), )(a[i] + b[i]);
}

void narrows_early(CAUSE(short, int) *R y, int *R x, int n) {
  for (int i = 0; i < n; i++) // want tail-folded truncates-stores
    y[i] += x[i];
}

CAUSE(long long, int) wide_sum(int *x, int n) {
  CAUSE(long long, int) s = 0;
  for (int i = 0; i < n; i++) // want tail-folded narrow-values "64 bits"
    s += x[i];
  return s;
}

void pairs(int *R y, int *R x, int *R z, int n) {
  for (int i = 0; i < n; i++) // want tail-folded plain-strides "moves by 2"
    y[i] = CAUSE(x[2 * i] + x[2 * i + 1], x[i] + z[i]);
}

void backwards(int *R y, int *R x, int n) {
  _Pragma("clang loop vectorize(enable)")
  for (int i = 0; i < n; i++) // want tail-folded plain-strides "backwards"
    y[i] = x[CAUSE(n - i, i)] + 1;
}

void looks_up(int *R y, int *R x, int *R table, int n) {
  for (int i = 0; i < n; i++) // want tail-folded plain-strides "fixed step"
    y[i] = CAUSE(table[x[i]], table[i] + x[i]);
}

void wraps(int *R y, int *R x, int n) {
  for (int i = 0; i < n; i++) // want tail-folded plain-strides "fixed step"
    y[i] = x[CAUSE(i & 63, i)] + 1;
}

#define STEP(value) vst1q_p(y, value, vctp32q(n))

void by_hand_calls(int32_t *y, int n) {
  for (; n > 0; n -= 4, y += 4) // want hardware-loop no-call
    STEP(vdupq_n_s32(CAUSE(other(n), 5)));
}

void by_hand_divides(int32_t *y, CAUSE(long long, int) k, int n) {
  for (; n > 0; n -= 4, y += 4) // want hardware-loop no-library-call "64 bits"
    STEP(vdupq_n_s32(k / n));
}

void by_hand_copies(int32_t *y, char *x, int n) {
  for (; n > 0; n -= 4, y += 4) { // want hardware-loop no-library-call "400 bytes"
    __builtin_memcpy(x + n, y, CAUSE(400, 4));
    STEP(vdupq_n_s32(5));
  }
}

void by_hand_searches(int32_t *y, int n) {
  for (; n > 0 CAUSE(&& *y, ); n -= 4, y += 4) // want hardware-loop count-known
    STEP(vdupq_n_s32(5));
}

void by_hand_long(int32_t *y, CAUSE(long long, int) n) {
  for (; n > 0; n -= 4, y += 4) // want hardware-loop count-fits
    STEP(vdupq_n_s32(5));
}

void by_hand_shares(int32_t *y, unsigned n, unsigned parts) {
  for (unsigned left = CAUSE(n / parts, parts); left; left--, n -= 4, y += 4) // want hardware-loop count-computable
    STEP(vdupq_n_s32(5));
}

void by_hand_unmasked(int32_t *y, int n) {
  for (; n > 0; n -= 4, y += 4) // want vctp has-lane-mask
    CAUSE(vst1q(y, vdupq_n_s32(5)), STEP(vdupq_n_s32(5)));
}

void twice(int *R y, int *R x, unsigned short n, unsigned short m) {
  for (int i = 0; i < n; i++) // want vctp rounding-visible "0x1fffc"
    y[i] += x[i];
  CAUSE(for (int i = 0; i < m; i++) x[i] *= y[i];, )
}

void half_count(int *R y, int *R x, int n) {
  for (int i = 0; i < CAUSE(n / 2, n); i++) // want vctp counts-agree
    y[i] += x[i];
}

void interleaved(int *R y, int *R x, int n) {
  CAUSE(_Pragma("clang loop interleave_count(2)"), )
  for (int i = 0; i < n; i++) // want vctp index-steps
    y[i] = x[i] + 1;
}

void too_wide(char *R y, char *R x, int n) {
  CAUSE(_Pragma("clang loop vectorize_width(32)"), )
  for (int i = 0; i < n; i++) // want vctp lane-count
    y[i] = x[i] + 1;
}

void by_hand_converts(int32_t *y, CAUSE(long long, int) *x, int n) {
  for (; n > 0; n -= 4, y += 4) // want kept no-late-call "__aeabi_l2f"
    STEP((int32x4_t)vdupq_n_f32(x[n]));
}

void feeds_back(int *R y, int *R x, int a, int n) {
  for (int i = 2; i < n; i++) // want vectorised no-known-dependence "reads what an earlier one wrote"
    y[i] = x[i] + a * y[i - CAUSE(1, 0)];
}

void reads_ahead(int *R y, int *R x, int n) {
  for (int i = 0; i < n; i++) { // want vectorised no-known-dependence "overwrites what an earlier one read"
    y[i] = i;
    x[i] = y[i + CAUSE(1, 0)];
  }
}

void straddles(int *R y, int n) {
  for (int i = 8; i < n; i++) // want vectorised no-known-dependence "stall"
    y[i] = y[i - CAUSE(5, 8)] + 1;
}

void feeds_back_and_looks_up(int *y, int *x, int *table, int n) {
  for (int i = 2; i < n; i++) // want vectorised no-known-dependence "2 iterations before"
    y[i] = CAUSE(y[i - 2] + table[x[i]], x[i]);
}

int32x4_t peak(int32_t *x, int n) {
  int32x4_t best = vdupq_n_s32(INT32_MIN);
  for (; n > 0; n -= 4, x += 4) { // want finalised live-out-lanes
    mve_pred16_t p = vctp32q(n);
    best = CAUSE(vmaxq(best, vld1q_z(x, p)), vmaxq_m(best, best, vld1q_z(x, p), p));
  }
  return best;
}

void doubles(CAUSE(double, int) *R y, int n) {
  for (int i = 0; i < n; i++) // want vectorised has-lane-type "double"
    y[i] *= 3;
}

void jumps_in(int *R y, int *R x, int skip, int n) {
  int i = 0;
  CAUSE(if (skip) goto inside;, )
  do { CAUSE(y[i] += other(i); inside: x[i] *= other(n);, y[i] += x[i];) } while (++i < n); // want vectorised one-way-in
}
