// RUN: clang --target=riscv64-unknown-elf -march=rv64gcv -ffreestanding -O2 -S %s -o -
// A reduction writes lane 0 whatever its mask says, so the merge is needed there. LLVM 22.1 drops it.
#include <riscv_vector.h>

void total_if_loud(int16_t *samples, size_t n) {
  vint16m1_t all = __riscv_vle16_v_i16m1(samples, n);
  vbool16_t loud = __riscv_vmsgt_vx_i16m1_b16(all, 99, n);
  vint16m1_t total = __riscv_vredsum_vs_i16m1_i16m1_m(loud, all, all, n);
  __riscv_vse16_v_i16m1(samples, __riscv_vmerge_vvm_i16m1(all, total, loud, n), n);
}
