// Copies, spills and reloads are not declared: they are the instructions whose effects, given the right constants for
// their other operands, come down to carrying bits unchanged. See Move in backends/runtime/machine/tables_moves.h.
#pragma once

#include "tdc/rules/variants.h"

typedef enum { FOUND_COPY, FOUND_LOAD, FOUND_STORE } FoundKind;
typedef enum { ROLE_OF_TO, ROLE_OF_FROM, ROLE_OF_OFFSET, ROLE_OF_NUMBER, ROLE_OF_REGISTER } FoundRole;

// One of the two is set.
typedef struct {
    const TargetClass *class;
    const TargetRegister *fixed;
} FoundEnd;

typedef struct {
    FoundRole role;
    int64_t number;
    const TargetRegister *reg; // one that is constant, or the index
} FoundOperand;

enum { MOVE_OPERAND_LIMIT = 6 };

typedef struct {
    const Variant *variant;
    FoundKind kind;
    uint32_t bits;
    FoundEnd to, from; // the base of the address is `from` for a load, and `to` for a store
    uint8_t offset_operand;
    bool is_absolute;            // there is no base, and the offset is a symbol
    const TargetRegister *index; // holds the offset
    const Variant *index_setter;
    FoundOperand operands[MOVE_OPERAND_LIMIT];
} FoundMove;

typedef ARRAY(FoundMove) FoundMoves;

// Leaves out a move if another does the same at least as well. The caller frees the array.
FoundMoves moves_find(const Terms *terms, const Variants *variants);

bool moves_end_has(FoundEnd end, const TargetRegister *reg);
