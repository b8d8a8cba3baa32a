// RUN: clang --target=arm-none-eabi -mcpu=cortex-m55 -mfloat-abi=hard -ffreestanding -O2 -S %s -o -
// In the last iteration the `and` clears the lanes past the end. Tail-predicated, it leaves them alone.
#include <arm_mve.h>

int32_t common_bits(const int32_t *words, int n) {
  int32x4_t bits = vdupq_n_s32(15);
  for (; n > 0; n -= 4, words += 4) {
    mve_pred16_t p = vctp32q(n);
    int32x4_t next = vld1q_z(words, p);
    bits = vandq(bits, next);
    bits = vaddq_m(bits, bits, next, p);
  }
  return vaddvq(bits);
}
