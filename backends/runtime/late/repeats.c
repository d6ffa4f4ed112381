// Where nearly everything goes through one or two registers, the selector and the allocator each load them with no
// thought of what the other left there: `sta x` is followed by `lda x`, and that by a test of what `lda` has tested.
// What registers hold is followed from each block into those that only it leads to.
#include "late/repeats.h"

#include "late/numbering.h"
#include "machine/moves.h"

typedef struct {
    Code *code;
    Numbering numbering;
    uint32_t *live_flags; // after each instruction
    uint32_t *entries;    // for each block, how many ways lead to it
    Holdings *inherited;  // for each block
    ARRAY(Opcode) simple; // the instructions that make one register from one other, and from nothing else
} Repeats;

static bool is_simple(const Context *context, const InstructionInfo *info) {
    for (const PhysicalRegister *def = info->implicit_defs; *def; def++)
        if (context->machine->registers->registers[*def].type != TYPE_CONDITION)
            return false;
    return info->operand_count == 2 && info->output_count == 1 && info->operands[1].kind == OPERAND_REGISTER &&
           !info->properties && !*info->implicit_uses && context_has_features(context, info->features);
}

static void count_entries(Repeats *repeats) {
    const Code *code = repeats->code;
    repeats->entries[code->order.items[0]]++;
    for (uint32_t i = 0; i < code->labels.count; i++)
        repeats->entries[code->labels.items[i].block] += 2;
    FOR_EACH_BLOCK (block, code)
        FOR_EACH_INSTRUCTION (instruction, code, block)
            if (code_branch_target(code, instruction))
                repeats->entries[code_branch_target(code, instruction)->id]++;
}

// No flag lives from one block into another.
static void find_live_flags(Repeats *repeats, BlockId block) {
    const Code *code = repeats->code;
    const RegisterCache *cache = repeats->numbering.cache;
    uint32_t live = 0;
    for (InstructionId id = code_block(code, block)->last; id; id = code_at(code, id)->previous) {
        const InstructionInfo *info = code_info(code, code_at(code, id));
        repeats->live_flags[id] = live | cache->shared_flags;
        live = (live & ~cg_register_flags(cache, info->implicit_defs)) | cg_register_flags(cache, info->implicit_uses);
    }
}

static bool is_dead_flag(const Repeats *repeats, PhysicalRegister physical, uint32_t live_flags) {
    const RegisterCache *cache = repeats->numbering.cache;
    return cache->tables->registers[physical].type == TYPE_CONDITION &&
           !(cache->registers[physical].flags & live_flags);
}

static bool changes_nothing(Repeats *repeats, const NumberedWrites *writes, uint32_t live_flags) {
    for (uint32_t i = 0; i < writes->count; i++)
        if (!is_dead_flag(repeats, writes->items[i].physical, live_flags) &&
            cg_numbering_read(&repeats->numbering, writes->items[i].physical) != writes->items[i].value)
            return false;
    return writes->count;
}

static ValueNumber value_written(const NumberedWrites *writes, PhysicalRegister physical) {
    for (uint32_t i = 0; i < writes->count; i++)
        if (writes->items[i].physical == physical)
            return writes->items[i].value;
    return 0;
}

// Whether the simple instruction, with these operands, leaves what is wanted in each register that matters.
static bool does_the_same(Repeats *repeats, const InstructionInfo *info, const CodeOperand *operands,
                          const NumberedWrites *wanted, uint32_t live_flags) {
    NumberedWrites writes;
    if (!cg_numbering_writes(&repeats->numbering, info, operands, false, &writes))
        return false;
    for (uint32_t i = 0; i < wanted->count; i++)
        if (!is_dead_flag(repeats, wanted->items[i].physical, live_flags) &&
            value_written(&writes, wanted->items[i].physical) != wanted->items[i].value)
            return false;
    for (const PhysicalRegister *def = info->implicit_defs; *def; def++)
        if (!is_dead_flag(repeats, *def, live_flags) && !value_written(wanted, *def))
            return false;
    return true;
}

static bool is_cheaper(const InstructionInfo *info, const InstructionInfo *other) {
    return info->cost <= other->cost && info->size <= other->size &&
           info->cost + info->size < other->cost + other->size;
}

static void make_cheaper(Repeats *repeats, CodeInstruction *instruction, const NumberedWrites *wanted) {
    Code *code = repeats->code;
    const RegisterTables *tables = code->context->machine->registers;
    uint32_t live_flags = repeats->live_flags[code_id(code, instruction)];
    CodeOperand operands[2] = {*code_operands(code, instruction)};
    for (uint32_t i = 0; i < repeats->simple.count; i++) {
        const InstructionInfo *info = &code->descriptors[repeats->simple.items[i]];
        const ClassInfo *sources = &tables->classes[info->operands[1].register_class];
        if (!is_cheaper(info, code_info(code, instruction)) ||
            !bitset_has(tables->classes[info->operands[0].register_class].members, operands[0].id))
            continue;
        for (uint32_t k = 0; k < sources->order_count; k++) {
            operands[1] = code_physical(sources->order[k], 0);
            if ((info->operands[0].tied_to != NO_OPERAND && operands[1].id != operands[0].id) ||
                !does_the_same(repeats, info, operands, wanted, live_flags))
                continue;
            instruction->opcode = repeats->simple.items[i];
            instruction->first_operand = code->operands.count;
            instruction->operand_count = 2;
            instruction->memory_count = 0;
            ARRAY_PUSH(&code->context->function_arena, code->operands, operands[0]);
            ARRAY_PUSH(&code->context->function_arena, code->operands, operands[1]);
            break;
        }
    }
}

// Gives whether the instruction is needed.
static bool improve(Repeats *repeats, CodeInstruction *instruction) {
    const Code *code = repeats->code;
    const InstructionInfo *info = code_info(code, instruction);
    bool are_plain = !code->has_barrier && code_has_plain_accesses(code, instruction);
    uint32_t allowed = INSTRUCTION_REPEATABLE | (are_plain ? INSTRUCTION_LOADS : 0);
    NumberedWrites writes;
    if (info->properties & ~allowed || instruction->reason == REASON_FRAME ||
        !cg_numbering_writes(&repeats->numbering, info, code_operands(code, instruction), are_plain, &writes))
        return true;
    if (changes_nothing(repeats, &writes, repeats->live_flags[code_id(code, instruction)]))
        return false;
    if (info->output_count == 1)
        make_cheaper(repeats, instruction, &writes);
    return true;
}

// Later passes count on flags being set in the block that reads them.
static void forget_flags(const Repeats *repeats, Holdings *holdings) {
    const RegisterCache *cache = repeats->numbering.cache;
    for (PhysicalRegister physical = 1; physical < cache->tables->register_count; physical++)
        if (cache->registers[physical].flags)
            holdings->registers[physical] = 0;
}

static void follow_block(Repeats *repeats, BlockId block) {
    Code *code = repeats->code;
    if (repeats->inherited[block].registers)
        repeats->numbering.now = repeats->inherited[block];
    else
        cg_numbering_forget(&repeats->numbering);
    find_live_flags(repeats, block);
    FOR_EACH_INSTRUCTION (instruction, code, block) {
        if (!improve(repeats, instruction)) {
            cg_code_remove(code, block, code_id(code, instruction));
            continue;
        }
        cg_numbering_step(&repeats->numbering, instruction);
        const CodeOperand *target = code_branch_target(code, instruction);
        if (target && repeats->entries[target->id] == 1) {
            repeats->inherited[target->id] = cg_numbering_copy(&repeats->numbering);
            forget_flags(repeats, &repeats->inherited[target->id]);
        }
    }
}

void cg_repeats_remove(Code *code) {
    Context *context = code->context;
    // With wider registers, and more of them, there is too little to find.
    if (!context->machine->registers->pair_type && !cg_register_cache(context)->fragile_flags)
        return;
    CgArena *arena = &context->function_arena;
    Repeats repeats = {.code = code,
                       .numbering = cg_numbering_new(code),
                       .live_flags = ARENA_NEW(arena, uint32_t, code->instructions.count),
                       .entries = ARENA_NEW(arena, uint32_t, code->blocks.count),
                       .inherited = ARENA_NEW(arena, Holdings, code->blocks.count)};
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < context->machine->instruction_count; opcode++)
        if (is_simple(context, &code->descriptors[opcode]))
            ARRAY_PUSH(arena, repeats.simple, opcode);
    count_entries(&repeats);
    FOR_EACH_BLOCK (block, code)
        follow_block(&repeats, block);
}
