// A branch that does not reach has become the opposite branch round a jump. In a function that is to be small, it can
// instead go to another jump to the same place, if one is near. The code only shrinks, so all that reached still does.
#include "late/layout.h"

#include "late/extents.h"

enum { MOST_JUMPS_TRIED = 32 }; // on each side

typedef struct {
    InstructionId instruction; // 0 once it is gone
    uint32_t position;         // of its block, in the order
    int64_t address;
    BlockId entrance; // the block that is to start with it, or 0
} PlacedJump;

typedef struct {
    Code *code;
    ARRAY(PlacedJump) jumps;
} Relays;

static void find_jumps(Relays *relays) {
    const Code *code = relays->code;
    int64_t address = 0;
    for (uint32_t position = 0; position < code->order.count; position++) {
        address += code_block(code, code->order.items[position])->alignment;
        FOR_EACH_INSTRUCTION (instruction, code, code->order.items[position]) {
            if (code_has(code, instruction, INSTRUCTION_JUMPS) && !instruction->next)
                ARRAY_PUSH(&code->context->function_arena, relays->jumps,
                           (PlacedJump){code_id(code, instruction), position, address, 0});
            address += code_size(code, instruction);
        }
    }
}

static BlockId target_of(const Code *code, InstructionId id) {
    return code_branch_target(code, code_at(code, id))->id;
}

static PlacedJump *find_relay(const Relays *relays, uint32_t index, const InstructionInfo *branch) {
    const Code *code = relays->code;
    const PlacedJump *own = &relays->jumps.items[index];
    uint32_t end = relays->jumps.count - index > MOST_JUMPS_TRIED ? index + MOST_JUMPS_TRIED : relays->jumps.count;
    PlacedJump *found = NULL;
    // One that serves already is best, and after that the farthest on, which later branches can reach too.
    for (uint32_t i = index > MOST_JUMPS_TRIED ? index - MOST_JUMPS_TRIED : 0; i < end && !(found && found->entrance);
         i++) {
        PlacedJump *other = &relays->jumps.items[i];
        if (other != own && other->instruction &&
            target_of(code, other->instruction) == target_of(code, own->instruction) &&
            label_reaches(code->context->machine, branch, other->address - (own->address - branch->size)))
            found = other;
    }
    return found;
}

static void try_relay(Relays *relays, uint32_t index) {
    Code *code = relays->code;
    PlacedJump *own = &relays->jumps.items[index];
    CodeInstruction *branch = code_at(code, code_at(code, own->instruction)->previous);
    const InstructionInfo *info = code_info(code, branch);
    if (own->entrance || !info->inverse || info->properties & INSTRUCTION_SKIPS ||
        own->position + 1 == code->order.count ||
        code_branch_target(code, branch)->id != code->order.items[own->position + 1] ||
        code->descriptors[info->inverse].size != info->size)
        return;
    PlacedJump *relay = find_relay(relays, index, &code->descriptors[info->inverse]);
    if (!relay)
        return;
    if (!relay->entrance)
        relay->entrance = cg_code_add_block_like(code, code->order.items[relay->position]);
    branch->opcode = info->inverse;
    code_branch_target(code, branch)->id = relay->entrance;
    cg_code_remove(code, code->order.items[own->position], own->instruction);
    own->instruction = 0;
}

void cg_layout_relay_branches(Code *code) {
    if (!code->context->machine->minimises_size)
        return;
    Relays relays = {.code = code};
    find_jumps(&relays);
    for (uint32_t i = 0; i < relays.jumps.count; i++)
        try_relay(&relays, i);
    uint32_t count = code->order.count;
    const BlockId *old_order = cg_code_take_order(code);
    for (uint32_t position = 0, next = 0; position < count; position++) {
        code_place_next(code, old_order[position]);
        const PlacedJump *jump = next < relays.jumps.count && relays.jumps.items[next].position == position
                                     ? &relays.jumps.items[next++]
                                     : NULL;
        if (jump && jump->entrance) {
            cg_code_split_block(code, old_order[position], jump->instruction, jump->entrance);
            code_place_next(code, jump->entrance);
        }
    }
}
