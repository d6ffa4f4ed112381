// Register allocation, and the moves that the passes after it need too.
#ifndef CG_REGALLOC_REGALLOC_H
#define CG_REGALLOC_REGALLOC_H

#include "mir/code.h"

// Takes the selector's code, and leaves only physical registers, described instructions, OPCODE_SPILL and
// OPCODE_RELOAD. The last two get a third operand: the index in RegisterTables.moves of a move that does the job. Their
// slots are appended to Code.slots. Blocks may be added; Code.order stays a reverse postorder.
//
// Both sets have a bit for each register unit, and may be NULL. `reserved_units` are not available in this function,
// beyond the registers that never are. `saved_units` are those that the function must save if it changes them.
void cg_regalloc_function(Context *context, Code *code, const uint64_t *reserved_units, const uint64_t *saved_units);

static inline bool move_end_has(const RegisterTables *tables, MoveEnd end, PhysicalRegister physical) {
    if (end.fixed)
        return end.fixed == physical;
    return tables->classes[end.register_class].members[physical / 64] >> physical % 64 & 1;
}

// Appends the instruction of a move. For a load `from` is the base of the address, and for a store `to` is.
void cg_move_append(Context *context, Code *code, const Move *move, PhysicalRegister to, PhysicalRegister from,
                    int64_t offset, uint32_t line);

// Appends a copy of a whole register, which may change flags and one of the `scratch` registers (a list that ends with
// 0, or NULL). Appends nothing and gives false if the machine has no way to do it with those.
bool cg_move_append_copy(Context *context, Code *code, PhysicalRegister to, PhysicalRegister from,
                         const PhysicalRegister *scratch, uint32_t line);

// Whether every reload changes the flag. Nothing that may need one can then stand between its setter and its reader.
bool cg_move_flag_is_fragile(Context *context, PhysicalRegister flag);

// The MOVE_LOAD or MOVE_STORE of exactly `bits` of the register whose offset reaches farthest, or NULL. Without one,
// the register has to be copied to another that has one.
const Move *cg_move_find_access(Context *context, MoveKind kind, PhysicalRegister physical, uint32_t bits);

#endif
