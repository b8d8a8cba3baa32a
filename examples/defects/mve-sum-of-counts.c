// RUN: clang --target=arm-none-eabi -mcpu=cortex-m55 -mfloat-abi=hard -ffreestanding -O2 -S %s -o -
// The load gives zeros past the end, and each has 31 sign bits to add to the sum. Tail-predicated, they are not added.
#include <arm_mve.h>

int32_t headroom(const int32_t *words, int n) {
  int32_t sum = 0;
  for (; n > 0; n -= 4, words += 4)
    sum = vaddvaq(sum, vclsq(vld1q_z(words, vctp32q(n))));
  return sum;
}
