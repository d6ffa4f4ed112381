// Threads that make each kind of update at each width, on cells that are neighbours. An update that is lost, or that
// spills into the next cell, changes what is printed.
#include "../programs/report.h"

#include <pthread.h>

enum { THREADS = 3, ROUNDS = 6000 };
enum { SUM, FLIPS, OWNED, SWAPPED, NEGATED, HIGHEST, LOWEST, COUNTED, CELLS };

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define DEFINE_ROUND(Type)                                                                                             \
    static Type cells_##Type[CELLS];                                                                                   \
    NOINLINE static uint64_t round_##Type(uint32_t thread, uint32_t round) {                                           \
        Type *cells = cells_##Type, bit = (Type)(1 << thread),                                                         \
             step = (Type)((Type)(round * 0x9e3779b9) * 0x7fffffffL);                                                  \
        __atomic_fetch_add(&cells[SUM], step, __ATOMIC_RELAXED);                                                       \
        __atomic_fetch_sub(&cells[SUM], (Type)thread, __ATOMIC_ACQ_REL);                                               \
        __atomic_fetch_xor(&cells[FLIPS], step, __ATOMIC_RELEASE);                                                     \
        uint64_t errors = (__atomic_fetch_or(&cells[OWNED], bit, __ATOMIC_ACQUIRE) & bit) != 0;                        \
        errors += (__atomic_fetch_and(&cells[OWNED], (Type)~bit, __ATOMIC_RELEASE) & bit) == 0;                        \
        Type taken = __atomic_exchange_n(&cells[SWAPPED], step, __ATOMIC_SEQ_CST);                                     \
        __atomic_fetch_add(&cells[SUM], taken, __ATOMIC_SEQ_CST);                                                      \
        __atomic_fetch_nand(&cells[NEGATED], (Type) - 1, __ATOMIC_SEQ_CST);                                            \
        __atomic_fetch_max(&cells[HIGHEST], step, __ATOMIC_RELAXED);                                                   \
        __atomic_fetch_min(&cells[LOWEST], step, __ATOMIC_SEQ_CST);                                                    \
        Type seen = __atomic_load_n(&cells[COUNTED], __ATOMIC_RELAXED);                                                \
        while (!__atomic_compare_exchange_n(&cells[COUNTED], &seen, (Type)((uint32_t)seen + 1), round & 1,             \
                                            __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {                                     \
        }                                                                                                              \
        return errors;                                                                                                 \
    }                                                                                                                  \
    static void report_##Type(void) {                                                                                  \
        Type *cells = cells_##Type;                                                                                    \
        __atomic_fetch_add(&cells[SUM], cells[SWAPPED], __ATOMIC_RELAXED);                                             \
        __atomic_store_n(&cells[SWAPPED], (Type) - 3, __ATOMIC_SEQ_CST);                                               \
        for (int i = 0; i < CELLS; i++) {                                                                              \
            report_wide((uint64_t)cells[i]);                                                                           \
            report_wide((uint64_t)(cells[i] >> sizeof(Type) * 4));                                                     \
        }                                                                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)

#ifdef WIDEST
typedef __int128 Widest;
#else
typedef int64_t Widest;
#endif
#define FOR_EACH_TYPE(X) X(int8_t) X(uint8_t) X(int16_t) X(uint16_t) X(int32_t) X(uint32_t) X(uint64_t) X(Widest)
FOR_EACH_TYPE(DEFINE_ROUND)

static float single_sum;
static double double_sum;

static void *work(void *argument) {
    uint64_t *slot = argument, errors = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
#define RUN_ROUND(Type) errors += round_##Type((uint32_t)*slot, round);
        FOR_EACH_TYPE(RUN_ROUND)
        __atomic_fetch_add(&single_sum, 2.0F, __ATOMIC_RELAXED);
        __atomic_fetch_sub(&double_sum, 0.5, __ATOMIC_SEQ_CST);
    }
    *slot = errors;
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    uint64_t slots[THREADS] = {0, 1, 2};
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, work, &slots[i]))
            return 1;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        report_wide(slots[i]);
    }
#define REPORT(Type) report_##Type();
    FOR_EACH_TYPE(REPORT)
    report_double(single_sum);
    report_double(double_sum);
}
