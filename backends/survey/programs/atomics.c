// Atomic updates of each kind, on values that have neighbours.
// Only with indivisible instructions.
// May lack: __atomic
#include "suite.h"

#define ORDER __ATOMIC_SEQ_CST

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define DEFINE_UPDATES(Type)                                                                                           \
    APART static uint32_t update_##Type(uint8_t index) {                                                               \
        static _Alignas(8) Type cells[8] = {1, -2, 3};                                                                 \
        Type *cell = &cells[index], expected = 7;                                                                      \
        uint32_t sum = (uint32_t)__atomic_fetch_add(cell, S8(100), ORDER);                                             \
        sum = mix(sum, (uint32_t)__atomic_fetch_sub(cell, S8(103), __ATOMIC_RELAXED));                                 \
        sum = mix(sum, (uint32_t)__atomic_fetch_and(cell, S8(-20), __ATOMIC_ACQUIRE));                                 \
        sum = mix(sum, (uint32_t)__atomic_fetch_or(cell, S8(0x12), __ATOMIC_RELEASE));                                 \
        sum = mix(sum, (uint32_t)__atomic_fetch_xor(cell, S8(0x33), __ATOMIC_ACQ_REL));                                \
        sum = mix(sum, (uint32_t)__atomic_fetch_nand(cell, S8(0x5a), ORDER));                                          \
        sum = mix(sum, (uint32_t)__atomic_fetch_max(cell, S8(9), ORDER));                                              \
        sum = mix(sum, (uint32_t)__atomic_fetch_min(cell, S8(-9), ORDER));                                             \
        sum = mix(sum, (uint32_t)__atomic_exchange_n(cell, S8(-5), ORDER));                                            \
        sum = mix(sum, __atomic_compare_exchange_n(cell, &expected, 8, 0, ORDER, ORDER));                              \
        sum = mix(sum, __atomic_compare_exchange_n(cell, &expected, 9, 0, ORDER, ORDER));                              \
        return mix(mix(mix(sum, (uint32_t)cells[0]), (uint32_t)cells[1]), (uint32_t)cells[2]);                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_UPDATES(int8_t)
DEFINE_UPDATES(int16_t)
DEFINE_UPDATES(int32_t)

int main(void) {
    EXPECT(update_int8_t(U8(1)), 0x3b1f8be1);
    EXPECT(update_int8_t(U8(2)), 0x9e02e62f);
    EXPECT(update_int16_t(U8(0)), 0x7cb02e85);
    EXPECT(update_int16_t(U8(1)), 0x3b1fabe1);
    EXPECT(update_int32_t(U8(1)), 0x3b1f8be1);
    return 0;
}
