// One case for each way in which an intrinsic is matched with its instruction.
#include <immintrin.h>
#include "driver.h"

static void write_output(const void *bytes, long size) {
  long call = 1;
  __asm__ volatile("syscall" : "+a"(call) : "D"(1), "S"(bytes), "d"(size) : "rcx", "r11", "memory");
}

__attribute__((force_align_arg_pointer)) void _start(void) {
  run_cases();
  __asm__ volatile("syscall" ::"a"(60), "D"(0));
}

#define X(p) (*(__m128i *)(p))
#define Y(p) (*(__m256i *)(p))
#define F(p) _mm_cvtepi32_ps(X(p))
#define G(p) _mm256_cvtepi32_ps(Y(p))
#define D(p) _mm_cvtepi32_pd(X(p))
#define SMALL(p) (*(int *)(p) & 31)

CASE(X(out) = _mm_madd_epi16(X(a), X(b)); Y(out + 32) = _mm256_madd_epi16(Y(a), Y(b)))
CASE(X(out) = _mm_maddubs_epi16(X(a), X(b)); Y(out + 32) = _mm256_maddubs_epi16(Y(a), Y(b)))
CASE(X(out) = _mm_mulhi_epi16(X(a), X(b)); Y(out + 32) = _mm256_mulhi_epi16(Y(a), Y(b)))
CASE(X(out) = _mm_mulhi_epu16(X(a), X(b)); Y(out + 32) = _mm256_mulhi_epu16(Y(a), Y(b)))
CASE(X(out) = _mm_mulhrs_epi16(X(a), X(b)); Y(out + 32) = _mm256_mulhrs_epi16(Y(a), Y(b)))
CASE(X(out) = _mm_avg_epu8(X(a), X(b)); Y(out + 32) = _mm256_avg_epu8(Y(a), Y(b)))
CASE(X(out) = _mm_sad_epu8(X(a), X(b)); Y(out + 32) = _mm256_sad_epu8(Y(a), Y(b)))
CASE(X(out) = _mm_packs_epi32(X(a), X(b)); Y(out + 32) = _mm256_packs_epi32(Y(a), Y(b)))
CASE(X(out) = _mm_packus_epi16(X(a), X(b)); Y(out + 32) = _mm256_packus_epi16(Y(a), Y(b)))
CASE(X(out) = _mm_packus_epi32(X(a), X(b)); Y(out + 32) = _mm256_packus_epi32(Y(a), Y(b)))
CASE(X(out) = _mm_shuffle_epi8(X(a), X(b)); Y(out + 32) = _mm256_shuffle_epi8(Y(a), Y(b)))
CASE(X(out) = _mm_sign_epi16(X(a), X(b)); Y(out + 32) = _mm256_sign_epi16(Y(a), Y(b)))
CASE(X(out) = _mm_hadd_epi16(X(a), X(b)); Y(out + 32) = _mm256_hadd_epi16(Y(a), Y(b)))
CASE(X(out) = _mm_hadd_epi32(X(a), X(b)); Y(out + 32) = _mm256_hadd_epi32(Y(a), Y(b)))
CASE(X(out) = _mm_hadds_epi16(X(a), X(b)); Y(out + 32) = _mm256_hadds_epi16(Y(a), Y(b)))
CASE(X(out) = _mm_hsub_epi32(X(a), X(b)); Y(out + 32) = _mm256_hsub_epi32(Y(a), Y(b)))
CASE(X(out) = _mm_hsubs_epi16(X(a), X(b)); Y(out + 32) = _mm256_hsubs_epi16(Y(a), Y(b)))
CASE(X(out) = _mm_srav_epi32(X(a), X(b)); Y(out + 32) = _mm256_srav_epi32(Y(a), Y(b)))
CASE(X(out) = _mm_sllv_epi64(X(a), X(b)); Y(out + 32) = _mm256_sllv_epi64(Y(a), Y(b)))
CASE(X(out) = _mm_srai_epi16(X(a), SMALL(b)); Y(out + 32) = _mm256_slli_epi32(Y(a), SMALL(b)))
CASE(X(out) = _mm_srl_epi32(X(a), X(b)); Y(out + 32) = _mm256_srl_epi64(Y(a), X(b)))
CASE(Y(out) = _mm256_permutevar8x32_epi32(Y(a), Y(b)))
CASE(*(__m128 *)out = _mm_permutevar_ps(F(a), X(b)))
CASE(X(out) = _mm_blendv_epi8(X(out), X(a), X(b)))
CASE(*(__m128 *)out = _mm_max_ps(F(a), F(b)); *(__m256 *)(out + 32) = _mm256_min_ps(G(a), G(b)))
CASE(*(__m128 *)out = _mm_hadd_ps(F(a), F(b)); *(__m256 *)(out + 32) = _mm256_hsub_ps(G(a), G(b)))
CASE(*(__m128d *)out = _mm_hadd_pd(D(a), D(b)); *(__m256 *)(out + 32) = _mm256_addsub_ps(G(a), G(b)))
CASE(X(out) = _mm_cvtps_epi32(F(a) / 3); Y(out + 32) = _mm256_cvttps_epi32(G(a) / 3))
CASE(*(__m128 *)out = _mm_round_ps(F(a) / 7, _MM_FROUND_TO_NEG_INF))
CASE(*(int *)out = _mm_cvtss_si32(F(a) / 3); *(__m128 *)(out + 16) = _mm_min_ss(F(a), F(b)))
