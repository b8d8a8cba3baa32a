// RUN: clang --target=arm-none-eabi -mcpu=cortex-m55 -mfloat-abi=hard -ffreestanding -O2 -S %s -o -
// The load gives zeros past the end, so the store pads the output to whole vectors. Tail-predicated, it does not.
#include <arm_mve.h>

void mark_gaps(int32_t *marks, const int32_t *words, int n) {
  for (; n > 0; n -= 4, words += 4, marks += 4) {
    int32x4_t next = vld1q_z(words, vctp32q(n));
    vst1q_p(marks, vdupq_n_s32(1), vcmpeqq(next, 0));
  }
}
