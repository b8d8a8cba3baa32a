// Each function that follows a comment "GUARD: HINT" is refused by that guard, with a hint that has those
// words, or with none. A function NAME_followed... does what the hint for NAME says.
#include <riscv_vector.h>
typedef vint32m1_t V;
typedef vbool32_t M;
#define load __riscv_vle32_v_i32m1
#define store __riscv_vse32
#define merge __riscv_vmerge
#define add __riscv_vadd

// mask-available: move the store
V stored(V v, int *p, int *q, size_t n) { M m = __riscv_vmsgt(v, 9, n); V a = load(p, n); *q = 0; return merge(v, a, m, n); }
V stored_followed(V v, int *p, int *q, size_t n) { M m = __riscv_vmsgt(v, 9, n); V r = merge(v, load(p, n), m, n); *q = 0; return r; }
V stored_followed_by_hand(V v, int *p, int *q, size_t n) { V r = __riscv_vle32_mu(__riscv_vmsgt(v, 9, n), v, p, n); *q = 0; return r; }

// true-single-use: a second, masked vadd.vi
V shared(V v, M m, int *q, size_t n) { V a = add(v, 3, n); store(q, a, n); return merge(v, a, m, n); }
V shared_followed(V v, M m, int *q, size_t n) { store(q, add(v, 3, n), n); return __riscv_vadd_mu(m, v, v, 3, n); }

// true-single-use:
V argument(V v, V w, M m, int *q, size_t n) { store(q, w, n); return merge(v, w, m, n); }

// true-single-use: invert the mask
V swapped(V v, M m, size_t n) { return merge(add(v, 3, n), v, m, n); }
V swapped_followed(V v, M m, size_t n) { return merge(v, add(v, 3, n), __riscv_vmnot(m, n), n); }

// true-same-block: its _mu intrinsic
void hoisted(V v, int *p, int *end, size_t n) {
  for (; p < end; p += 64) { V x = load(p, n); store(p, merge(x, add(v, 3, n), __riscv_vmsgt(x, 9, n), n), n); }
}
void hoisted_followed(V v, int *p, int *end, size_t n) {
  for (; p < end; p += 64) { V x = load(p, n); store(p, __riscv_vadd_mu(__riscv_vmsgt(x, 9, n), x, v, 3, n), n); }
}

// true-maskable: the vmand of both masks
V masks(V v, V w, M m, M k, size_t n) { return merge(v, __riscv_vadd_mu(k, v, w, 3, n), m, n); }
V masks_followed(V v, V w, M m, M k, size_t n) { return __riscv_vadd_mu(__riscv_vmand(k, m, n), v, w, 3, n); }

// passthru-is-false: drop its _tu
V tail(V v, V w, M m, size_t n) { return __riscv_vmerge_tu(w, v, add(v, 3, n), m, n); }
// true-passthru-compatible: drop its _tu
V kept(V v, V w, M m, size_t n) { return merge(v, __riscv_vadd_tu(w, v, 3, n), m, n); }
// vl-ordered: the same VL
V lengths(V v, M m, size_t k, size_t n) { return merge(v, add(v, 3, k), m, n); }
V tail_kept_and_lengths_followed(V v, M m, size_t n) { return merge(v, add(v, 3, n), m, n); }

// true-passthru-compatible:
V accumulated(V v, V w, V u, M m, size_t n) { return merge(v, __riscv_vmacc(w, u, u, n), m, n); }

// true-passthru-compatible: the vd of its _mu intrinsic
V repeated(V v, V w, M m, size_t n) { return merge(v, __riscv_vadd_mu(m, w, w, 3, n), m, n); }
V repeated_followed(V v, V w, M m, size_t n) { return merge(v, __riscv_vadd_mu(m, v, w, 3, n), m, n); }

// With the false value computed first, LLVM 22.1 would miscompile this.
// false-available: its _mu intrinsic
V agnostic(V v, M m, int *p, int *q, size_t n) { V a = __riscv_vle32(m, p, n); *q = 0; return merge(add(v, 3, n), a, m, n); }
V agnostic_followed(V v, M m, int *p, int *q, size_t n) { V r = __riscv_vle32_mu(m, add(v, 3, n), p, n); *q = 0; return r; }

// passthru-available: compute the passthru
V moved(V v, int *p, int *q, size_t n) { V a = load(p, n); *q = 0; return __riscv_vmv_v_tu(add(v, 3, n), a, n); }
V moved_followed(V v, int *p, int *q, size_t n) { V t = add(v, 3, n), a = load(p, n); *q = 0; return __riscv_vmv_v_tu(t, a, n); }

// src-same-block: its _tu intrinsic
void moved_in_loop(V v, int *p, int *end, size_t n) {
  for (; p < end; p += 64) store(p, __riscv_vmv_v_tu(load(p, 4), add(v, 3, 2), 2), 4);
}
void moved_in_loop_followed(V v, int *p, int *end, size_t n) {
  for (; p < end; p += 64) store(p, __riscv_vadd_tu(load(p, 4), v, 3, 2), 4);
}

// vl-available: move the store
// vl-available: pass the length 40
void constant(int *p, int *q, int *r) { vint32m8_t a = __riscv_vle32_v_i32m8(p, 64); *q = 0; store(r, a, 40); }
void constant_followed(int *p, int *q, int *r) { store(r, __riscv_vle32_v_i32m8(p, 64), 40); *q = 0; }
void constant_followed_by_hand(int *p, int *q, int *r) { vint32m8_t a = __riscv_vle32_v_i32m8(p, 40); *q = 0; store(r, a, 40); }

// reads-within-vl: pass the length 3
void slid(int *p, int *q) { store(q, __riscv_vslidedown(load(p, 4), 1, 2), 2); }
void slid_followed(int *p, int *q) { store(q, __riscv_vslidedown(load(p, 3), 1, 2), 2); }

// one-length: work out the larger first
void two_lengths(V v, int *q, int *r, size_t k, size_t n) { V a = add(v, 3, -1); store(q, a, k); store(r, a, n); }
void two_lengths_followed(V v, int *q, int *r, size_t k, size_t n) { V a = add(v, 3, k > n ? k : n); store(q, a, k); store(r, a, n); }
