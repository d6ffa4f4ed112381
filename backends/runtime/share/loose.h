// Takes instructions out of a function, compares them, and puts them into another.
#ifndef CG_SHARE_LOOSE_H
#define CG_SHARE_LOOSE_H

#include "mir/edit.h"
#include "mir/shared.h"

// The result points to nothing of the function's.
LooseInstruction cg_loose_copy(CgArena *arena, const Code *code, const CodeInstruction *instruction);

// What a call or a return carries does not count.
bool cg_loose_is(const Code *code, const CodeInstruction *instruction, const LooseInstruction *loose);

CodeInstruction *cg_loose_insert(const CodeCursor *cursor, const LooseInstruction *loose);
void cg_loose_insert_all(const CodeCursor *cursor, LooseList list);

// In bytes, in its shortest form and with empty delay slots. Where the description gives no size, it is a guess.
uint32_t cg_loose_size(const Code *code, const CodeInstruction *instruction);

// The operand without what only debug information asks of it.
static inline CodeOperand loose_operand(CodeOperand operand) {
    operand.value = operand.kind == CODE_PHYSICAL ? 0 : operand.value;
    operand.id = operand.kind == CODE_NUMBER ? 0 : operand.id;
    operand.transform = operand.kind == CODE_SYMBOL ? operand.transform : 0;
    operand.flags &= CODE_WRITTEN;
    operand.part = 0;
    return operand;
}

#endif
