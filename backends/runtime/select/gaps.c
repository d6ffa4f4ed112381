#include "select/gaps.h"

enum { MOST_FLAGS = 64 };

static uint64_t flags_of(const Selector *selector, PhysicalRegister physical) {
    uint64_t flags = 0;
    for (uint32_t i = 0; selector->flags && i < selector->cache->flags_within[physical].count; i++)
        flags |= (uint64_t)1 << selector->cache->flags_within[physical].items[i];
    return flags;
}

static uint64_t wanted_before(const Selector *selector, const CodeInstruction *instruction, uint64_t wanted) {
    const InstructionInfo *info = code_info(selector->code, instruction);
    const CodeOperand *operands = code_operands(selector->code, instruction);
    for (const PhysicalRegister *def = info->implicit_defs; def && *def; def++)
        wanted &= ~flags_of(selector, *def);
    for (const PhysicalRegister *use = info->implicit_uses; use && *use; use++)
        wanted |= flags_of(selector, *use);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == CODE_PHYSICAL && !(operands[i].flags & CODE_WRITTEN))
            wanted |= flags_of(selector, (PhysicalRegister)operands[i].id);
    return wanted;
}

bool cg_gaps_can_find(const Selector *selector) {
    return selector->cache->flags.count <= MOST_FLAGS && !selector->function->exceptions;
}

CodeGaps cg_gaps_find(const Selector *selector) {
    Code *code = selector->code;
    CodeGaps gaps = {code, code->instructions.count, ARENA_NEW(selector->arena, bool, code->instructions.count)};
    for (uint32_t i = 0; selector->flags && i < code->order.count; i++) {
        uint64_t wanted = 0;
        for (InstructionId id = code_block(code, code->order.items[i])->last; id; id = code_at(code, id)->previous) {
            gaps.passes_flags[id] = wanted;
            wanted = wanted_before(selector, code_at(code, id), wanted);
        }
    }
    return gaps;
}

// What has been put in since is at such a place itself.
CodeCursor cg_gaps_before(const CodeGaps *gaps, BlockId block, InstructionId before) {
    Code *code = gaps->code;
    for (InstructionId id; (id = code_at(code, before)->previous) && id < gaps->count; before = id) {
        const CodeInstruction *instruction = code_at(code, id);
        bool fixes = instruction->opcode == OPCODE_COPY && code_operands(code, instruction)->kind == CODE_PHYSICAL;
        if (!gaps->passes_flags[id] && !fixes && !code_has(code, instruction, INSTRUCTION_TERMINATES))
            break;
    }
    return (CodeCursor){.code = code, .block = block, .before = before};
}

bool cg_gaps_can_move(const CodeGaps *gaps, const CodeInstruction *instruction, uint32_t properties) {
    const Machine *machine = gaps->code->context->machine;
    const InstructionInfo *info = code_info(gaps->code, instruction);
    const CodeOperand *result = code_operands(gaps->code, instruction);
    if (instruction->opcode < OPCODE_FIRST_DESCRIBED || instruction->opcode >= machine->instruction_count ||
        info->output_count != 1 || info->properties & ~properties || *info->implicit_uses ||
        result->kind != CODE_VIRTUAL || result->part)
        return false;
    for (const PhysicalRegister *def = info->implicit_defs; *def; def++)
        if (machine->registers->registers[*def].type != TYPE_CONDITION ||
            gaps->passes_flags[code_id(gaps->code, instruction)])
            return false;
    return true;
}
