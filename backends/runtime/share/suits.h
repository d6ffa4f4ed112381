// Whether an instruction suits a passage, by its effects.
#ifndef CG_SHARE_SUITS_H
#define CG_SHARE_SUITS_H

#include "mir/shared.h"

// The first effect with that operator, or NULL.
const Expression *cg_suits_find_effect(const Machine *machine, const InstructionInfo *info, Operator op);

// Whether the instruction has the effect `op` on its last operand, and that can be the symbol, if it is near enough.
bool cg_suits_target(const Machine *machine, const InstructionInfo *info, Operator op, const Symbol *symbol);

// Whether the passage's entry reaches so many bytes in both directions.
bool cg_suits_distance(const Machine *machine, const Passage *passage, uint64_t distance);

// Whether the passage's final jump can stand for the call.
bool cg_suits_final_jump(const Code *code, const Passage *passage, const CodeInstruction *call);

// Changes the operands of an instruction so that it does in the routine what it did in the function: offsets from the
// stack pointer grow, and a prologue saves the shelter for the link. Gives false if that cannot be done.
bool cg_suits_adapt(Context *context, const Passage *passage, Opcode opcode, CodeOperand *operands);

#endif
