// Tiles are chosen before it is known which flags will hold. Where one did, what its condition would have been computed
// from is left unused. This removes such instructions, going backward so that each frees those before it.
#include "select/selector.h"

typedef struct {
    const Selector *selector;
    uint32_t *reads;    // by virtual register
    bool *flag_is_read; // by index into SelectionCache.flags
} DeadSweep;

static void count_reads(const DeadSweep *sweep, const CodeInstruction *instruction, uint32_t change) {
    const CodeOperand *operands = code_operands(sweep->selector->code, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_VIRTUAL && !(operands[i].flags & CODE_WRITTEN))
            sweep->reads[operands[i].id] += change;
}

static bool only_gives_values(const Code *code, const CodeInstruction *instruction) {
    if (instruction->opcode < OPCODE_FIRST_DESCRIBED)
        return instruction->opcode == OPCODE_COPY || instruction->opcode == OPCODE_UNDEFINED;
    const InstructionInfo *info = code_info(code, instruction);
    for (uint32_t i = 0; i < instruction->memory_count; i++) {
        const MemoryOperand *access = &code->memory.items[instruction->first_memory + i];
        if (access->is_volatile || access->ordering)
            return false;
    }
    return info->output_count &&
           !(info->properties & ~(INSTRUCTION_REPEATABLE | (instruction->memory_count ? INSTRUCTION_LOADS : 0)));
}

static bool is_dead(const DeadSweep *sweep, const CodeInstruction *instruction) {
    const Selector *selector = sweep->selector;
    const CodeOperand *operands = code_operands(selector->code, instruction);
    if (!only_gives_values(selector->code, instruction))
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].flags & CODE_WRITTEN && (operands[i].kind != CODE_VIRTUAL || sweep->reads[operands[i].id]))
            return false;
    for (const PhysicalRegister *def = code_info(selector->code, instruction)->implicit_defs; def && *def; def++)
        if (selector->machine->registers->registers[*def].type != TYPE_CONDITION ||
            sweep->flag_is_read[selector->cache->flags_within[*def].items[0]])
            return false;
    return true;
}

static void mark_flags(const DeadSweep *sweep, const PhysicalRegister *registers, bool is_read) {
    for (; registers && *registers; registers++) {
        const FlagIndices *within = &sweep->selector->cache->flags_within[*registers];
        for (uint32_t i = 0; i < within->count; i++)
            sweep->flag_is_read[within->items[i]] = is_read;
    }
}

// The allocator takes a block's instructions to have consecutive numbers.
void cg_dead_close_gaps(const Selector *selector) {
    Code *code = selector->code;
    const CodeInstruction *old = code->instructions.items;
    InstructionId *firsts = ARENA_NEW(selector->arena, InstructionId, code->blocks.count);
    FOR_EACH_BLOCK (block, code)
        firsts[block] = code_block(code, block)->first;
    cg_code_start_again(code, code->instructions.count);
    FOR_EACH_BLOCK (block, code)
        for (InstructionId id = firsts[block]; id; id = old[id].next)
            code_link(&(CodeCursor){.code = code, .block = block}, old[id]);
}

// No flag is read in another block than the one that sets it.
void cg_dead_remove(Selector *selector) {
    Code *code = selector->code;
    DeadSweep sweep = {selector, ARENA_NEW(selector->arena, uint32_t, code->virtual_types.count),
                       ARENA_NEW(selector->arena, bool, selector->cache->flags.count)};
    FOR_EACH_BLOCK (block, code)
        FOR_EACH_INSTRUCTION (instruction, code, block)
            count_reads(&sweep, instruction, 1);
    for (uint32_t i = code->order.count; i-- > 0;) {
        BlockId block = code->order.items[i];
        for (InstructionId id = code_block(code, block)->last, previous = 0; id; id = previous) {
            const CodeInstruction *instruction = code_at(code, id);
            previous = instruction->previous;
            if (is_dead(&sweep, instruction)) {
                count_reads(&sweep, instruction, UINT32_MAX);
                cg_code_remove(code, block, id);
            } else {
                mark_flags(&sweep, code_info(code, instruction)->implicit_defs, false);
                mark_flags(&sweep, code_info(code, instruction)->implicit_uses, true);
            }
        }
    }
    cg_dead_close_gaps(selector);
}
