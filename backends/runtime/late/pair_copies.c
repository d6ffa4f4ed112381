// The allocator copies the halves of a pair one by one. Two such copies a few instructions apart become one copy of the
// pair, where the machine has that.
#include "late/pairs.h"

#include "machine/subclasses.h"
#include "mir/moves.h"

enum { FARTHEST_PARTNER = 16 };

// `to` is 0 if the instruction is no copy.
typedef struct {
    PhysicalRegister to, from;
} HalfCopy;

static HalfCopy copy_of(const Code *code, const CodeInstruction *instruction) {
    const RegisterTables *tables = code->context->machine->registers;
    const CodeOperand *operands = code_operands(code, instruction);
    for (const Move *move = tables->moves; move < tables->moves + tables->move_count; move++)
        if (move->opcode == instruction->opcode && move->kind == MOVE_COPY && instruction->operand_count == 2 &&
            move->bits * 2 == tables->pair_type && move->operands[1].role == MOVE_OPERAND_FROM &&
            !*code_info(code, instruction)->implicit_defs)
            return (HalfCopy){(PhysicalRegister)operands[0].id, (PhysicalRegister)operands[1].id};
    return (HalfCopy){0};
}

static bool disturbs(const RegisterCache *cache, HalfCopy copy, PhysicalRegister physical, bool is_written) {
    return cg_register_overlaps(cache, physical, copy.to) ||
           (is_written && cg_register_overlaps(cache, physical, copy.from));
}

static bool can_pass(const Code *code, HalfCopy copy, const CodeInstruction *instruction) {
    const RegisterCache *cache = cg_register_cache(code->context);
    const InstructionInfo *info = code_info(code, instruction);
    bool passes = !(info->properties & (INSTRUCTION_OPAQUE | INSTRUCTION_CALLS | INSTRUCTION_TERMINATES));
    const CodeOperand *operands = code_operands(code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        passes &= operands[i].kind != CODE_PHYSICAL ||
                  !disturbs(cache, copy, (PhysicalRegister)operands[i].id, i < info->output_count);
    for (const PhysicalRegister *defined = info->implicit_defs; *defined; defined++)
        passes &= !disturbs(cache, copy, *defined, true);
    for (const PhysicalRegister *used = info->implicit_uses; *used; used++)
        passes &= !disturbs(cache, copy, *used, false);
    return passes;
}

static bool can_meet(const Code *code, HalfCopy moved, InstructionId first, InstructionId second) {
    for (InstructionId between = code_at(code, first)->next; between != second; between = code_at(code, between)->next)
        if (!can_pass(code, moved, code_at(code, between)))
            return false;
    return true;
}

static PhysicalRegister pair_of(RegisterCache *cache, PhysicalRegister low, PhysicalRegister high) {
    const PartId *lanes = cg_subclasses_of_type(cache, cache->tables->pair_type)->lanes;
    for (const PhysicalRegister *alias = cache->registers[low].aliases; *alias; alias++)
        if (register_part(cache, *alias, lanes[0]) == low && register_part(cache, *alias, lanes[1]) == high)
            return *alias;
    return 0;
}

static MoveChoice whole_copy(RegisterCache *cache, HalfCopy low, HalfCopy high) {
    MoveRequest request = {.kind = MOVE_COPY,
                           .to = pair_of(cache, low.to, high.to),
                           .from = pair_of(cache, low.from, high.from),
                           .bits = cache->tables->pair_type,
                           .live_flags = UINT32_MAX};
    return request.to && request.from ? cg_move_choose(cache, request) : (MoveChoice){0};
}

// Gives whether the two became one.
static bool try_fusing(Code *code, BlockId block, InstructionId first, InstructionId second) {
    RegisterCache *cache = cg_register_cache(code->context);
    HalfCopy earlier = copy_of(code, code_at(code, first)), later = copy_of(code, code_at(code, second));
    if (!later.to)
        return false;
    MoveChoice choice = whole_copy(cache, earlier, later);
    choice = choice.move ? choice : whole_copy(cache, later, earlier);
    if (!choice.move || code->descriptors[choice.move->opcode].cost >= 2 * code_info(code, code_at(code, first))->cost)
        return false;
    InstructionId place = can_meet(code, later, first, second)     ? first
                          : can_meet(code, earlier, first, second) ? second
                                                                   : 0;
    if (!place)
        return false;
    CodeCursor cursor = {code, block, place, code_at(code, place)->line, code_at(code, place)->reason};
    cg_move_insert(&cursor, choice.move, choice.to, choice.from, 0);
    cg_code_remove(code, block, second);
    cg_code_remove(code, block, first);
    return true;
}

void cg_pairs_fuse_copies(Code *code) {
    if (!code->context->machine->registers->pair_type)
        return;
    FOR_EACH_BLOCK (block, code) {
        for (InstructionId first = code_block(code, block)->first; first; first = code_at(code, first)->next) {
            InstructionId second = copy_of(code, code_at(code, first)).to ? code_at(code, first)->next : 0;
            for (uint32_t i = 0; second && i < FARTHEST_PARTNER && !try_fusing(code, block, first, second); i++)
                second = code_at(code, second)->next;
        }
    }
}
