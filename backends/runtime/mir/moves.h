// Writes the instruction of a move, between physical registers or to or from the stack.
#ifndef CG_MIR_MOVES_H
#define CG_MIR_MOVES_H

#include "machine/moves.h"
#include "mir/edit.h"

// For a load `from` is the base of the address, and for a store `to` is.
CodeInstruction *cg_move_insert(const CodeCursor *cursor, const Move *move, PhysicalRegister to, PhysicalRegister from,
                                int64_t offset);

// Copies a whole register, which may change flags and one of the `scratch` registers (a list that ends with 0, or
// NULL). Inserts nothing and gives false if the machine has no way to do it with those.
bool cg_move_insert_copy(const CodeCursor *cursor, PhysicalRegister to, PhysicalRegister from,
                         const PhysicalRegister *scratch);

#endif
