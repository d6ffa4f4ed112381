#include "select/matcher.h"

#include "support/bits.h"

PatternPlace cg_matcher_variable(const Machine *machine, const Rule *rule, uint32_t variable, ValueType type) {
    const Variable *info = &rule->variables[variable];
    PatternPlace place = {.kind = info->kind == VARIABLE_LABEL ? PATTERN_LABEL : PATTERN_IMMEDIATE,
                          .op = info->kind == VARIABLE_CONSTANT ? OP_CONSTANT : OP_SYMBOL,
                          .variable = (uint8_t)variable,
                          .overwritten = info->overwritten,
                          .type = type,
                          .accepts = info->accepts};
    if (info->kind == VARIABLE_NONTERMINAL) {
        const Nonterminal *nonterminal = &machine->nonterminals[info->nonterminal];
        place.kind = PATTERN_NONTERMINAL;
        place.nonterminal = info->nonterminal;
        place.slot = nonterminal->slot;
        place.is_bank = nonterminal->kind == NONTERMINAL_BANK;
        place.type = nonterminal->type;
    }
    return place;
}

static PatternPlace place_of(Context *context, const Rule *rule, const Expression *pattern) {
    if (pattern->op == OP_VARIABLE)
        return cg_matcher_variable(context->machine, rule, (uint32_t)pattern->value, pattern->type);
    PatternPlace *children = ARENA_NEW(&context->worker_arena, PatternPlace, pattern->child_count);
    for (uint32_t i = 0; i < pattern->child_count; i++)
        children[i] = place_of(context, rule, expression_child(context->machine, pattern, i));
    return (PatternPlace){.kind = PATTERN_OPERATOR,
                          .op = pattern->op,
                          .child_count = pattern->child_count,
                          .type = pattern->type,
                          .value = pattern->value,
                          .children = children};
}

const Matcher *cg_matcher_new(Context *context, uint16_t index) {
    const Machine *machine = context->machine;
    const Rule *rule = &machine->rules[index];
    Matcher *matcher = ARENA_NEW(&context->worker_arena, Matcher, 1);
    *matcher = (Matcher){.rule = rule,
                         .index = index,
                         .cost = rule->cost,
                         .result = rule->result,
                         .has_guard = rule->guard != 0,
                         .gives = NONTERMINAL_BANK};
    matcher->pattern = place_of(context, rule, expression_at(machine, rule->pattern));
    if (rule->companion) {
        PatternPlace *companion = ARENA_NEW(&context->worker_arena, PatternPlace, 1);
        *companion = place_of(context, rule, expression_at(machine, rule->companion));
        matcher->companion = companion;
    }
    if (matcher->pattern.type != TYPE_NONE) {
        const Nonterminal *result = &machine->nonterminals[rule->result];
        const ClassInfo *class = &machine->registers->classes[result->register_class];
        matcher->slot = result->slot;
        matcher->gives = result->kind;
        matcher->may_move_stack = result->kind == NONTERMINAL_BANK && !class->order_count &&
                                  bitset_has(class->members, machine->calls->stack_pointer);
    }
    return matcher;
}
