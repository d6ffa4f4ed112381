// Finds the instructions that reach the stack once registers are allocated.
#ifndef CG_FRAME_STACK_ACCESS_H
#define CG_FRAME_STACK_ACCESS_H

#include "mir/edit.h"

// A load or a store at `base`, or at the symbol of a fixed frame, plus `offset`.
typedef struct {
    const Move *move;
    PhysicalRegister base;
    int64_t offset;
} StackAccess;

// If not, `move` is one that would do but for the distance.
static inline bool stack_access_reaches(StackAccess access) {
    return access.base || (access.move && access.move->is_absolute);
}

// The cheapest move that does what `like` does for `physical`, at that address.
StackAccess cg_stack_access(Context *context, const Move *like, PhysicalRegister physical, PhysicalRegister base,
                            int64_t offset);

// Whether one instruction loads the whole of `physical` from that address, or any does if none loads that register.
bool cg_stack_reaches(Context *context, PhysicalRegister physical, PhysicalRegister base, int64_t offset);

// Whether any load takes that address.
bool cg_stack_offset_reaches(Context *context, PhysicalRegister base, int64_t offset);

// For an OPCODE_SPILL or an OPCODE_RELOAD, while the frame pointer is `displacement` from its place.
StackAccess cg_stack_slot_access(const Code *code, const CodeInstruction *instruction, int64_t displacement);

// `place` says which object that is; its size and direction are filled in. This overwrites the move's index.
void cg_stack_insert_access(const CodeCursor *cursor, StackAccess access, PhysicalRegister physical,
                            MemoryOperand place);

// The register units that some instruction or convention insists on.
const uint64_t *cg_stack_wanted_units(const Code *code);

// A register that has none of those and can be the base of the move's address; or 0.
PhysicalRegister cg_stack_choose_scratch(const Code *code, const Move *move);

// The load or the store of all that a register can hold, or NULL.
const Move *cg_stack_whole_access(Context *context, MoveKind kind, PhysicalRegister physical);

#endif
