// RUN: clang --target=arm-none-eabihf -mcpu=cortex-m55 -ffreestanding -O3 -S %s -o -
// Each loop has words that its reasons and hints must have, and words that they must not.
#include <arm_mve.h>
#define R restrict

void bytes(uint8_t *y, int blocks) {
  for (; blocks > 0; blocks--, y += 16) // says "vctp8q" says "also does the elements" never "vctp32q"
    vst1q(y, vshrq(vld1q(y), 1));
}

void widening(int32_t *y, int8_t *x, int blocks) {
  for (; blocks > 0; blocks--, y += 4, x += 4) // says "vctp32q" never "vctp8q"
    vst1q(y, vldrbq_s32(x));
}

void two_widths(int32_t *y, int16_t *x, int blocks) {
  for (; blocks > 0; blocks--, y += 4, x += 8) { // says "one number of lanes" never "vctp16q" never "vctp32q"
    vst1q(y, vshrq(vld1q(y), 1));
    vst1q(x, vshrq(vld1q(x), 1));
  }
}

unsigned hops(unsigned char *x, int n, int hop) {
  unsigned h = 7;
  for (int i = 0; i < n; i += hop) // says "variable step, %hop" never "ways out"
    h = h * 33 ^ x[i];
  return h;
}

struct buffer { int *data, length; };
void bound_in_memory(struct buffer *b) {
  for (int i = 0; i < b->length; i++) // says "reads the bound again" says "if the body never does"
    b->data[i]++;
}

void kept_rolled(int *R y, int *R x, int n) {
#pragma clang loop unroll(disable) interleave(disable)
  for (int i = 0; i < n; i++) // says "cost model" never "pragma away" never "reorder"
    y[i] /= x[i];
}

double energy(double *x, int n) {
  double e = 0;
  for (int i = 0; i < n; i++) // says "no arithmetic on that type" never "#pragma" never "the count"
    e += x[i] * x[i];
  return e;
}

float dot(float *x, float *y, int n) {
  float s = 0;
  for (int i = 0; i < n; i++) // says "vectorize(enable)" says "changes the results"
    s += x[i] * y[i];
  return s;
}

void clamps(int *R y, int top, int n) {
  for (int i = 0; i < n; i++) // says "vectorize_predicate(enable)" never "changes the results"
    y[i] = y[i] > top ? top : y[i];
}

void pairs_in_plain_c(int *R y, int *R x, int n) {
  for (int i = 0; x[i] != n; i += 4) { // never "vctp" never "intrinsic" never "written with vectors"
    y[i] += 1;
    y[i + 1] += 2;
    y[i + 2] += 3;
    y[i + 3] += 4;
  }
}
