// RUN: clang --target=riscv64 -march=rv64gcv -ffreestanding -O2 -S %s -o -
// The shift gets the larger of its readers' lengths. A core may grant fewer lanes for 9 than it must for 8.
#include <riscv_vector.h>
void halve_into_both(short *block, short *longer) {
  vint16m1_t half = __riscv_vsra_vx_i16m1(__riscv_vle16_v_i16m1(block, -1), 1, -1);
  __riscv_vse16_v_i16m1(block, half, 8);
  __riscv_vse16_v_i16m1(longer, half, 9);
}
