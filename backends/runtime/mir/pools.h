// Instructions that load an immediate from a pool. Until the last pass the operand is the value itself. Then it is the
// label of a block that holds only an OPCODE_DATA with that value.
#ifndef CG_MIR_POOLS_H
#define CG_MIR_POOLS_H

#include "machine/sizes.h"
#include "mir/code.h"

// The operands of the OPCODE_DATA that the operand is the label of, or NULL.
static inline const CodeOperand *code_pool_entry(const Code *code, const CodeOperand *operand) {
    const CodeInstruction *first =
        operand->kind == CODE_LABEL ? code_at(code, code_block(code, operand->id)->first) : NULL;
    return first && first->opcode == OPCODE_DATA ? code_operands(code, first) : NULL;
}

#endif
