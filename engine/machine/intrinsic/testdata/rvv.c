// One case for each way in which an intrinsic is matched with its instruction.
#include <riscv_vector.h>
#include "driver.h"

static void system_call(long number, long first, const void *second, long third) {
  register long a7 __asm__("a7") = number, a0 __asm__("a0") = first, a1 __asm__("a1") = (long)second, a2 __asm__("a2") = third;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2) : "memory");
}

static void write_output(const void *bytes, long size) { system_call(64, 1, bytes, size); }

void _start(void) {
  run_cases();
  system_call(93, 0, 0, 0);
}

#define V(name) __riscv_##name
#define VL 7
#define I8(p) V(vle8_v_i8mf2)(p, VL)
#define U8(p) V(vle8_v_u8mf2)(p, VL)
#define I16(p) V(vle16_v_i16m1)(p, VL)
#define I32(p) V(vle32_v_i32m2)(p, VL)
#define U32(p) V(vle32_v_u32m2)(p, VL)
#define F32(p) V(vfcvt_f)(I32(p), VL)
#define MASK(p) V(vlm_v_b16)(p, VL)
#define INT(p) (*(int *)(p))
#define PUT8(v) V(vse8)((signed char *)out, v, VL)
#define PUT16(v) V(vse16)((short *)out, v, VL)
#define PUT32(v) V(vse32)((int *)out, v, VL)
#define PUTU32(v) V(vse32)((unsigned *)out, v, VL)
#define PUTF(v) V(vse32)((float *)out, v, VL)
#define PUTMASK(m) PUT32(V(vmerge)(I32(a), 1, m, VL))
#define OFFSETS(p) V(vand)(U8(p), 60, VL)

CASE(PUT32(V(vadd)(I32(a), I32(b), VL)))
CASE(PUT8(V(vrsub)(I8(a), *(signed char *)b, VL)))
CASE(PUT32(V(vsll)(I32(a), 3, VL)))
CASE(PUT32(V(vmul_tu)(I32(out), I32(a), I32(b), 3)))
CASE(PUT32(V(vsub_mu)(MASK(b), I32(out), I32(a), INT(b), VL)))
CASE(PUT32(V(vdiv_tumu)(MASK(b), I32(out), I32(a), I32(b), 5)))
CASE(PUT32(V(vmacc)(I32(out), I32(a), I32(b), VL)))
CASE(PUT32(V(vnmsub_mu)(MASK(a), I32(out), INT(a), I32(b), VL)))
CASE(PUT16(V(vwadd_vv)(I8(a), I8(b), VL)))
CASE(PUT16(V(vwsub_wv)(I16(a), I8(b), VL)))
CASE(PUT16(V(vwadd_wx)(I16(a), *(signed char *)b, VL)))
CASE(PUT32(V(vwmacc)(I32(out), I16(a), I16(b), VL)))
CASE(PUT16(V(vwmulsu)(I8(a), U8(b), VL)))
CASE(PUT8(V(vnsra)(I16(a), 3, VL)))
CASE(PUT8(V(vnclip)(I16(a), U8(b), __RISCV_VXRM_RNE, VL)))
CASE(PUT16(V(vsmul)(I16(a), I16(b), __RISCV_VXRM_RNU, VL)))
CASE(PUT16(V(vsadd)(I16(a), I16(b), VL)))
CASE(PUT32(V(vsext_vf4)(I8(a), VL)))
CASE(PUT32(V(vadc)(I32(a), I32(b), MASK(out), VL)))
CASE(PUTMASK(V(vmadc)(I32(a), I32(b), MASK(out), VL)))
CASE(PUTMASK(V(vmslt)(I32(a), I32(b), VL)))
CASE(PUTMASK(V(vmsge)(I32(a), INT(b), VL)))
CASE(PUTMASK(V(vmsgtu_mu)(MASK(a), MASK(b), U32(a), U32(b), VL)))
CASE(PUTMASK(V(vmfgt)(F32(a), 100.0f, VL)))
CASE(PUTMASK(V(vmandn)(V(vmset_m_b16)(VL), V(vmsbf)(MASK(a), VL), VL)))
CASE(INT(out) = V(vcpop)(MASK(a), VL) + 100 * V(vfirst)(MASK(b), MASK(a), VL))
CASE(PUTU32(V(vadd)(V(vid_v_u32m2)(VL), V(viota_m_u32m2)(MASK(a), VL), VL)))
CASE(PUT32(V(vmerge)(I32(a), I32(b), MASK(out), VL)))
CASE(PUTF(V(vmerge)(F32(a), F32(b), MASK(out), VL)))
CASE(PUTF(V(vfmerge)(F32(a), 2.5f, MASK(out), VL)))
CASE(PUT32(V(vmv_v_tu)(V(vmv_v_x_i32m2)(INT(b), VL), I32(a), 2)))
CASE(PUTF(V(vfmv_s_tu)(V(vfmv_v_f_f32m2)(INT(a), VL), 1.5f, VL)))
CASE(INT(out) = V(vmv_x)(V(vredsum)(I32(a), V(vmv_s_x_i32m1)(INT(b), 1), VL)))
CASE(INT(out) = V(vmv_x)(V(vwredsum)(MASK(b), I16(a), V(vmv_s_x_i32m1)(0, 1), VL)))
CASE(*(float *)out = V(vfmv_f)(V(vfredosum)(F32(a), V(vfmv_s_f_f32m1)(0, 1), VL)))
CASE(INT(out) = V(vmv_x)(I32(a)))
CASE(PUTF(V(vfmacc)(F32(out), 0.3f, F32(b), VL)))
CASE(PUTF(V(vfdiv)(F32(a), V(vfsqrt)(V(vfabs)(V(vfadd)(F32(b), 0.5f, VL), VL), VL), __RISCV_FRM_RUP, VL)))
CASE(V(vse64)((double *)out, V(vfwmul)(F32(a), F32(b), VL), VL))
CASE(PUT16(V(vfncvt_x)(V(vfmul)(F32(a), 1e-5f, VL), VL)))
CASE(PUTF(V(vfwcvt_f)(I16(a), VL)))
CASE(PUT32(V(vslideup)(I32(out), I32(a), INT(b) & 3, VL)))
CASE(V(vse32)((int *)out, V(vslidedown)(I32(a), 2, 4), 4))
CASE(PUT32(V(vslide1down)(I32(a), INT(b), VL)))
CASE(PUT32(V(vrgather)(I32(a), V(vand)(U32(b), 3, VL), VL)))
CASE(PUT32(V(vrgatherei16)(I32(a), V(vid_v_u16m1)(VL), VL)))
CASE(PUT32(V(vcompress_tu)(I32(out), I32(a), MASK(b), VL)))
CASE(V(vsse16)(MASK(b), (short *)out, 6, V(vlse16_v_i16m1)(a, 10, VL), VL))
CASE(V(vsoxei8)((int *)out, OFFSETS(a), V(vluxei8_v_i32m2)(a, OFFSETS(b), VL), VL))
CASE(size_t got; PUT32(V(vle32ff_v_i32m2)(a, &got, VL)); INT(out + 64) = got)
CASE(vint16m1x3_t t = V(vlseg3e16_v_i16m1x3)(a, VL); PUT16(V(vsub)(V(vget_i16m1)(t, 0), V(vget_i16m1)(t, 2), VL)))
CASE(V(vsseg2e8)((signed char *)out, V(vcreate_v_i8mf2x2)(I8(a), I8(b)), VL))
CASE(V(vssseg2e32)(MASK(b), (int *)out, 12, V(vlsseg2e32_v_i32m2x2)(a, 20, VL), VL))
CASE(size_t vl = V(vsetvl_e8m4)(INT(a) & 63); V(vse8)((signed char *)out, V(vneg)(V(vle8_v_i8m4)(b, vl), vl), vl))
