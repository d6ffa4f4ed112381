#include "frame/liveness.h"

#include "mir/edit.h"
#include "regalloc/regalloc.h"

#include <string.h>

UnitSet cg_flow_units(const CodeFlow *flow, const uint64_t *words) {
    UnitSet set = {0};
    if (words && !flow->followed)
        memcpy(set.words, words, bitset_words(flow->cache->tables->unit_count) * sizeof *words);
    else if (words)
        for (uint32_t member = 0; member < flow->followed_count; member++)
            set.words[member / 64] |= (uint64_t)bitset_has(words, flow->followed[member]) << member % 64;
    return set;
}

CodeFlow cg_flow_new(Code *code) {
    Context *context = code->context;
    const RegisterTables *tables = context->machine->registers;
    CodeFlow flow = {.code = code,
                     .cache = cg_register_cache(context),
                     .units = ARENA_NEW(&context->function_arena, UnitSet, tables->register_count)};
    UnitSet zeroed = {0}, all = {0};
    flow.fixed = cg_flow_units(&flow, cg_regalloc_withheld_units(code));
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++) {
        const RegisterInfo *info = &tables->registers[physical];
        for (uint32_t i = 0; i < info->unit_count; i++)
            bitset_add(flow.units[physical].words, info->units[i]);
        all = units_union(all, flow.units[physical]);
        if (info->type == TYPE_CONDITION)
            flow.flags = units_union(flow.flags, flow.units[physical]);
        if (info->reserved)
            flow.fixed = units_union(flow.fixed, flow.units[physical]);
        if (info->kept_zero)
            zeroed = units_union(zeroed, flow.units[physical]);
    }
    flow.fixed = units_without(flow.fixed, flow.flags);
    flow.constant = units_without(flow.fixed, zeroed);
    flow.preserved =
        code->frame->is_handler ? all : flow_units_of_list(&flow, cg_frame_callee_saved(context, code->frame));
    return flow;
}

static bool is_foreign(const Code *code, const CodeInstruction *instruction) {
    return instruction->opcode >= code->context->machine->instruction_count;
}

const InstructionInfo *cg_flow_descriptor(const CodeFlow *flow, const CodeInstruction *instruction) {
    const Code *code = flow->code;
    if (instruction->opcode != OPCODE_SPILL && instruction->opcode != OPCODE_RELOAD)
        return code_info(code, instruction);
    return &code->descriptors[flow->cache->tables->moves[code_operands(code, instruction)[2].value].opcode];
}

UnitAccesses cg_flow_accesses(const CodeFlow *flow, const CodeInstruction *instruction) {
    const Code *code = flow->code;
    const InstructionInfo *info = flow->followed ? code_info(code, instruction) : cg_flow_descriptor(flow, instruction);
    const CodeOperand *operands = code_operands(code, instruction);
    UnitAccesses accesses = {flow_units_of_list(flow, info->implicit_uses),
                             flow_units_of_list(flow, info->implicit_defs), cg_flow_units(flow, instruction->clobbers)};
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        UnitSet *set = operands[i].flags & CODE_WRITTEN ? &accesses.writes : &accesses.reads;
        if (operands[i].kind == CODE_PHYSICAL)
            *set = units_union(*set, flow->units[operands[i].id]);
    }
    if (info->properties & (INSTRUCTION_CALLS | INSTRUCTION_TERMINATES | INSTRUCTION_OPAQUE) ||
        is_foreign(code, instruction))
        accesses.reads = units_union(accesses.reads, flow->fixed);
    if (info->properties & INSTRUCTION_RETURNS && code->stage >= CODE_FRAMED)
        accesses.reads = units_union(accesses.reads, flow->preserved);
    return accesses;
}

bool cg_flow_is_pure(const Code *code, const CodeInstruction *instruction) {
    bool are_plain = !code->has_barrier && code_has_plain_accesses(code, instruction);
    uint32_t allowed = INSTRUCTION_REPEATABLE | (are_plain ? INSTRUCTION_LOADS : 0);
    return instruction->opcode != OPCODE_SPILL && instruction->reason != REASON_FRAME &&
           !is_foreign(code, instruction) && !(code_info(code, instruction)->properties & ~allowed);
}

BlockId cg_flow_target(const Code *code, const CodeInstruction *instruction, uint32_t index) {
    if (code_has(code, instruction, INSTRUCTION_JUMPS_INDIRECTLY))
        return index < code->labels.count ? code->labels.items[index].block : NO_BLOCK;
    const CodeOperand *target = index ? NULL : code_branch_target(code, instruction);
    return target ? target->id : NO_BLOCK;
}

// What only a dead instruction reads is dead too, even round a loop.
static bool is_dead(const CodeFlow *flow, const CodeInstruction *instruction, UnitSet writes) {
    return !units_meet(writes, flow_live_after(flow, instruction)) && units_meet(writes, writes) &&
           cg_flow_is_pure(flow->code, instruction);
}

// Gives whether more is live into the block than was known.
static bool walk_back(CodeFlow *flow, BlockId block, bool ignores_dead) {
    const Code *code = flow->code;
    UnitSet live = flow->constant;
    // The lists of successors know of landings and of inline assembly's labels too, but late passes do not keep them.
    for (uint32_t i = 0; flow->followed && i < code_block(code, block)->successor_count; i++)
        live = units_union(live, flow->live_in[code_successor(code, code_block(code, block), i)]);
    for (InstructionId id = code_block(code, block)->last; id; id = code_at(code, id)->previous) {
        const CodeInstruction *instruction = code_at(code, id);
        BlockId target;
        for (uint32_t i = 0; !flow->followed && (target = cg_flow_target(code, instruction, i)) != NO_BLOCK; i++)
            if (target < code->blocks.count)
                live = units_union(live, flow->live_in[target]);
        flow->live_after[id] = live = units_union(live, flow->constant);
        UnitAccesses accesses = cg_flow_accesses(flow, instruction);
        if (!ignores_dead || !is_dead(flow, instruction, accesses.writes))
            live = units_union(units_without(live, units_union(accesses.writes, accesses.clobbers)), accesses.reads);
    }
    UnitSet more = units_without(live, flow->live_in[block]);
    flow->live_in[block] = live;
    return units_meet(more, more);
}

static void find_live(CodeFlow *flow, bool ignores_dead) {
    const Code *code = flow->code;
    flow->live_in = ARENA_NEW(&code->context->function_arena, UnitSet, code->blocks.count);
    flow->live_after = ARENA_NEW(&code->context->function_arena, UnitSet, code->instructions.count);
    // The sets only grow, so this ends.
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = code->order.count; i-- > 0;)
            grew |= walk_back(flow, code->order.items[i], ignores_dead);
    }
}

void cg_flow_find_live(CodeFlow *flow) {
    find_live(flow, false);
}

void cg_flow_remove_dead(CodeFlow *flow) {
    Code *code = flow->code;
    find_live(flow, true);
    FOR_EACH_BLOCK (block, code)
        FOR_EACH_INSTRUCTION (instruction, code, block)
            if (is_dead(flow, instruction, cg_flow_accesses(flow, instruction).writes))
                cg_code_remove(code, block, code_id(code, instruction));
}

// ---- Some registers alone ----

static uint32_t list_followed(const RegisterTables *tables, const bool *is_followed, RegisterUnit *followed) {
    uint32_t count = 0;
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++) {
        const RegisterInfo *info = &tables->registers[physical];
        for (uint32_t i = 0; is_followed[physical] && i < info->unit_count && count < MOST_UNITS; i++) {
            uint32_t member = 0;
            while (member < count && followed[member] != info->units[i])
                member++;
            followed[member] = info->units[i];
            count += member == count;
        }
    }
    return count;
}

CodeFlow cg_flow_for_spills(Code *code, const bool *is_followed) {
    CgArena *arena = &code->context->function_arena;
    const RegisterTables *tables = code->context->machine->registers;
    RegisterUnit *followed = ARENA_NEW(arena, RegisterUnit, MOST_UNITS);
    CodeFlow flow = {.code = code, .cache = cg_register_cache(code->context), .followed = followed};
    flow.followed_count = list_followed(tables, is_followed, followed);
    if (!flow.followed_count)
        return flow;
    flow.units = ARENA_NEW(arena, UnitSet, tables->register_count);
    for (PhysicalRegister physical = 1; physical < tables->register_count; physical++)
        for (uint32_t i = 0; i < tables->registers[physical].unit_count; i++)
            for (uint32_t member = 0; member < flow.followed_count; member++)
                if (followed[member] == tables->registers[physical].units[i])
                    bitset_add(flow.units[physical].words, member);
    find_live(&flow, false);
    return flow;
}

// A register with a unit that found no room in a set is taken to be live everywhere.
bool cg_flow_is_live_after(const CodeFlow *flow, PhysicalRegister followed, InstructionId id) {
    uint32_t count = 0;
    FOR_EACH_UNIT(unit, flow->units[followed])
    count++;
    return count < flow->cache->tables->registers[followed].unit_count ||
           units_meet(flow->live_after[id], flow->units[followed]);
}
