#include "frame/liveness.h"

#include "machine/units.h"
#include "support/bits.h"

// A bit for each unit of the register that is followed.
typedef uint64_t UnitMask;

typedef struct {
    const Code *code;
    const RegisterInfo *followed;
    UnitMask *shared;  // by register
    UnitMask *live_in; // by block
    bool *is_live_after;
} RegisterLiveness;

static UnitMask shared_units(const RegisterInfo *followed, const RegisterInfo *other) {
    UnitMask mask = 0;
    for (uint32_t i = 0; i < followed->unit_count; i++)
        for (uint32_t k = 0; k < other->unit_count; k++)
            mask |= (UnitMask)(followed->units[i] == other->units[k]) << i % 64;
    return mask;
}

static UnitMask units_of_list(const RegisterLiveness *liveness, const PhysicalRegister *list) {
    UnitMask mask = 0;
    for (; list && *list; list++)
        mask |= liveness->shared[*list];
    return mask;
}

static UnitMask live_before(const RegisterLiveness *liveness, const CodeInstruction *instruction, UnitMask after) {
    const InstructionInfo *info = code_info(liveness->code, instruction);
    UnitMask written = units_of_list(liveness, info->implicit_defs),
             read = units_of_list(liveness, info->implicit_uses);
    const CodeOperand *operands = code_operands(liveness->code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL)
            *(operands[i].flags & CODE_WRITTEN ? &written : &read) |= liveness->shared[operands[i].id];
    for (uint32_t i = 0; instruction->clobbers && i < liveness->followed->unit_count; i++)
        written |= (UnitMask)bitset_has(instruction->clobbers, liveness->followed->units[i]) << i % 64;
    return (after & ~written) | read;
}

// Gives whether more is live at the block's start than was known.
static bool walk_block(RegisterLiveness *liveness, BlockId id) {
    const Code *code = liveness->code;
    const CodeBlock *block = code_block(code, id);
    UnitMask live = 0;
    for (uint32_t i = 0; i < block->successor_count; i++)
        live |= liveness->live_in[code_successor(code, block, i)];
    for (InstructionId at = block->last; at; at = code_at(code, at)->previous) {
        liveness->is_live_after[at] = live != 0;
        live = live_before(liveness, code_at(code, at), live);
    }
    bool has_grown = live != liveness->live_in[id];
    liveness->live_in[id] = live;
    return has_grown;
}

const bool *cg_liveness_of_register(const Code *code, PhysicalRegister physical) {
    CgArena *arena = &code->context->function_arena;
    const RegisterTables *tables = code->context->machine->registers;
    RegisterLiveness liveness = {.code = code,
                                 .followed = &tables->registers[physical],
                                 .shared = ARENA_NEW(arena, UnitMask, tables->register_count),
                                 .live_in = ARENA_NEW(arena, UnitMask, code->blocks.count),
                                 .is_live_after = ARENA_NEW(arena, bool, code->instructions.count)};
    for (PhysicalRegister other = 1; other < tables->register_count; other++)
        liveness.shared[other] = shared_units(liveness.followed, &tables->registers[other]);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = code->order.count; i-- > 0;)
            has_grown |= walk_block(&liveness, code->order.items[i]);
    }
    return liveness.is_live_after;
}
