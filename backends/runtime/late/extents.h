// What the last pass knows of each instruction's length while it settles them all. See branches.c.
#ifndef CG_LATE_EXTENTS_H
#define CG_LATE_EXTENTS_H

#include "machine/evaluate.h"
#include "machine/sizes.h"
#include "mir/edit.h"

typedef struct {
    uint32_t pool_bytes; // of the pool that is to follow it, with any jump round that
    uint8_t form;        // 1 + the index of the short form that is to take its place, or 0
    int16_t saving;      // the bytes by which that is shorter
    bool is_far;         // it does not reach, and is still to be rewritten
    bool is_tight;       // a branch that goes round a jump, and so has no longer way left
} InstructionExtent;

// Without the pool.
static inline uint32_t extent_size(const Code *code, const InstructionExtent *extents,
                                   const CodeInstruction *instruction) {
    return (uint32_t)((int32_t)code_size(code, instruction) - extents[code_id(code, instruction)].saving);
}

static inline bool label_reaches(const Machine *machine, const InstructionInfo *branch, int64_t distance) {
    const OperandInfo *label = branch->operands;
    while (label->kind != OPERAND_LABEL)
        label++;
    return evaluate_accepts(machine, label->accepts, distance);
}

static inline void code_place_next(Code *code, BlockId id) {
    ARRAY_PUSH(&code->context->function_arena, code->order, id);
}

// ---- short_forms.c ----

// The shortest form that suits the operands, or else the opcode itself. Labels are taken to be near.
Opcode cg_short_forms_choose(const Code *code, Opcode opcode, const CodeOperand *operands);
// Whether the form would suit, if the allocator had chosen other registers.
bool cg_short_forms_may_suit(const Code *code, const CodeInstruction *instruction, const ShortForm *form);
// Moves the extent on to the next short form that suits the operands, or else to none. Labels are not looked at.
void cg_short_forms_advance(const Code *code, const CodeInstruction *instruction, InstructionExtent *extent);
void cg_short_forms_apply(Code *code, const InstructionExtent *extents);

static inline Opcode extent_opcode(const Machine *machine, const CodeInstruction *instruction,
                                   InstructionExtent extent) {
    return extent.form ? machine->sizes->short_forms[instruction->opcode][extent.form - 1].opcode : instruction->opcode;
}

// ---- pools.c ----

typedef struct PoolPlan PoolPlan;

// Finds a place for each pooled value, and sets every `pool_bytes`. The code stays as it is. NULL if there is no pool.
PoolPlan *cg_pools_plan(Code *code, InstructionExtent *extents);
void cg_pools_insert(PoolPlan *plan);

// ---- far_jumps.c ----

// Whether the frame leaves a register free for jumps. If not, it now asks for one, and the function must be made again.
bool cg_far_jumps_have_register(Code *code, uint32_t line);

// Rewrites the jump that ends the block, which is the last in Code.order so far. It may add another.
void cg_far_jumps_rewrite(Code *code, BlockId block);

#endif
