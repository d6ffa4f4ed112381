// Finds the instructions that push and pop, on the stack and on a separate one for return addresses.
#ifndef CG_FRAME_PUSHES_H
#define CG_FRAME_PUSHES_H

#include "machine/context.h"

// It moves a stack's pointer by the size of a register, and stores or loads that. It may also change flags.
typedef struct {
    Opcode opcode;
    bool is_push;
    PhysicalRegister pointer;
    uint32_t bits;
    MoveEnd registers;
    uint8_t value_operand; // or NO_OPERAND. Any others are the pointer, before and after.
} StackInstruction;

// Those that may do the work of several: the shortest variant of each whose only operand is a list, and each return
// that loads. The list ends with OPCODE_NONE.
const Opcode *cg_pushes_multiples(Context *context);

// Those that only add their one operand to the stack pointer, or subtract it. The list ends with OPCODE_NONE.
const Opcode *cg_pushes_steps(Context *context);

const StackInstruction *cg_pushes_describe(Context *context, Opcode opcode);

// One for the whole register itself, or NULL.
const StackInstruction *cg_pushes_find(Context *context, PhysicalRegister pointer, bool is_push,
                                       PhysicalRegister physical);

// A register that the instruction takes, and that `physical` can be copied through; or 0. One that has any of the
// `preferred` units, which may be NULL, comes first.
PhysicalRegister cg_pushes_carrier(Context *context, const StackInstruction *instruction, PhysicalRegister physical,
                                   const uint64_t *preferred);

// One for the register itself, or else one that has a carrier for it, or NULL.
const StackInstruction *cg_pushes_find_route(Context *context, PhysicalRegister pointer, bool is_push,
                                             PhysicalRegister physical);

#endif
