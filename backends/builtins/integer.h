// libgcc's integer routines at one width. The file that includes this defines the types Unsigned and Signed, and
// NAME(operation, operand_count), which spells a routine's name. A narrow one also names the unsigned type
// TWICE_AS_WIDE.
//
// A machine that lacks an operation lacks it inside these routines too, and may carry out a narrow one at a greater
// width. So multiplying, dividing and shifting use only addition, comparison, logic and shifts by constants.
#include <stdbool.h>
#include <stdint.h>

enum { BITS = sizeof(Unsigned) * 8 };

// An optimiser would do the work of a short branch on both ways, which is slower on any machine that needs this file.
#define KEEP_BRANCH __asm__ volatile("")

// It would also widen a byte again to the number that it came from.
static uint8_t just_byte(uint8_t byte) {
    __asm__ volatile("" : "+r"(byte));
    return byte;
}

static bool top_bit(Unsigned value) {
    return value >> (BITS - 1);
}

static Unsigned negate_if(bool negative, Unsigned value) {
    return negative ? (Unsigned)(0 - value) : value;
}

static Unsigned magnitude(Signed value) {
    return negate_if(value < 0, (Unsigned)value);
}

// The rounds are as many as the multiplier has bits, so it is made positive. Each tests a byte, not the whole of it.
Unsigned NAME(mul, 3)(Unsigned left, Unsigned right) {
    Unsigned product = 0;
    if (BITS > 8 && top_bit(right)) {
        KEEP_BRANCH;
        left = (Unsigned)(0 - left);
        right = (Unsigned)(0 - right);
    }
    for (; right; right = (Unsigned)(right >> 4 >> 4), left = (Unsigned)((Unsigned)(left << 4) << 4)) {
        Unsigned addend = left;
        for (uint8_t digit = just_byte((uint8_t)right); digit; digit >>= 1, addend = (Unsigned)(addend << 1)) {
            if (digit & 1) {
                KEEP_BRANCH;
                product += addend;
            }
        }
    }
    return product;
}

// Long division. It ends for a divisor of zero too, with a result that means nothing.
static Unsigned divide(Unsigned dividend, Unsigned divisor, bool want_remainder) {
    Unsigned place = 1;
    while (divisor < dividend && place && !top_bit(divisor)) {
        divisor = (Unsigned)(divisor << 1);
        place = (Unsigned)(place << 1);
    }
    Unsigned quotient = 0;
    for (; place; place >>= 1, divisor >>= 1) {
        if (dividend >= divisor) {
            dividend -= divisor;
            quotient |= place;
        }
    }
    return want_remainder ? dividend : quotient;
}

Unsigned NAME(udiv, 3)(Unsigned dividend, Unsigned divisor) {
    return divide(dividend, divisor, false);
}

Unsigned NAME(umod, 3)(Unsigned dividend, Unsigned divisor) {
    return divide(dividend, divisor, true);
}

Signed NAME(div, 3)(Signed dividend, Signed divisor) {
    return (Signed)negate_if((dividend < 0) != (divisor < 0), divide(magnitude(dividend), magnitude(divisor), false));
}

Signed NAME(mod, 3)(Signed dividend, Signed divisor) {
    return (Signed)negate_if(dividend < 0, divide(magnitude(dividend), magnitude(divisor), true));
}

#ifdef TWICE_AS_WIDE
// Both results at once: the quotient, and above it the remainder. The dividend leaves the top of its variable as the
// quotient enters the bottom.
TWICE_AS_WIDE NAME(udivmod, 4)(Unsigned dividend, Unsigned divisor) {
    Unsigned remainder = 0;
    for (uint8_t rounds = BITS; rounds; rounds--) {
        remainder = (Unsigned)(remainder << 1 | top_bit(dividend));
        dividend = (Unsigned)(dividend << 1);
        if (remainder >= divisor) {
            remainder -= divisor;
            dividend |= 1;
        }
    }
    return (TWICE_AS_WIDE)((TWICE_AS_WIDE)remainder << BITS | dividend);
}

TWICE_AS_WIDE NAME(divmod, 4)(Signed dividend, Signed divisor) {
    TWICE_AS_WIDE both = NAME(udivmod, 4)(magnitude(dividend), magnitude(divisor));
    Unsigned remainder = negate_if(dividend < 0, (Unsigned)(both >> BITS));
    return (TWICE_AS_WIDE)((TWICE_AS_WIDE)remainder << BITS |
                           negate_if((dividend < 0) != (divisor < 0), (Unsigned)both));
}
#endif

// Shifts go by whole bytes, which cost a narrow machine only moves, and then by bits. They are loops because an
// optimiser turns `if (count & 8) value <<= 8` back into a shift by a variable.
enum { STRIDE = BITS > 8 ? 8 : 4 };

Unsigned NAME(ashl, 3)(Unsigned value, int count) {
    for (; count >= STRIDE; count -= STRIDE)
        value = (Unsigned)(value << STRIDE);
    for (; count > 0; count--)
        value = (Unsigned)(value << 1);
    return value;
}

Unsigned NAME(lshr, 3)(Unsigned value, int count) {
    for (; count >= STRIDE; count -= STRIDE)
        value >>= STRIDE;
    for (; count > 0; count--)
        value >>= 1;
    return value;
}

Signed NAME(ashr, 3)(Signed value, int count) {
    Unsigned sign = negate_if(value < 0, value < 0);
    return (Signed)(NAME(lshr, 3)((Unsigned)value ^ sign, count) ^ sign);
}

// The counts, too, are written in shapes that an optimiser does not recognise as the operation that they stand in for.
int NAME(clz, 2)(Unsigned value) {
    int count = 0;
    for (; count < BITS && !(value >> (BITS - STRIDE)); count += STRIDE)
        value = (Unsigned)(value << STRIDE);
    for (; count < BITS && !top_bit(value); count++)
        value = (Unsigned)(value << 1);
    return count;
}

int NAME(popcount, 2)(Unsigned value) {
    int count = 0;
    for (; value; value >>= 1)
        count += (int)(value & 1);
    return count;
}

int NAME(ctz, 2)(Unsigned value) {
    return NAME(popcount, 2)((Unsigned)(~value & (value - 1)));
}
