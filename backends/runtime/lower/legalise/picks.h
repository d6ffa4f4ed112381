// A vector as the bytes that it picks from registers. Shuffling, extending, truncating and reinterpreting a vector only
// change its picks, and a vector that is shorter than a register is the picks of that register's first bytes. No code
// is made until something needs the bytes side by side; byte_search.c then finds instructions that bring them there.
#ifndef CG_LOWER_LEGALISE_PICKS_H
#define CG_LOWER_LEGALISE_PICKS_H

#include "lower/legalise/operations.h"

typedef enum {
    PICK_ANY, // it does not matter
    PICK_ZERO,
    PICK_BYTE,
    PICK_SIGN, // eight copies of the byte's highest bit
} PickKind;

// It has no padding, so picks compare as memory. Bytes are counted in the order of their addresses.
typedef struct Pick {
    NodeId source; // fills a vector register
    uint8_t kind;  // PickKind
    uint8_t byte;
    uint16_t
        span; // in a lane of a mask: how many bytes from `byte` on are the same, all zeros or all ones. Otherwise 0.
} Pick;

// While an operand is matched, a constant is bytes from this source, each of which is numbered by its own value.
#define PICK_FROM_CONSTANT UINT32_MAX

static inline Pick pick_constant(uint8_t value) {
    return value ? (Pick){PICK_FROM_CONSTANT, PICK_BYTE, value, 0} : (Pick){.kind = PICK_ZERO};
}

static inline Pick pick_sign(Pick pick) {
    if (pick.source == PICK_FROM_CONSTANT)
        return pick_constant(pick.byte > INT8_MAX ? UINT8_MAX : 0);
    pick.kind = pick.kind == PICK_BYTE && !pick.span ? PICK_SIGN : pick.kind;
    return pick;
}

static inline bool pick_equal(Pick left, Pick right) {
    return left.source == right.source && left.kind == right.kind && left.byte == right.byte && left.span == right.span;
}

// The place in a lane of its byte of that significance, and the other way round.
static inline uint32_t pick_place(const Machine *machine, uint32_t lane_bytes, uint32_t significance) {
    return machine->big_endian ? lane_bytes - 1 - significance : significance;
}

// ---- picks.c ----

// The legal vector of the type's element that fills a vector register, or TYPE_NONE.
ValueType cg_picks_register_type(const Builder *builder, ValueType type);

// One for each byte of the vector, which needs a register type. The array may be changed.
Pick *cg_picks_of(Builder *builder, Handle vector);
Handle cg_picks_value(Builder *builder, ValueType type, const Pick *picks);

// A lane, from picks that no instructions may be able to gather.
Handle cg_picks_lane(Builder *builder, ValueType element, const Pick *picks);

// The scalar is the first bytes of the vector. Each declines if no rule moves a scalar of that size.
bool cg_picks_from_scalar(Builder *builder, Handle scalar, Pick *picks);
Handle cg_picks_to_scalar(Builder *builder, ValueType type, const Pick *picks);

// For OP_ZEXT, OP_SEXT, OP_ANYEXT and OP_TRUNC.
Handle cg_picks_resize(Builder *builder, Operator op, ValueType type, Handle vector);

// A register whose first `count` lanes are those of the vector from `first` on; and the vector whose lanes are the
// first `each` of some such registers, one after another.
Handle cg_picks_window(Builder *builder, Handle vector, uint32_t first, uint32_t count);
Handle cg_picks_join_windows(Builder *builder, ValueType type, const Handle *windows, uint32_t each);

// ---- byte_search.c ----

// A register with these picks, one for each of its bytes, as a vector of any type; or 0.
NodeId cg_bytes_gather(Builder *builder, const Pick *picks);

// A register type on which rules do the bitwise operator, or TYPE_NONE.
ValueType cg_bytes_type_for(const Builder *builder, Operator op);

// An operation on the first `lanes` lanes of registers, by a rule that rearranges its operands' bytes as it computes,
// as a widening product does. Declines if there is none, or gathering the operands first costs no more.
NodeId cg_bytes_operate(Builder *builder, const Operation *operation, uint32_t lanes);

// Whether a rule does the operator on lanes of that type which it first extends.
bool cg_bytes_have_widening(Builder *builder, Operator op, ValueType type);

#endif
