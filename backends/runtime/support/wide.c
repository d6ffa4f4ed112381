#include "support/wide.h"

Wide cg_wide_shift_left(Wide a, uint32_t amount) {
    if (amount >= 64)
        return (Wide){0, amount < WIDE_BITS ? a.low << (amount - 64) : 0};
    return amount ? (Wide){a.low << amount, a.high << amount | a.low >> (64 - amount)} : a;
}

Wide cg_wide_shift_right(Wide a, uint32_t amount) {
    if (amount >= 64)
        return (Wide){amount < WIDE_BITS ? a.high >> (amount - 64) : 0, 0};
    return amount ? (Wide){a.low >> amount | a.high << (64 - amount), a.high >> amount} : a;
}

static Wide full_product(uint64_t a, uint64_t b) {
    uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
    uint64_t middle = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
    uint64_t other = (a & UINT32_MAX) * (b >> 32) + (middle & UINT32_MAX);
    return (Wide){a * b, (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32)};
}

Wide cg_wide_multiply(Wide a, Wide b) {
    Wide product = full_product(a.low, b.low);
    product.high += a.low * b.high + a.high * b.low;
    return product;
}

Wide cg_wide_high_product(Wide a, Wide b) {
    Wide middle = wide_add(full_product(a.high, b.low), wide_of(full_product(a.low, b.low).high));
    Wide other = wide_add(full_product(a.low, b.high), wide_of(middle.low));
    return wide_add(full_product(a.high, b.high), wide_add(wide_of(middle.high), wide_of(other.high)));
}

Wide cg_wide_divide(Wide *dividend, Wide divisor) {
    if (!dividend->high && !divisor.high) {
        Wide quotient = wide_of(dividend->low / divisor.low);
        dividend->low %= divisor.low;
        return quotient;
    }
    Wide quotient = {0};
    for (int shift = (int)wide_length(*dividend) - (int)wide_length(divisor); shift >= 0; shift--) {
        Wide part = cg_wide_shift_left(divisor, (uint32_t)shift);
        quotient = cg_wide_shift_left(quotient, 1);
        if (!wide_below(*dividend, part)) {
            *dividend = wide_subtract(*dividend, part);
            quotient.low |= 1;
        }
    }
    return quotient;
}
