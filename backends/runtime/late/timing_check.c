// Judges finished code as the processor would meet it: one line of instructions, with no blocks or bundles. From each
// instruction that has a hazard, it follows every path for as long as the hazard lasts.
#include "late/timing.h"

#include "machine/registers.h"
#include "machine/timing.h"

typedef struct {
    const CodeInstruction *instruction;
    const CodeInstruction *transfer; // that takes effect after it; instruction 0 if there is none
    bool is_last;                    // the program never gets past it in this line
} LineEntry;

typedef struct {
    const Code *code;
    const Machine *machine;
    ARRAY(LineEntry) line;
    uint32_t *block_starts;
} TimingChecker;

typedef struct {
    const CodeInstruction *source;
    bool guards_results; // and otherwise its inputs
} PendingHazard;

static _Noreturn void refuse_timing(const TimingChecker *checker, const CodeInstruction *first, const char *relation,
                                    const CodeInstruction *second) {
    const Code *code = checker->code;
    const Symbol *symbol = module_symbol(code->context, code->symbol);
    cg_fail_at(&code->context->failure, first->line ? first->line : symbol->line,
               "the finished code of @%s is wrong: %s %s %s. This is a bug in tdc", symbol->name,
               code_info(code, first)->name, relation, code_info(code, second)->name);
}

static void lay_out_line(TimingChecker *checker) {
    const Code *code = checker->code;
    FOR_EACH_BLOCK (block, code) {
        checker->block_starts[block] = checker->line.count;
        const CodeInstruction *head = code_at(code, 0);
        uint32_t slots_left = 0;
        FOR_EACH_INSTRUCTION (instruction, code, block) {
            const TimingInfo *timing = timing_of(checker->machine, instruction->opcode);
            if (slots_left && !timing->fits_slot)
                refuse_timing(checker, instruction, "may not stand in a delay slot, and is in that of", head);
            if (instruction->opcode < OPCODE_FIRST_DESCRIBED)
                continue;
            head = slots_left ? head : instruction;
            slots_left = slots_left ? slots_left - 1 : timing->slots;
            ARRAY_PUSH(&code->context->pass_arena, checker->line,
                       (LineEntry){instruction, slots_left ? code_at(code, 0) : head, false});
        }
        if (slots_left)
            refuse_timing(checker, code_at(code, code_block(code, block)->last),
                          "ends a block before the delay slot of", head);
        if (code_block(code, block)->is_dead_end && checker->line.count > checker->block_starts[block])
            checker->line.items[checker->line.count - 1].is_last = true;
    }
}

// The `index`th register that the instruction itself writes, or reads. Gives false if there are not so many.
static bool find_access(const Code *code, const CodeInstruction *instruction, bool written, uint32_t index,
                        PhysicalRegister *physical) {
    const InstructionInfo *info = code_info(code, instruction);
    for (const PhysicalRegister *named = written ? info->implicit_defs : info->implicit_uses; *named; named++) {
        *physical = *named;
        if (!index--)
            return true;
    }
    bool passes_values = info->properties & (INSTRUCTION_CALLS | INSTRUCTION_RETURNS);
    for (uint32_t i = 0; i < (passes_values ? info->operand_count : instruction->operand_count); i++) {
        const CodeOperand *operand = &code_operands(code, instruction)[i];
        *physical = (PhysicalRegister)operand->id;
        if (operand->kind == CODE_PHYSICAL && (bool)(operand->flags & CODE_WRITTEN) == written && !index--)
            return true;
    }
    return false;
}

static bool touches_guarded(const Code *code, PendingHazard hazard, const CodeInstruction *instruction, bool written) {
    const RegisterCache *cache = cg_register_cache(code->context);
    PhysicalRegister guarded, touched;
    for (uint32_t i = 0; find_access(code, hazard.source, hazard.guards_results, i, &guarded); i++)
        for (uint32_t j = 0; find_access(code, instruction, written, j, &touched); j++)
            if (!cache->tables->registers[guarded].constant && cg_register_overlaps(cache, guarded, touched))
                return true;
    return false;
}

static void check_after(const TimingChecker *checker, PendingHazard hazard, uint32_t position, uint32_t length);

static void check_from(const TimingChecker *checker, PendingHazard hazard, uint32_t position, uint32_t length) {
    if (position == checker->line.count)
        return;
    const CodeInstruction *instruction = checker->line.items[position].instruction;
    if (touches_guarded(checker->code, hazard, instruction, true) ||
        (hazard.guards_results && touches_guarded(checker->code, hazard, instruction, false)))
        refuse_timing(checker, instruction, "comes too soon after", hazard.source);
    check_after(checker, hazard, position, length - !timing_of(checker->machine, instruction->opcode)->is_unwritten);
}

static void check_after(const TimingChecker *checker, PendingHazard hazard, uint32_t position, uint32_t length) {
    const Code *code = checker->code;
    const LineEntry *entry = &checker->line.items[position];
    if (!length)
        return;
    if (code_has(code, entry->transfer, INSTRUCTION_CALLS | INSTRUCTION_RETURNS | INSTRUCTION_JUMPS_INDIRECTLY))
        refuse_timing(checker, entry->transfer, "leaves too soon after", hazard.source);
    const CodeOperand *target = code_branch_target(code, entry->transfer);
    if (target)
        check_from(checker, hazard, checker->block_starts[target->id], length);
    if (!entry->is_last && !code_has(code, entry->transfer, INSTRUCTION_JUMPS))
        check_from(checker, hazard, position + 1, length);
}

void cg_timing_check(const Code *code) {
    Context *context = code->context;
    if (!context->machine->timing)
        return;
    TimingChecker checker = {code, context->machine,
                             .block_starts = ARENA_NEW(&context->pass_arena, uint32_t, code->blocks.count)};
    lay_out_line(&checker);
    for (uint32_t position = 0; position < checker.line.count; position++) {
        const CodeInstruction *source = checker.line.items[position].instruction;
        const TimingInfo *timing = timing_of(checker.machine, source->opcode);
        check_after(&checker, (PendingHazard){source, true}, position,
                    timing_hazard_length(context, timing->result_hazard));
        check_after(&checker, (PendingHazard){source, false}, position,
                    timing_hazard_length(context, timing->input_hazard));
    }
    cg_arena_reset(&context->pass_arena);
}
