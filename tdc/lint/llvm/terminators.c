// Finds the returns and branches that LLVM is not told are the end of their block.
#include "tdc/lint/llvm/llvm.h"

#include "tdc/support/memory.h"

#include <string.h>

static const char *branch_in(const Tree *pattern) {
    static const char *const opcodes[] = {"ISD::BR", "ISD::BRCOND", "ISD::BR_CC", "ISD::BRIND"};
    for (size_t i = 0; pattern->kind == TREE_OPERATOR && i < COUNT_OF(opcodes); i++)
        if (strcmp(field_string(pattern->record, "Opcode"), opcodes[i]) == 0)
            return pattern->record->name->text;
    return NULL;
}

void check_terminators(const Lint *lint) {
    static const TraitFlag jumps[] = {TRAIT_RETURN, TRAIT_BRANCH, TRAIT_INDIRECT_BRANCH};
    const Target *target = lint->target;
    const char **branches = (const char **)memory_zeroed(target->instructions.count + 1, sizeof(char *));
    for (uint32_t i = 0; i < lint->rules->pattern_count; i++) {
        const TypedPattern *rule = rule_in_turn(lint->rules, i);
        if (rule->output->kind == TREE_INSTRUCTION && !rule->pattern->result_count && branch_in(rule->pattern))
            branches[rule->output->instruction->id] = branch_in(rule->pattern);
    }
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        const TargetInstruction *instruction = target->instructions.items[i];
        const Record *record = instruction->record;
        // A call comes back, and the compiler never makes what is only for the assembler.
        if (instruction_has(instruction, TRAIT_TERMINATOR) ||
            (instruction_has(instruction, TRAIT_CALL) && !instruction_has(instruction, TRAIT_RETURN)) ||
            instruction_has(instruction, TRAIT_PARSER_ONLY) || instruction->traits->is_generic)
            continue;
        const char *field = NULL;
        for (size_t j = 0; !field && j < COUNT_OF(jumps); j++)
            field = instruction_has(instruction, jumps[j]) ? trait_field(jumps[j]) : NULL;
        if (field || branches[i])
            report_warning(target, record, field ? field_location(record, field) : NO_LOCATION, "terminator",
                           "it %s %s but is no terminator, so LLVM may put code after it that never runs; set "
                           "isTerminator",
                           field ? "has" : "is selected for", field ? field : branches[i]);
    }
    free((void *)branches);
}
