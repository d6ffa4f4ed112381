// Where an instruction can be put into selected code: not between a flag and what reads it, nor between the copy to a
// fixed register and what needs that.
#ifndef CG_SELECT_GAPS_H
#define CG_SELECT_GAPS_H

#include "select/selector.h"

typedef struct {
    Code *code;
    uint32_t count;     // of the instructions that were there
    bool *passes_flags; // for each of those: a flag is wanted after it
} CodeGaps;

// Not if there are too many flags, or a call may throw: that has to stay just before its branches.
bool cg_gaps_can_find(const Selector *selector);
CodeGaps cg_gaps_find(const Selector *selector);

// The last such place before an instruction, and before the block's branches.
CodeCursor cg_gaps_before(const CodeGaps *gaps, BlockId block, InstructionId before);

// Whether the instruction only gives one whole virtual register, and changes no flag that is wanted. It may have the
// `properties`.
bool cg_gaps_can_move(const CodeGaps *gaps, const CodeInstruction *instruction, uint32_t properties);

// ---- stack_arguments.c ----
void cg_stack_arguments_delay(Selector *selector);

#endif
