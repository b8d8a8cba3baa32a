// RUN: clang --target=riscv64-unknown-elf -march=rv64gcv -ffreestanding -O2 -S %s -o -
// The shift is mask agnostic, so it is the merge that keeps the quiet samples. LLVM 22.1 drops the merge.
#include <riscv_vector.h>

void tame(int16_t *samples, size_t n) {
  vint16m1_t all = __riscv_vle16_v_i16m1(samples, n);
  vbool16_t loud = __riscv_vmsgt_vx_i16m1_b16(all, 99, n);
  vint16m1_t halved = __riscv_vsra_vx_i16m1_m(loud, all, 1, n);
  __riscv_vse16_v_i16m1(samples, __riscv_vmerge_vvm_i16m1(all, halved, loud, n), n);
}
