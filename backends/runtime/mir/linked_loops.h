// A loop from a linked load to a conditional store may never end if anything else touches memory between the two. So
// from selection until the last passes, each such loop is one instruction of the function's own, whose operands are the
// registers that the loop reads and writes. No spill, and no moved or shared code, can then get into it.
#ifndef CG_MIR_LINKED_LOOPS_H
#define CG_MIR_LINKED_LOOPS_H

#include "mir/code.h"

// For CODE_SELECTED. What is the same in each round goes before the loop.
void cg_linked_loops_seal(Code *code);

// For CODE_ORDERED. The blocks that it makes have `is_linked`.
void cg_linked_loops_open(Code *code);

// Whether it was selected for an OP_ATOMIC.
static inline bool code_is_atomic(const Code *code, const CodeInstruction *instruction) {
    const Machine *machine = code->context->machine;
    return instruction->rule && expression_at(machine, machine->rules[instruction->rule - 1].pattern)->op == OP_ATOMIC;
}

#endif
