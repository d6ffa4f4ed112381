// What the machine's vector rules do to bytes, read from their patterns. A description states an interleave, a pack or
// a widening product by its effect alone, and lowering then uses it wherever that effect helps.
#ifndef CG_LOWER_LEGALISE_BYTE_MOVES_H
#define CG_LOWER_LEGALISE_BYTE_MOVES_H

#include "lower/legalise/picks.h"

enum { MOVE_INPUTS = 2, MOVE_IMMEDIATES = 2 };

// Where a byte comes from. PICK_ANY means that it is something else, and of no use.
typedef struct {
    uint8_t kind; // PickKind
    uint8_t input, byte;
    // After a narrowing that saturates, it is that byte only if the lane fits: the input's bytes in `filled` must be
    // `filling`, which is PICK_ZERO, or PICK_SIGN of the byte `top`.
    uint8_t filling, top;
    uint32_t filled;
} MovedByte;

// A rule, with a value for each of its immediates. Its result's first `lanes` lanes are `op` on the operands, or with
// OP_NONE the first operand itself.
typedef struct {
    uint16_t rule, cost;
    uint8_t op; // Operator
    uint8_t lanes, operand_count;
    ValueType operand_element;
    int16_t immediates[MOVE_IMMEDIATES];
    const MovedByte *operands[MOVE_INPUTS];
} ByteMove;

typedef struct ByteMoves {
    ARRAY(ByteMove) plain, computing;
    const Rule *lookup;        // from cg_vector_rules_find_lookup
    struct GatherPlan **plans; // for byte_search.c
} ByteMoves;

ByteMoves *cg_byte_moves_prepare(Builder *builder);

// The node that applies the move to its inputs. One that does not matter may be 0.
NodeId cg_byte_move_apply(Builder *builder, const ByteMove *move, const NodeId inputs[MOVE_INPUTS]);

#endif
