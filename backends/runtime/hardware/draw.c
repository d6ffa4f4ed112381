#include "hardware/draw.h"

#include "machine/evaluate.h"

// SplitMix64.
uint64_t cg_dice_roll(Dice *dice) {
    uint64_t value = dice->state += UINT64_C(0x9e3779b97f4a7c15);
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

// -1, 0 or 1, and 0 half of the time.
static uint64_t nudge(Dice *dice) {
    return dice_below(dice, 2) ? 0 : 2 * (uint64_t)dice_below(dice, 2) - 1;
}

static uint64_t either_sign(Dice *dice, uint64_t value) {
    return dice_below(dice, 3) ? value : 0 - value;
}

// ---- Integers ----

static uint64_t boundary_integer(uint32_t index, uint32_t bits) {
    const uint64_t values[BOUNDARY_COUNT] = {0, 1, UINT64_MAX, bits_mask(bits - 1), bits_mask(bits - 1) + 1};
    return values[index % BOUNDARY_COUNT];
}

// Where a nibble, a byte or a narrower word ends.
static uint64_t inner_edge(Dice *dice, uint32_t bits) {
    uint32_t place = (4U << dice_below(dice, 4)) - dice_below(dice, 2);
    return (uint64_t)1 << (place < bits ? place : dice_below(dice, bits));
}

static uint64_t mixed_integer(const Drawing *drawing, uint32_t bits) {
    Dice *dice = drawing->dice;
    switch (dice_below(dice, 8)) {
    case 0: return boundary_integer(dice_below(dice, BOUNDARY_COUNT), bits) + nudge(dice);
    case 1: return either_sign(dice, inner_edge(dice, bits)) + nudge(dice);
    case 2: return either_sign(dice, drawing->previous) + nudge(dice);
    case 3:
        if (drawing->hint_count)
            return either_sign(dice, (uint64_t)drawing->hints[dice_below(dice, drawing->hint_count)]) + nudge(dice);
        return (uint64_t)1 << dice_below(dice, bits);
    case 4: return bits - 1 + nudge(dice);
    case 5: return dice_below(dice, bits);
    case 6: return either_sign(dice, cg_dice_roll(dice) & bits_mask(1 + dice_below(dice, bits)));
    default: return cg_dice_roll(dice);
    }
}

// ---- Floats ----

static uint64_t draw_float(const Drawing *drawing, uint32_t bits) {
    Dice *dice = drawing->dice;
    uint32_t fraction_bits = bits == 16 ? 10 : bits == 32 ? 23 : 52;
    uint64_t sign = (uint64_t)1 << (bits - 1), step = (uint64_t)1 << fraction_bits;
    uint64_t infinity = sign - step, one = infinity / 2 & ~(step - 1), quiet = infinity | step / 2;
    const uint64_t edges[] = {0, one, sign | one, infinity, quiet, sign, 1, step, infinity - 1, one - step};
    if (drawing->style == DRAW_BOUNDARY)
        return edges[drawing->index % BOUNDARY_COUNT];
    uint32_t kind = drawing->style == DRAW_ANY ? 3 : dice_below(dice, 4);
    uint64_t signed_so = dice_below(dice, 2) ? sign : 0, fraction = cg_dice_roll(dice) & (step - 1);
    if (kind == 0)
        return edges[dice_below(dice, COUNT_OF(edges))] ^ signed_so;
    if (kind == 1)
        return drawing->previous ^ signed_so;
    // Halves and quarters show how it rounds, and large ones where integers end.
    if (kind == 2)
        return signed_so | (one + step * dice_below(dice, bits == 16 || dice_below(dice, 2) ? 3 : 65)) |
               (fraction & ~(step / 4 - 1));
    return signed_so | (one + step * dice_below(dice, 14) - 3 * step) | fraction;
}

uint64_t cg_draw_value(const Drawing *drawing, ValueType type) {
    uint32_t bits = type_bits(type);
    bool is_float = type == TYPE_FLOAT(16) || type == TYPE_FLOAT(32) || type == TYPE_FLOAT(64);
    uint64_t value = is_float                          ? draw_float(drawing, bits)
                     : drawing->style == DRAW_ANY      ? cg_dice_roll(drawing->dice)
                     : drawing->style == DRAW_BOUNDARY ? boundary_integer(drawing->index, bits)
                                                       : mixed_integer(drawing, bits);
    return value & bits_mask(bits);
}

// ---- Immediates. A formula says which fit, so numbers of many shapes are offered to it. ----

enum { MOST_SCALE = 5, ODD_ATTEMPTS = 400, SMALL_RANGE = 512 };

typedef struct {
    const Machine *machine;
    Dice *dice;
    const OperandInfo *operand;
    uint32_t bits;
    int64_t value; // that was offered last
} ImmediateSearch;

static int64_t answer_width(void *asker, const Expression *leaf) {
    return leaf->op == OP_WIDTH ? ((const ImmediateSearch *)asker)->bits : 0;
}

static bool offer(ImmediateSearch *search, uint64_t value) {
    search->value = bits_sign_extend(value, search->bits);
    return !search->operand->accepts ||
           cg_evaluate_formula(search->machine, search->operand->accepts, search->value, answer_width, search);
}

// The longest numbers come first, so that every bit of the field is used.
static bool find_long(ImmediateSearch *search) {
    for (uint32_t length = search->bits; length; length--) {
        uint64_t value = cg_dice_roll(search->dice) & bits_mask(length);
        value = dice_below(search->dice, 2) ? value : ~value;
        for (uint32_t scale = 0; scale < MOST_SCALE && scale < length; scale++)
            if (offer(search, value & ~bits_mask(scale)) && (search->value || length == 1))
                return true;
    }
    return false;
}

// A run of ones or a few bits at any place, which may be repeated or inverted.
static bool find_odd(ImmediateSearch *search) {
    Dice *dice = search->dice;
    for (uint32_t attempt = 0; attempt < ODD_ATTEMPTS; attempt++) {
        uint32_t period = search->bits >> (dice_below(dice, 4) ? 0 : dice_below(dice, 3));
        period += !period;
        uint32_t kind = dice_below(dice, 3);
        uint64_t value = kind == 0   ? 1
                         : kind == 1 ? bits_mask(1 + dice_below(dice, period))
                                     : cg_dice_roll(dice) & bits_mask(8U << dice_below(dice, 2));
        value = value << dice_below(dice, period) & bits_mask(period);
        for (; period < search->bits; period *= 2)
            value |= value << period;
        if (offer(search, dice_below(dice, 4) ? value : ~value))
            return true;
    }
    return false;
}

// 0, -1, 1, -2 and so on.
static bool find_small(ImmediateSearch *search) {
    for (uint32_t i = 0, first = dice_below(search->dice, 3); i < SMALL_RANGE; i++) {
        uint64_t place = (first + i) % SMALL_RANGE;
        if (offer(search, place % 2 ? ~(place / 2) : place / 2))
            return true;
    }
    return false;
}

// Ranges end at a power of two, or one step before it. `search` has a number that fits.
static void find_extreme(ImmediateSearch *search, bool is_greatest) {
    int64_t best = search->value;
    for (uint32_t place = 0; place < search->bits; place++) {
        for (uint32_t scale = 0; scale <= MOST_SCALE; scale++) {
            uint64_t size = ((uint64_t)1 << place) - (scale ? (uint64_t)1 << (scale - 1) : 0);
            if (offer(search, is_greatest ? size : 0 - size) && (search->value > best) == is_greatest)
                best = search->value;
        }
    }
    search->value = best;
}

bool cg_draw_immediate(const Machine *machine, Dice *dice, const OperandInfo *operand, ImmediateWish wish,
                       int64_t *value) {
    uint32_t bits = type_element_bits(operand->type);
    ImmediateSearch search = {machine, dice, operand, !bits ? machine->pointer_bits : bits < 64 ? bits : 64, 0};
    bool is_found = (wish == IMMEDIATE_SMALL && find_small(&search)) ||
                    (wish == IMMEDIATE_ANY && operand->accepts && !dice_below(dice, 3) && find_odd(&search)) ||
                    find_long(&search) || find_odd(&search) || find_small(&search);
    if (is_found && (wish == IMMEDIATE_GREATEST || wish == IMMEDIATE_LEAST))
        find_extreme(&search, wish == IMMEDIATE_GREATEST);
    *value = search.value;
    return is_found;
}
