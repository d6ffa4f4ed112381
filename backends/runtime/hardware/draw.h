// Seeded values for registers, memory and immediates, with a liking for those at which circuits go wrong.
#ifndef CG_HARDWARE_DRAW_H
#define CG_HARDWARE_DRAW_H

#include "machine/context.h"

typedef struct {
    uint64_t state;
} Dice;

uint64_t cg_dice_roll(Dice *dice);

static inline uint32_t dice_below(Dice *dice, uint32_t limit) {
    return (uint32_t)(cg_dice_roll(dice) % limit);
}

typedef enum {
    DRAW_ANY,      // every bit is random
    DRAW_BOUNDARY, // the one of BOUNDARY_COUNT that `index` names
    DRAW_MIXED,    // an edge, a small number, or one that is next to a hint
} DrawStyle;

enum { BOUNDARY_COUNT = 5 };

typedef struct {
    Dice *dice;
    DrawStyle style;
    uint32_t index;
    const int64_t *hints; // constants of the effects, and immediates
    uint32_t hint_count;
    uint64_t previous; // what the operand before this one got
} Drawing;

// For a scalar of up to 64 bits.
uint64_t cg_draw_value(const Drawing *drawing, ValueType type);

typedef enum { IMMEDIATE_ANY, IMMEDIATE_GREATEST, IMMEDIATE_LEAST, IMMEDIATE_SMALL } ImmediateWish;

// Gives false if no number is found that the operand accepts.
bool cg_draw_immediate(const Machine *machine, Dice *dice, const OperandInfo *operand, ImmediateWish wish,
                       int64_t *value);

#endif
