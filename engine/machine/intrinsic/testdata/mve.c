// One case for each way in which an intrinsic is matched with its instruction.
#include <arm_acle.h>
#include <arm_mve.h>
#include "driver.h"

static int semihost(int number, const void *arguments) {
  register int r0 __asm__("r0") = number;
  register const void *r1 __asm__("r1") = arguments;
  __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
  return r0;
}

static int output;

static void write_output(const void *bytes, long size) {
  volatile long arguments[] = {output, (long)bytes, size};
  semihost(5, (void *)arguments);
}

__attribute__((noinline)) static void run_all(void) {
  static const long arguments[] = {(long)":tt", 4, 3};
  output = semihost(1, arguments);
  run_cases();
  semihost(0x18, (void *)0x20026);
}

void _start(void) {
  *(volatile int *)0xE000ED88 = 0xF << 20; // switch the vector unit on
  __asm__ volatile("dsb; isb");
  run_all();
}

__attribute__((section(".vectors"))) void *const vectors[] = {(void *)0x20080000, _start};

#define S8(p) (*(int8x16_t *)(p))
#define U8(p) (*(uint8x16_t *)(p))
#define S16(p) (*(int16x8_t *)(p))
#define U16(p) (*(uint16x8_t *)(p))
#define S32(p) (*(int32x4_t *)(p))
#define U32(p) (*(uint32x4_t *)(p))
#define F32(p) vcvtq_f32_s32(S32(p))
#define FLOATS(p) (*(float32x4_t *)(p))
#define INT(p) (*(int *)(p))
#define LONG(p) (*(long long *)(p))
#define P vctp32q(INT(b + 16) & 3 | 1)

CASE(S16(out) = vaddq_m(S16(out), S16(a), S16(b), P))
CASE(U8(out) = vsubq_m(U8(out), U8(a), U8(b), P))
CASE(S32(out) = vmulq_m(S32(out), S32(a), S32(b), P))
CASE(S32(out) = vandq_m(S32(out), S32(a), S32(b), P))
CASE(S32(out) = vbicq_m(S32(out), S32(a), S32(b), P))
CASE(S32(out) = veorq_m(S32(out), S32(a), S32(b), P))
CASE(S32(out) = vornq_m(S32(out), S32(a), S32(b), P))
CASE(S32(out) = vorrq_m(S32(out), S32(a), S32(b), P))
CASE(U16(out) = vminq_m(U16(out), U16(a), U16(b), P))
CASE(S8(out) = vmaxq_m(S8(out), S8(a), S8(b), P))
CASE(S16(out) = vqaddq_m(S16(out), S16(a), S16(b), P))
CASE(U8(out) = vqsubq_m(U8(out), U8(a), U8(b), P))
CASE(U8(out) = vabdq_m(vabdq(U8(out), U8(a)), U8(a), U8(b), P))
CASE(S16(out) = vhaddq_m(vhaddq(S16(out), S16(a)), S16(a), S16(b), P))
CASE(U32(out) = vrhaddq_m(vrhaddq(U32(out), U32(a)), U32(a), U32(b), P))
CASE(S8(out) = vhsubq_m(vhsubq(S8(out), S8(a)), S8(a), S8(b), P))
CASE(S32(out) = vmulhq_m(vmulhq(S32(out), S32(a)), S32(a), S32(b), P))
CASE(U16(out) = vrmulhq_m(vrmulhq(U16(out), U16(a)), U16(a), U16(b), P))
CASE(S16(out) = vqdmulhq_m(vqdmulhq(S16(out), S16(a)), S16(a), S16(b), P))
CASE(S32(out) = vqrdmulhq_m(vqrdmulhq(S32(out), S32(a)), S32(a), S32(b), P))
CASE(S16(out) = vmvnq_m(S16(out), S16(a), P))
CASE(S16(out) = vabsq_m(S16(out), S16(a), P))
CASE(S16(out) = vnegq_m(S16(out), S16(a), P))
CASE(S16(out) = vqabsq_m(S16(out), S16(a), P))
CASE(S16(out) = vqnegq_m(S16(out), S16(a), P))
CASE(S16(out) = vclsq_m(S16(out), S16(a), P))
CASE(S16(out) = vclzq_m(S16(out), S16(a), P))
CASE(S16(out) = vmlaq_m(S16(out), S16(a), (short)INT(b), P))
CASE(S16(out) = vmlasq_m(S16(out), S16(a), (short)INT(b), P))
CASE(S16(out) = vqdmlahq_m(S16(out), S16(a), (short)INT(b), P))
CASE(S16(out) = vqrdmlahq_m(S16(out), S16(a), (short)INT(b), P))
CASE(S16(out) = vqdmlashq_m(S16(out), S16(a), (short)INT(b), P))
CASE(S16(out) = vqrdmlashq_m(S16(out), S16(a), (short)INT(b), P))
CASE(FLOATS(out) = vmulq_m(vminnmq_m(F32(out), F32(a), F32(b), P), F32(a), F32(b), vctp32q(1)))
CASE(FLOATS(out) = vfmaq_m(vnegq_m(F32(out), F32(a), P), F32(a), F32(b), P))
CASE(S16(out) = vbrsrq(S16(a), INT(b) & 15))
CASE(S16(out) = vshlq_m_n(vshrq_m(S16(out), S16(a), 3, P), S16(b), 2, vctp16q(1)))
CASE(U16(out) = vqshlq_n(vrshrq(U16(a), 3), 5))
CASE(S32(out) = vqrshlq(S32(a), S32(b) & 7); U8(out + 16) = vshlq_r(U8(a), (INT(b) & 7) - 4))
CASE(S16(out) = vsriq(vsliq(S16(a), S16(b), 5), S16(out), 9))
CASE(S32(out) = vmulltq_int(S16(a), S16(b)); U16(out + 16) = vmullbq_int_m(U16(out), U8(a), U8(b), P))
CASE(S16(out) = vqmovntq(S16(out), S32(a)); U8(out + 16) = vqmovunbq(U8(b), S16(a)); U8(out + 32) = vqmovnbq(U8(b), U16(a)))
CASE(S16(out) = vmovntq_m(S16(out), S32(a), P))
CASE(S16(out) = vrshrnbq(S16(out), S32(a), 3); U8(out + 16) = vshrntq(U8(b), U16(a), 2))
CASE(S16(out) = vqrshrntq(S16(out), S32(a), 7); U8(out + 16) = vqshrunbq(U8(b), S16(a), 2); U8(out + 32) = vqshrnbq(U8(b), U16(a), 2))
CASE(U16(out) = vidupq_n_u16(INT(a), 4); U32(out + 16) = vddupq_n_u32(INT(b), 2))
CASE(INT(out) = vaddvq(S8(a)) + vaddvq_p(U16(b), P); LONG(out + 8) = vaddlvq_p(S32(a), P))
CASE(INT(out) = vminvq((short)INT(b), S16(a)); INT(out + 4) = vmaxvq_p((unsigned)INT(b), U32(a), P))
CASE(*(float *)out = vmaxnmvq(1.0f, F32(a)) + vminnmvq_p(9.0f, F32(b), P))
CASE(INT(out) = vabavq((unsigned)INT(out), S8(a), S8(b)))
CASE(INT(out) = vmladavaq(INT(out), S16(a), S16(b)) + vmlsdavxq_p(S32(a), S32(b), P) + vmladavq(U8(a), U8(b)))
CASE(LONG(out) = vmlaldavaq_p(LONG(out), S16(a), S16(b), P); LONG(out + 8) = vrmlaldavhq(S32(a), S32(b)))
CASE(S32(out) = vldrwq_gather_shifted_offset((int32_t *)a, U32(b) & 31); S16(out + 16) = vldrbq_gather_offset_z((int8_t *)a, U16(b) & 63, P))
CASE(vstrhq_scatter_offset_p((int16_t *)out, U32(b) & 62, S32(a), P); vstrbq_scatter_offset((int8_t *)out + 64, U8(b) & 63, S8(a)))
CASE(uint32x4_t at = (U32(b) & 60) + (unsigned)a; S32(out) = vldrwq_gather_base_wb_s32(&at, 8); S32(out + 16) = vldrwq_gather_base_s32(at, -4))
CASE(uint32x4_t at = (U32(b) & 60) + (unsigned)out; vstrwq_scatter_base_wb(&at, 8, S32(a)); vstrwq_scatter_base_p(at, 64, S32(b), P))
CASE(int16x8x2_t pair = vld2q((int16_t *)a); S16(out) = pair.val[0] - pair.val[1])
CASE(uint8x16x4_t four = vld4q((uint8_t *)a); four.val[2] = U8(b); vst4q((uint8_t *)out, four))
CASE(INT(out) = vcmpgtq(S16(a), S16(b)) + vctp8q(INT(b) & 31))
CASE(INT(out) = __qadd(INT(a), INT(b)); INT(out + 4) = __qsub(INT(a), INT(b)))
CASE(INT(out) = __smlad(INT(a), INT(b), INT(out)) + __smusdx(INT(a), INT(b)) + __smlatb(INT(a), INT(b), 1))
