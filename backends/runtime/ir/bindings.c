#include "ir/bindings.h"

#include "machine/evaluate.h"

#include <string.h>

const Expression *cg_bindings_find(const Context *context, const char *name) {
    const Machine *machine = context->machine;
    uint32_t index = 0;
    while (index < machine->lowering->intrinsic_count && strcmp(machine->lowering->intrinsics[index], name) != 0)
        index++;
    for (uint32_t i = 0; index < machine->lowering->intrinsic_count && i < machine->rule_group_count; i++) {
        const RuleGroup *group = &machine->rule_groups[i];
        for (uint32_t j = 0; group->op == OP_INTRINSIC && j < group->rule_count; j++) {
            const Rule *rule = &machine->rules[group->first_rule + j];
            const Expression *pattern = expression_at(machine, rule->pattern);
            if (pattern->value == index && context_has_features(context, rule->features))
                return pattern;
        }
    }
    return NULL;
}
