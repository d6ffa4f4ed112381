// What <emmintrin.h> and its successors ask for, and the arithmetic that x86-64's later extensions have instructions
// for.
#include "../programs/report.h"

#include <immintrin.h>
#include <math.h>

static __m128i random_vector(void) {
    uint64_t low = random64();
    return _mm_set_epi64x((long long)random64(), (long long)low);
}

static void report_vector(__m128i vector) {
    report_wide((uint64_t)vector[0]);
    report_wide((uint64_t)vector[1]);
}

NOINLINE static void on_integers(__m128i left, __m128i right, int count) {
    __m128i small = _mm_srai_epi16(left, 7), smaller = _mm_srai_epi32(right, 15);
    __m128i results[] = {
        _mm_packs_epi16(small, right),   _mm_packus_epi16(small, right),
        _mm_packs_epi32(smaller, left),  _mm_madd_epi16(left, right),
        _mm_sad_epu8(left, right),       _mm_mulhi_epi16(left, right),
        _mm_mulhi_epu16(left, right),    _mm_avg_epu8(left, right),
        _mm_avg_epu16(left, right),      _mm_slli_epi16(left, count),
        _mm_srli_epi32(left, count),     _mm_srai_epi16(left, count),
        _mm_slli_epi64(left, count),     _mm_sra_epi32(left, _mm_cvtsi32_si128(count)),
        _mm_mul_epu32(left, right),      _mm_move_epi64(left),
#ifdef __SSE4_2__
        _mm_shuffle_epi8(left, right),   _mm_packus_epi32(smaller, left),
        _mm_alignr_epi8(left, right, 5), _mm_blend_epi16(left, right, 0x5c),
        _mm_mul_epi32(left, right),      _mm_cmpgt_epi64(left, right),
        _mm_cvtepi8_epi64(left),         _mm_mulhrs_epi16(left, right),
        _mm_maddubs_epi16(left, right),
#endif
    };
    for (int i = 0; i < COUNT(results); i++)
        report_vector(results[i]);
    report((uint32_t)_mm_movemask_epi8(left));
    report((uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(left, right)));
    report((uint32_t)_mm_movemask_ps(_mm_castsi128_ps(left)));
    report((uint32_t)_mm_movemask_pd(_mm_castsi128_pd(left)));
}

NOINLINE static void on_floats(__m128 left, __m128 right) {
    report_vector(_mm_cvtps_epi32(_mm_min_ps(left, right)));
    report_vector(_mm_cvttps_epi32(_mm_max_ps(left, right)));
    report_vector(_mm_cvttpd_epi32(_mm_max_pd(_mm_cvtps_pd(left), _mm_cvtps_pd(right))));
    report_vector(_mm_castps_si128(_mm_cvtpd_ps(_mm_min_pd(_mm_cvtps_pd(left), _mm_cvtps_pd(right)))));
    report_double(floorf(left[0]) + ceil((double)left[1]) * 3 + truncf(left[2]) * 5 + rint((double)left[3]) * 7);
    _mm_sfence();
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define DEFINE_BITS(Type)                                                                                              \
    NOINLINE static void on_##Type(Type value, Type other, unsigned count) {                                           \
        unsigned width = sizeof value * 8;                                                                             \
        Type results[] = {(Type)__builtin_popcountg(value),                                                            \
                          (Type)__builtin_clzg(value, (int)width),                                                     \
                          (Type)__builtin_ctzg(value, (int)width),                                                     \
                          ~value & other,                                                                              \
                          value & (value - 1),                                                                         \
                          other & -other,                                                                              \
                          value ^ (value - 1),                                                                         \
                          value << count,                                                                              \
                          other >> count,                                                                              \
                          value >> 3 | value << (width - 3),                                                           \
                          other & (((Type)1 << count) - 1)};                                                           \
        for (int i = 0; i < COUNT(results); i++)                                                                       \
            report_wide(results[i]);                                                                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_BITS(uint32_t)
DEFINE_BITS(uint64_t)

int main(void) {
    for (int round = 0; round < 70; round++) {
        __m128i left = random_vector(), right = random_vector();
        on_integers(left, right, round);
        on_floats(_mm_cvtepi32_ps(_mm_srai_epi32(left, 20)) * 0.25F, _mm_cvtepi32_ps(_mm_srai_epi32(right, 20)) * 0.5F);
        uint64_t sparse = round < 64 ? random64() >> round << round / 2 : 0;
        on_uint32_t((uint32_t)sparse, (uint32_t)left[0], (unsigned)round % 32);
        on_uint64_t(sparse, (uint64_t)left[0], (unsigned)round % 64);
    }
}
