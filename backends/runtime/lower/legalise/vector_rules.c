// Vector rules that no operation of the IR spells. Each is known by the shape of its pattern, and applied by number.
#include "lower/legalise/picks.h"
#include "lower/legalise/vectors.h"

// Whether a pattern has the shape that is looked for, of which `detail` tells more.
typedef bool ShapeTest(const Machine *machine, const Expression *pattern, const void *detail);

// TYPE_NONE stands for any type.
static const Rule *find_by_shape(const Builder *builder, Operator op, ValueType type, ShapeTest *has_shape,
                                 const void *detail) {
    const Machine *machine = builder->machine;
    for (uint32_t i = builder->cache->first_group[op]; i < builder->cache->end_group[op]; i++) {
        const RuleGroup *group = &machine->rule_groups[i];
        const Rule *first = &machine->rules[group->first_rule];
        for (const Rule *rule = first; (!type || group->type == type) && rule < first + group->rule_count; rule++)
            if (!rule->guard && !rule->companion && context_has_features(builder->context, rule->features) &&
                has_shape(machine, expression_at(machine, rule->pattern), detail))
                return rule;
    }
    return NULL;
}

// `nodes` has one for each variable, and room for another.
static NodeId apply_rule(Builder *builder, const Rule *rule, NodeId *nodes) {
    nodes[rule->variable_count] = node_constant(builder, TYPE_INTEGER(32), rule - builder->machine->rules);
    return cg_node_pure(builder, OP_BY_RULE, expression_at(builder->machine, rule->pattern)->type, nodes,
                        rule->variable_count + 1U);
}

static bool is_number(const Machine *machine, const Expression *expression, int64_t number) {
    const Expression *lane = expression->op == OP_SPLAT ? expression_child(machine, expression, 0) : expression;
    return lane->op == OP_CONSTANT && lane->value == number;
}

// ---- Scalars ----

static bool enters_zeros(const Machine *machine, const Expression *pattern, const void *detail) {
    (void)detail;
    return is_number(machine, expression_child(machine, pattern, 0), 0) &&
           expression_child(machine, pattern, 1)->op == OP_VARIABLE;
}

bool cg_vector_rules_clear_on_entry(const Builder *builder, ValueType type) {
    return find_by_shape(builder, OP_INSERTELT, type, enters_zeros, NULL);
}

// ---- Accumulating ----

typedef struct {
    const Rule *inner;
    uint32_t side;
} Accumulated;

static bool accumulates(const Machine *machine, const Expression *pattern, const void *detail) {
    const Accumulated *term = detail;
    const Expression *other = expression_child(machine, pattern, !term->side);
    return expression_child(machine, pattern, term->side) == expression_at(machine, term->inner->pattern) &&
           other->op == OP_VARIABLE && other->value >= term->inner->variable_count;
}

NodeId cg_vector_rules_accumulate(Builder *builder, const Operation *operation) {
    for (uint32_t side = 0; side < 2; side++) {
        Handle term = operation->operands[side];
        if (!value_is_node(term) || !node_is(builder, term, OP_BY_RULE) || term < builder->scope)
            continue;
        uint32_t count = node_at(builder, term)->operand_count - 1;
        Accumulated wanted = {&builder->machine->rules[node_at(builder, node_operand(builder, term, count))->value],
                              side};
        const Rule *rule = find_by_shape(builder, operation->op, operation->type, accumulates, &wanted);
        if (!rule || rule->variable_count != count + 1 || rule->variables[count].kind != VARIABLE_NONTERMINAL)
            continue;
        NodeId nodes[MAXIMUM_VARIABLES + 1];
        for (uint32_t i = 0; i < count; i++)
            nodes[i] = node_operand(builder, term, i);
        nodes[count] = cg_builder_node(builder, operation->operands[!side]);
        return apply_rule(builder, rule, nodes);
    }
    return 0;
}

// ---- All lanes into one ----

typedef struct {
    Operator op;
    ValueType vector;
    bool takes_signs; // a term is not a lane, but its top bit in the place of its number
} Fold;

// The lane of the rule's one variable that a term stands for, or -1.
static int64_t lane_of_term(const Machine *machine, const Expression *term, const Fold *fold) {
    int64_t place = 0;
    if (fold->takes_signs) {
        if (term->op == OP_SHL && expression_child(machine, term, 1)->op == OP_CONSTANT) {
            place = expression_child(machine, term, 1)->value;
            term = expression_child(machine, term, 0);
        }
        const Expression *test = term->op == OP_ZEXT ? expression_child(machine, term, 0) : term;
        if (test == term || test->op != OP_SETLT || !is_number(machine, expression_child(machine, test, 1), 0))
            return -1;
        term = expression_child(machine, test, 0);
    }
    if (term->op != OP_EXTRACTELT)
        return -1;
    const Expression *source = expression_child(machine, term, 0), *index = expression_child(machine, term, 1);
    bool is_lane = source->op == OP_VARIABLE && source->type == fold->vector && index->op == OP_CONSTANT;
    return is_lane && (!fold->takes_signs || index->value == place) ? index->value : -1;
}

// Adds the lanes that it combines to the set. Gives false for a lane that is there already, or for anything else.
static bool collect_lanes(const Machine *machine, const Expression *tree, const Fold *fold, uint64_t *lanes) {
    if (tree->op == fold->op)
        return collect_lanes(machine, expression_child(machine, tree, 0), fold, lanes) &&
               collect_lanes(machine, expression_child(machine, tree, 1), fold, lanes);
    int64_t lane = lane_of_term(machine, tree, fold);
    if (lane < 0 || lane >= type_lanes(fold->vector) || *lanes >> lane & 1)
        return false;
    *lanes |= (uint64_t)1 << lane;
    return true;
}

// The result is a scalar, or the first lane of a vector.
static bool folds(const Machine *machine, const Expression *pattern, const void *detail) {
    const Fold *fold = detail;
    uint64_t lanes = 0;
    if (pattern->op == OP_INSERTELT && is_number(machine, expression_child(machine, pattern, 2), 0))
        pattern = expression_child(machine, pattern, 1);
    return collect_lanes(machine, pattern, fold, &lanes) && lanes == bits_mask(type_lanes(fold->vector));
}

static NodeId fold_by_rule(Builder *builder, Operator root, Fold fold, Handle vector) {
    const Rule *rule = find_by_shape(builder, root, root == OP_INSERTELT ? fold.vector : TYPE_NONE, folds, &fold);
    if (!rule || rule->variable_count != 1)
        return 0;
    return apply_rule(builder, rule, (NodeId[2]){cg_builder_node(builder, vector)});
}

Handle cg_vector_rules_reduce(Builder *builder, Operator op, Handle vector) {
    ValueType type = value_type(builder, vector);
    NodeId folded = fold_by_rule(builder, OP_INSERTELT, (Fold){op, type, false}, vector);
    return folded ? cg_lanes_piece(builder, folded, type_element(type), 0) : 0;
}

NodeId cg_vector_rules_signs(Builder *builder, Handle vector) {
    return fold_by_rule(builder, OP_OR, (Fold){OP_OR, value_type(builder, vector), true}, vector);
}

// ---- Lookups ----

// (select (setlt INDICES, 0), 0, (lookup TABLE, (and INDICES, LAST_LANE)))
static bool looks_up_unless_negative(const Machine *machine, const Expression *pattern, const void *detail) {
    (void)detail;
    const Expression *test = expression_child(machine, pattern, 0), *lookup = expression_child(machine, pattern, 2);
    if (test->op != OP_SETLT || lookup->op != OP_LOOKUP ||
        !is_number(machine, expression_child(machine, pattern, 1), 0))
        return false;
    const Expression *indices = expression_child(machine, test, 0), *table = expression_child(machine, lookup, 0);
    const Expression *wrapped = expression_child(machine, lookup, 1);
    return is_number(machine, expression_child(machine, test, 1), 0) && indices->op == OP_VARIABLE &&
           table->op == OP_VARIABLE && table != indices && table->type == pattern->type && wrapped->op == OP_AND &&
           expression_child(machine, wrapped, 0) == indices &&
           is_number(machine, expression_child(machine, wrapped, 1), type_lanes(pattern->type) - 1);
}

const Rule *cg_vector_rules_find_lookup(const Builder *builder) {
    ValueType bytes = cg_picks_register_type(builder, TYPE_INTEGER(8));
    const Rule *rule = bytes ? find_by_shape(builder, OP_SELECT, bytes, looks_up_unless_negative, NULL) : NULL;
    return rule && rule->variable_count == 2 ? rule : NULL;
}

NodeId cg_vector_rules_look_up(Builder *builder, const Rule *rule, Handle table, Handle indices) {
    NodeId nodes[3] = {cg_builder_node(builder, indices)};
    nodes[1] = cg_builder_node(builder, table);
    return apply_rule(builder, rule, nodes);
}
