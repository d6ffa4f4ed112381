// An operator may have hundreds of rules, of which a few suit a node's operands. Those few are listed once for each
// shape of node that the program turns out to have, so the lists are the used part of a matching automaton.
#include "select/selector.h"

#include <string.h>

// What is told apart. It has no padding.
typedef struct {
    uint16_t op;
    uint8_t operand_ops[2];
    ValueType type, operand_type, inner_type; // of the node, of its first operand, and of that one's
} NodeShape;

typedef struct ShapeEntry {
    NodeShape shape;
    Candidates candidates;
    struct ShapeEntry *next;
} ShapeEntry;

typedef ARRAY(uint16_t) RuleList;

static NodeShape shape_of(const Selector *selector, NodeId id) {
    const Node *node = selector_node(selector, id);
    NodeShape shape = {.op = node->op, .type = node->type};
    if (!node->operand_count || node->op == OP_PHI)
        return shape;
    const Node *first = selector_node(selector, function_operand(selector->function, node, 0));
    shape.operand_ops[0] = first->op;
    shape.operand_type = first->type;
    if (first->operand_count && first->op != OP_PHI)
        shape.inner_type = selector_node(selector, function_operand(selector->function, first, 0))->type;
    if (node->operand_count > 1)
        shape.operand_ops[1] = selector_node(selector, function_operand(selector->function, node, 1))->op;
    return shape;
}

static bool is_label(const Rule *rule, const Expression *pattern) {
    return pattern->op == OP_VARIABLE && rule->variables[pattern->value].kind == VARIABLE_LABEL;
}

static bool admits_operator(const Rule *rule, const Expression *pattern, Operator op) {
    if (pattern->op != OP_VARIABLE)
        return pattern->op == op;
    VariableKind kind = rule->variables[pattern->value].kind;
    return kind == VARIABLE_CONSTANT ? op == OP_CONSTANT : kind != VARIABLE_SYMBOL || op == OP_SYMBOL;
}

static bool admits(const Machine *machine, const Rule *rule, const NodeShape *shape) {
    const Expression *pattern = expression_at(machine, rule->pattern);
    if (!admits_operator(rule, pattern, shape->op))
        return false;
    for (uint32_t i = 0; i < pattern->child_count && i < COUNT_OF(shape->operand_ops); i++)
        if (!admits_operator(rule, expression_child(machine, pattern, i), shape->operand_ops[i]))
            return false;
    const Expression *first = pattern->child_count ? expression_child(machine, pattern, 0) : NULL;
    if (!first || is_label(rule, first))
        return true;
    return first->type == shape->operand_type &&
           (!first->child_count || expression_child(machine, first, 0)->type == shape->inner_type);
}

typedef enum { ANY_RESULT, INTO_REGISTERS, INTO_MODES } Wanted;

static uint32_t list_rules(const Selector *selector, const NodeShape *shape, Operator op, Wanted wanted,
                           RuleList *list) {
    const Machine *machine = selector->machine;
    for (uint32_t i = selector->cache->first_group[op]; i < selector->cache->end_group[op]; i++) {
        const RuleGroup *group = &machine->rule_groups[i];
        for (uint32_t k = 0; group->type == shape->type && k < group->rule_count; k++) {
            const Rule *rule = &machine->rules[group->first_rule + k];
            if ((wanted == ANY_RESULT ||
                 (machine->nonterminals[rule->result].kind == NONTERMINAL_MODE) == (wanted == INTO_MODES)) &&
                context_has_features(selector->context, rule->features) && admits(machine, rule, shape))
                ARRAY_PUSH(&selector->context->worker_arena, *list, (uint16_t)(group->first_rule + k));
        }
    }
    return list->count;
}

const Candidates *cg_candidates_for(const Selector *selector, NodeId id) {
    NodeShape shape = shape_of(selector, id);
    uint64_t hash = (uint64_t)shape.op << 56 ^ (uint64_t)shape.operand_ops[0] << 48 ^
                    (uint64_t)shape.operand_ops[1] << 40 ^ (uint64_t)shape.type << 8 ^ shape.operand_type ^
                    (uint64_t)shape.inner_type << 16;
    ShapeEntry **head = &selector->cache->shapes[((hash ^ hash >> 32) * 0x9e3779b97f4a7c15U >> 32) % SHAPE_BUCKETS];
    for (const ShapeEntry *entry = *head; entry; entry = entry->next)
        if (memcmp(&entry->shape, &shape, sizeof shape) == 0)
            return &entry->candidates;

    ShapeEntry *entry = ARENA_NEW(&selector->context->worker_arena, ShapeEntry, 1);
    *entry = (ShapeEntry){.shape = shape, .next = *head};
    RuleList list = {0};
    entry->candidates.first_chain = list_rules(selector, &shape, shape.op, ANY_RESULT, &list);
    entry->candidates.first_mode_chain = list_rules(selector, &shape, OP_VARIABLE, INTO_REGISTERS, &list);
    entry->candidates.count = list_rules(selector, &shape, OP_VARIABLE, INTO_MODES, &list);
    entry->candidates.rules = list.items;
    *head = entry;
    return &entry->candidates;
}
