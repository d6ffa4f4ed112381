// Finds the registers that an instruction's pattern reads and its Uses leave out.
#include "tdc/lint/checks.h"

static void check_reads(const Target *target, const TargetInstruction *instruction, const Tree *tree) {
    bool is_listed = tree->kind != TREE_REGISTER || tree->reg->is_constant;
    for (uint32_t i = 0; !is_listed && i < instruction->uses.count; i++)
        is_listed = target_registers_overlap(instruction->uses.items[i], tree->reg);
    if (!is_listed)
        report_warning(target, instruction->record, tree->place.location, "implicit-use",
                       "the pattern reads %s, which is not among the instruction's Uses; add it there",
                       tree->reg->name);
    for (uint32_t i = 0; i < tree->child_count; i++)
        check_reads(target, instruction, tree->children[i]);
}

void check_implicit_uses(const Lint *lint) {
    for (uint32_t i = 0; i < lint->rules->pattern_count; i++) {
        const TypedPattern *pattern = rule_in_turn(lint->rules, i);
        const TargetInstruction *instruction = target_instruction(lint->target, pattern->record);
        if (instruction)
            check_reads(lint->target, instruction, pattern->pattern);
    }
}
