#include "late/flow.h"

#include "machine/sizes.h"

// These passes would take a move of such a part for a plain copy.
static bool has_part_that_clears(const RegisterTables *tables) {
    for (uint32_t part = 1; part < tables->part_count; part++)
        if (tables->parts[part].clears_rest)
            return true;
    return false;
}

bool cg_flow_suits(const Code *code) {
    const RegisterCache *cache = cg_register_cache(code->context);
    bool pays = cache->is_cramped || (code->context->machine->minimises_size && context_has_short_forms(code->context));
    return pays && cache->tables->unit_count <= MOST_UNITS && !cache->shared_flags &&
           !has_part_that_clears(cache->tables) && !code->calls_returns_twice && !code->has_landings;
}

const uint32_t *cg_flow_count_entries(const Code *code) {
    uint32_t *entries = ARENA_NEW(&code->context->function_arena, uint32_t, code->blocks.count);
    entries[code->order.items[0]]++;
    FOR_EACH_BLOCK (block, code) {
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            BlockId target;
            for (uint32_t i = 0; (target = cg_flow_target(code, instruction, i)) != NO_BLOCK; i++)
                if (target < code->blocks.count)
                    entries[target]++;
        }
    }
    return entries;
}

void cg_flow_relink(Code *code, BlockId block, InstructionId before, InstructionId id) {
    InstructionId *back = before ? &code_at(code, before)->previous : &code_block(code, block)->last;
    code_at(code, id)->previous = *back;
    code_at(code, id)->next = before;
    *(*back ? &code_at(code, *back)->next : &code_block(code, block)->first) = id;
    *back = id;
}
