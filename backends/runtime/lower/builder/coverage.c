#include "lower/builder/coverage.h"

#include "machine/evaluate.h"

#include <stdio.h>
#include <string.h>

static const Coverage **slot_for(const LoweringCache *cache, const Coverage *key) {
    uint32_t hash = (uint32_t)(key->op << 8 | key->inner) * 0x9e3779b1U + key->type * 0x85ebca6bU +
                    key->operand_type * 0xc2b2ae35U + key->inner_type * 0x27d4eb2fU;
    // The table is at most a quarter full.
    for (uint32_t at = hash >> 16 ^ hash;; at++) {
        const Coverage **slot = &cache->coverage[at & cache->coverage_mask];
        const Coverage *entry = *slot;
        if (!entry ||
            (entry->op == key->op && entry->type == key->type && entry->operand_type == key->operand_type &&
             entry->inner == key->inner && entry->inner_type == key->inner_type && entry->space == key->space))
            return slot;
    }
}

static void index_coverage(Context *context, LoweringCache *cache) {
    const Machine *machine = context->machine;
    cache->coverage_mask = (uint32_t)bits_mask(bits_length(machine->coverage_count) + 2);
    cache->coverage = ARENA_NEW(&context->worker_arena, const Coverage *, cache->coverage_mask + 1);
    for (uint32_t i = 0; i < machine->coverage_count; i++) {
        const Coverage *entry = &machine->coverage[i];
        const Coverage **slot = slot_for(cache, entry);
        if (context_has_features(context, entry->features) &&
            (!*slot || entry->alignment < (*slot)->alignment ||
             (entry->alignment == (*slot)->alignment && entry->cost < (*slot)->cost)))
            *slot = entry;
    }
}

static void index_operators(const Machine *machine, LoweringCache *cache) {
    for (uint32_t i = 0; i < machine->rule_group_count; i++) {
        Operator op = machine->rule_groups[i].op;
        cache->first_group[op] = cache->end_group[op] ? cache->first_group[op] : i;
        cache->end_group[op] = i + 1;
    }
    for (uint32_t i = 0; i < machine->lowering->expansion_count; i++)
        cache->first_expansion[machine->lowering->expansions[i].op + 1]++;
    for (uint32_t op = 0; op < OP_COUNT; op++)
        cache->first_expansion[op + 1] += cache->first_expansion[op];
}

// A type whose loads all need a feature that is off is not legal: a value of it could not be reloaded after a spill.
static bool is_available(const Context *context, const TypeInfo *type) {
    const Machine *machine = context->machine;
    bool has_load = false;
    for (const Coverage *entry = machine->coverage; entry < machine->coverage + machine->coverage_count; entry++) {
        if (entry->op != OP_LOAD || entry->type != type->type)
            continue;
        if (context_has_features(context, entry->features))
            return true;
        has_load = true;
    }
    return !has_load;
}

static void find_legal_types(Context *context, LoweringCache *cache) {
    const Machine *machine = context->machine;
    cache->legal = ARENA_NEW(&context->worker_arena, bool, machine->type_count);
    for (uint32_t i = 0; i < machine->type_count; i++)
        cache->legal[i] = machine->types[i].legal && is_available(context, &machine->types[i]);
}

static void find_integer_types(Context *context, LoweringCache *cache) {
    const Machine *machine = context->machine;
    cache->pair = machine->registers->pair_type;
    for (uint32_t i = 0; i < machine->type_count; i++) {
        ValueType type = machine->types[i].type;
        if (!cache->legal[i] || type <= TYPE_CONDITION || type > WIDEST_WORD || type == cache->pair)
            continue;
        cache->word = type > cache->word ? type : cache->word;
        for (uint32_t bits = 1; bits <= type; bits++)
            if (!cache->holding[bits] || type < cache->holding[bits])
                cache->holding[bits] = type;
    }
    cache->is_narrow = cache->word <= 8 && cache->word < machine->pointer_bits;
    cache->address = TYPE_INTEGER(machine->data_address_bits);
    if (cache->holding[cache->address] != cache->address && cache->address != cache->pair)
        cg_fail_at(&context->failure, 0, "no instruction of %s puts an address, an %s, in a register", machine->name,
                   cg_type_name(cache->address).text);
}

// Looks for rules such as (sext (i32 (trunc (add a, b)))), on a machine whose narrowest registers are wider than that.
static void find_extended_forms(const Context *context, LoweringCache *cache) {
    const Machine *machine = context->machine;
    for (uint32_t group = cache->first_group[OP_SEXT]; group < cache->end_group[OP_SEXT]; group++)
        for (uint32_t i = 0; i < machine->rule_groups[group].rule_count; i++) {
            const Rule *rule = &machine->rules[machine->rule_groups[group].first_rule + i];
            const Expression *root = expression_at(machine, rule->pattern);
            const Expression *narrow = expression_child(machine, root, 0);
            if (narrow->op != OP_TRUNC || narrow->type * 2 != root->type || root->type > WIDEST_WORD ||
                cache->holding[narrow->type] != root->type || !context_has_features(context, rule->features))
                continue;
            const Expression *inner = expression_child(machine, narrow, 0);
            if (inner->child_count != 2)
                continue;
            const Expression *right = expression_child(machine, inner, 1);
            if (right->op == OP_CONSTANT ||
                (right->op == OP_VARIABLE && rule->variables[right->value].kind != VARIABLE_NONTERMINAL))
                continue;
            cache->has_extended_form[inner->op] = true;
            if (inner->op == OP_ADD)
                cache->extended_type = narrow->type;
        }
}

static bool has_extended_addend(const Machine *machine, const Expression *pattern) {
    for (uint32_t i = 0; i < pattern->child_count; i++) {
        const Expression *child = expression_child(machine, pattern, i);
        if ((pattern->op == OP_ADD && child->op == OP_ZEXT && child->type == machine->registers->pair_type) ||
            has_extended_addend(machine, child))
            return true;
    }
    return false;
}

static bool indexes_pairs(const Context *context) {
    const Machine *machine = context->machine;
    for (const RuleGroup *group = machine->rule_groups; group < machine->rule_groups + machine->rule_group_count;
         group++)
        for (uint32_t i = group->first_rule; i < group->first_rule + group->rule_count; i++)
            if (context_has_features(context, machine->rules[i].features) &&
                has_extended_addend(machine, expression_at(machine, machine->rules[i].pattern)))
                return true;
    return false;
}

static uint32_t register_count(const Machine *machine, const Nonterminal *bank) {
    return bank && bank->kind == NONTERMINAL_BANK ? machine->registers->classes[bank->register_class].order_count : 0;
}

static void find_accumulator(const Machine *machine, LoweringCache *cache) {
    enum { ROOMY = 8 };
    const Nonterminal *computing = NULL, *largest = NULL;
    for (uint32_t at = cache->first_group[OP_XOR]; at < cache->end_group[OP_XOR]; at++) {
        const RuleGroup *group = &machine->rule_groups[at];
        for (uint32_t i = 0; group->type == cache->word && i < group->rule_count; i++) {
            const Nonterminal *bank = &machine->nonterminals[machine->rules[group->first_rule + i].result];
            computing = register_count(machine, bank) > register_count(machine, computing) ? bank : computing;
        }
    }
    for (const TypeInfo *type = machine->types; type < machine->types + machine->type_count; type++)
        for (uint32_t i = 0; type->type == cache->word && i < type->nonterminal_count; i++) {
            const Nonterminal *bank = &machine->nonterminals[type->first_nonterminal + i];
            largest = register_count(machine, bank) > register_count(machine, largest) ? bank : largest;
        }
    if (register_count(machine, computing) == 1 && register_count(machine, largest) >= ROOMY) {
        cache->accumulator = computing;
        cache->store_room = largest;
    }
}

static void find_vector_type(const Machine *machine, LoweringCache *cache) {
    for (uint32_t i = 0; i < machine->type_count; i++) {
        ValueType type = machine->types[i].type;
        if (cache->legal[i] && type_is_vector(type) && type_element_bits(type) % 8 == 0 &&
            type_bytes(type) > cache->vector_bytes && type_bytes(type) <= WIDEST_VECTOR_BYTES &&
            !cg_tuple_shapes_of_type(&cache->tuples, type)) {
            cache->vector_type = type;
            cache->vector_bytes = type_bytes(type);
        }
    }
}

// Looks for (add (add BASE, OFFSET), INDEX).
static bool has_full_addresses(const Context *context, const LoweringCache *cache) {
    const Machine *machine = context->machine;
    for (uint32_t at = cache->first_group[OP_ADD]; at < cache->end_group[OP_ADD]; at++) {
        const RuleGroup *group = &machine->rule_groups[at];
        for (uint32_t i = 0; group->type == cache->address && i < group->rule_count; i++) {
            const Rule *rule = &machine->rules[group->first_rule + i];
            const Expression *sum = expression_child(machine, expression_at(machine, rule->pattern), 0);
            const Expression *offset = sum->op == OP_ADD ? expression_child(machine, sum, 1) : NULL;
            if (offset && offset->op == OP_VARIABLE && rule->variables[offset->value].kind == VARIABLE_CONSTANT &&
                machine->nonterminals[rule->result].kind == NONTERMINAL_MODE &&
                context_has_features(context, rule->features))
                return true;
        }
    }
    return false;
}

LoweringCache *cg_coverage_prepare(Context *context) {
    if (!context->caches.lowering) {
        LoweringCache *cache = ARENA_NEW(&context->worker_arena, LoweringCache, 1);
        find_legal_types(context, cache);
        find_integer_types(context, cache);
        index_coverage(context, cache);
        index_operators(context->machine, cache);
        find_extended_forms(context, cache);
        find_accumulator(context->machine, cache);
        cache->indexes_pairs = cache->pair && indexes_pairs(context);
        cache->tuples = cg_tuple_shapes_find(context, &context->worker_arena);
        find_vector_type(context->machine, cache);
        cache->has_full_addresses = cache->vector_bytes && has_full_addresses(context, cache);
        context->caches.lowering = cache;
    }
    return context->caches.lowering;
}

bool cg_builder_is_legal(const Builder *builder, ValueType type) {
    if (!type_is_float(type) && !type_is_vector(type))
        return type && cg_builder_holding_type(builder, type) == type;
    const Machine *machine = builder->machine;
    for (uint32_t i = 0; i < machine->type_count; i++)
        if (machine->types[i].type == type)
            return builder->cache->legal[i] && type_element_bits(type) > 1 &&
                   !cg_tuple_shapes_of_type(&builder->cache->tuples, type);
    return false;
}

ValueType cg_builder_holding_type(const Builder *builder, ValueType type) {
    return type <= WIDEST_WORD ? builder->cache->holding[type] : TYPE_NONE;
}

const Coverage *cg_coverage_find(const Builder *builder, Operator op, ValueType type, ValueType operand_type,
                                 Operator inner, ValueType inner_type) {
    Coverage key = {.op = (uint8_t)op,
                    .inner = (uint8_t)inner,
                    .type = type,
                    .operand_type = operand_type,
                    .inner_type = inner_type};
    return *slot_for(builder->cache, &key);
}

const Coverage *cg_coverage_find_like(const Builder *builder, const Coverage *key) {
    return *slot_for(builder->cache, key);
}

bool cg_builder_covers(const Builder *builder, Operator op, ValueType type, ValueType operand_type) {
    return cg_coverage_find(builder, op, type, operand_type, OP_NONE, TYPE_NONE) != NULL;
}

uint32_t cg_coverage_cost(const Builder *builder, Operator op, ValueType type) {
    const Coverage *entry = cg_coverage_find(builder, op, type, type, OP_NONE, TYPE_NONE);
    return entry ? entry->cost : COST_IMPOSSIBLE;
}

// ---- Rules that take only some operands ----

static int64_t answer_for_symbol(void *symbol, const Expression *leaf) {
    return symbol_answer(symbol, leaf->op);
}

static bool takes_symbol(const Builder *builder, const Variable *variable, SymbolId symbol, int64_t offset) {
    void *asker = (void *)module_symbol(builder->context, symbol);
    return !variable->accepts ||
           cg_evaluate_formula(builder->machine, variable->accepts, offset, answer_for_symbol, asker);
}

// `folds` says that every node of the tree has no other user.
typedef struct {
    const Builder *builder;
    const Rule *rule;
    bool folds;
    NodeId first_folded; // unless it is 0: the operations from here on must not be left to other rules
    bool is_plain;       // the rule must cost no more than a plain instruction, and take its constants itself
} TreeMatch;

static bool children_match(const TreeMatch *match, const Expression *pattern, const NodeId *operands, uint32_t count);

// Whether some rule puts the condition in that flag or mode.
static bool gives_condition(const Builder *builder, NonterminalId nonterminal, const Node *node) {
    const Machine *machine = builder->machine;
    for (uint32_t at = builder->cache->first_group[node->op]; at < builder->cache->end_group[node->op]; at++)
        for (uint32_t i = 0; i < machine->rule_groups[at].rule_count; i++) {
            const Rule *rule = &machine->rules[machine->rule_groups[at].first_rule + i];
            if (rule->result == nonterminal && !rule->guard && context_has_features(builder->context, rule->features) &&
                children_match(&(TreeMatch){builder, rule, .folds = true}, expression_at(machine, rule->pattern),
                               &builder->output->operands.items[node->first_operand], node->operand_count))
                return true;
        }
    return false;
}

static bool variable_matches(const TreeMatch *match, const Variable *variable, const Node *node) {
    const Machine *machine = match->builder->machine;
    if (variable->kind == VARIABLE_CONSTANT)
        return node->op == OP_CONSTANT && evaluate_accepts(machine, variable->accepts, node->value);
    if (variable->kind == VARIABLE_SYMBOL)
        return match->folds && node->op == OP_SYMBOL &&
               takes_symbol(match->builder, variable, node->detail, node->value);
    return variable->kind == VARIABLE_NONTERMINAL &&
           (machine->nonterminals[variable->nonterminal].kind == NONTERMINAL_BANK ||
            (match->folds && node->type == TYPE_CONDITION &&
             gives_condition(match->builder, variable->nonterminal, node)));
}

// A pattern can count on matching an inner node only if the selector repeats that node in each user. Any other might be
// shared, and so be computed on its own.
static bool is_repeated(const Builder *builder, NodeId id) {
    const Node *node = node_at(builder, id);
    return !coverage_has_registers(builder, node->type) || node->op == OP_UNDEF ||
           (node->op == OP_SPLAT && node_is(builder, node_operand(builder, id, 0), OP_CONSTANT));
}

static bool children_match(const TreeMatch *match, const Expression *pattern, const NodeId *operands, uint32_t count) {
    const Builder *builder = match->builder;
    if (pattern->child_count != count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const Expression *child = expression_child(builder->machine, pattern, i);
        const Node *node = node_at(builder, operands[i]);
        if (child->type != node->type)
            return false;
        if (child->op == OP_VARIABLE) {
            const Variable *variable = &match->rule->variables[child->value];
            bool must_fold = match->first_folded && operands[i] >= match->first_folded && node->operand_count &&
                             node->type != TYPE_CONDITION;
            bool must_load = match->is_plain && node->op == OP_CONSTANT && variable->kind != VARIABLE_CONSTANT;
            if (must_fold || must_load || !variable_matches(match, variable, node))
                return false;
        } else if (child->op != node->op) {
            return false;
        } else if (child->op == OP_CONSTANT) {
            if (child->value != node->value)
                return false;
        } else if (!(match->folds || is_repeated(builder, operands[i])) ||
                   !children_match(match, child, &builder->output->operands.items[node->first_operand],
                                   node->operand_count)) {
            return false;
        }
    }
    return true;
}

static bool rule_matches(const TreeMatch *match, const Node *root, const NodeId *operands) {
    const Builder *builder = match->builder;
    const Machine *machine = builder->machine;
    const Rule *rule = match->rule;
    if (rule->guard || rule->is_on_halves || !context_has_features(builder->context, rule->features) ||
        machine->nonterminals[rule->result].kind != NONTERMINAL_BANK || (match->is_plain && rule->cost > PLAIN_COST))
        return false;
    const Expression *pattern = expression_at(machine, rule->pattern);
    if (pattern->op == OP_VARIABLE)
        return rule->variables[pattern->value].kind == VARIABLE_CONSTANT &&
               variable_matches(match, &rule->variables[pattern->value], root);
    if (pattern->op == OP_CONSTANT)
        return pattern->value == root->value;
    return children_match(match, pattern, operands, root->operand_count);
}

static bool some_rule_matches(TreeMatch match, const Node *root, const NodeId *operands) {
    const Machine *machine = match.builder->machine;
    for (uint32_t at = match.builder->cache->first_group[root->op]; at < match.builder->cache->end_group[root->op];
         at++) {
        const RuleGroup *group = &machine->rule_groups[at];
        for (uint32_t i = 0; group->type == root->type && i < group->rule_count; i++) {
            match.rule = &machine->rules[group->first_rule + i];
            if (rule_matches(&match, root, operands))
                return true;
        }
    }
    return false;
}

bool cg_coverage_accepts(const Builder *builder, Operator op, ValueType type, const NodeId *operands, uint32_t count) {
    ValueType inner_type = TYPE_NONE;
    Operator inner = OP_NONE;
    for (uint32_t i = 0; i < count && !inner; i++)
        if (!cg_builder_is_legal(builder, node_at(builder, operands[i])->type)) {
            inner = node_at(builder, operands[i])->op;
            if (node_at(builder, operands[i])->operand_count)
                inner_type = node_at(builder, node_operand(builder, operands[i], 0))->type;
        }
    return cg_coverage_find(builder, op, type, node_at(builder, operands[0])->type, inner, inner_type) ||
           some_rule_matches((TreeMatch){.builder = builder},
                             &(Node){.op = (uint8_t)op, .type = type, .operand_count = count}, operands);
}

bool cg_coverage_accepts_tree(const Builder *builder, Operator op, ValueType type, const NodeId *operands,
                              uint32_t count, NodeId first_folded) {
    return some_rule_matches((TreeMatch){builder, .folds = true, .first_folded = first_folded},
                             &(Node){.op = (uint8_t)op, .type = type, .operand_count = count}, operands);
}

bool cg_coverage_is_one_step(const Builder *builder, Operator op, ValueType type, const NodeId *operands,
                             uint32_t count) {
    return some_rule_matches((TreeMatch){builder, .is_plain = true},
                             &(Node){.op = (uint8_t)op, .type = type, .operand_count = count}, operands);
}

static bool is_tested_by_branch(const Builder *builder, NonterminalId nonterminal) {
    const Machine *machine = builder->machine;
    for (uint32_t at = builder->cache->first_group[OP_BRCOND]; at < builder->cache->end_group[OP_BRCOND]; at++)
        for (uint32_t i = 0; i < machine->rule_groups[at].rule_count; i++) {
            const Rule *rule = &machine->rules[machine->rule_groups[at].first_rule + i];
            const Expression *tested = expression_child(machine, expression_at(machine, rule->pattern), 0);
            if (tested->op == OP_VARIABLE && rule->variables[tested->value].nonterminal == nonterminal &&
                context_has_features(builder->context, rule->features))
                return true;
        }
    return false;
}

bool cg_coverage_branches_on(const Builder *builder, NodeId condition) {
    const Machine *machine = builder->machine;
    const Node *root = node_at(builder, condition);
    for (uint32_t at = builder->cache->first_group[root->op]; at < builder->cache->end_group[root->op]; at++) {
        const RuleGroup *group = &machine->rule_groups[at];
        for (uint32_t i = 0; group->type == TYPE_CONDITION && i < group->rule_count; i++) {
            const Rule *rule = &machine->rules[group->first_rule + i];
            if (!rule->guard && context_has_features(builder->context, rule->features) &&
                children_match(&(TreeMatch){builder, rule, .folds = false}, expression_at(machine, rule->pattern),
                               &builder->output->operands.items[root->first_operand], root->operand_count) &&
                is_tested_by_branch(builder, rule->result))
                return true;
        }
    }
    return false;
}

bool cg_coverage_takes_constant(const Builder *builder, Operator op, ValueType type) {
    const Machine *machine = builder->machine;
    for (uint32_t at = builder->cache->first_group[op]; at < builder->cache->end_group[op]; at++) {
        const RuleGroup *group = &machine->rule_groups[at];
        for (uint32_t i = 0; group->type == type && i < group->rule_count; i++) {
            const Rule *rule = &machine->rules[group->first_rule + i];
            const Expression *second = expression_child(machine, expression_at(machine, rule->pattern), 1);
            if (second->op == OP_VARIABLE && rule->variables[second->value].kind == VARIABLE_CONSTANT &&
                !rule->is_on_halves && machine->nonterminals[rule->result].kind == NONTERMINAL_BANK &&
                context_has_features(builder->context, rule->features))
                return true;
        }
    }
    return false;
}

// A bank does, and so does a mode that an instruction computes, as x86's lea does.
static bool leads_to_register(const Builder *builder, NonterminalId nonterminal) {
    const Machine *machine = builder->machine;
    const LoweringCache *cache = builder->cache;
    bool leads = machine->nonterminals[nonterminal].kind == NONTERMINAL_BANK;
    for (uint32_t group = cache->first_group[OP_VARIABLE]; !leads && group < cache->end_group[OP_VARIABLE]; group++)
        for (uint32_t i = 0; i < machine->rule_groups[group].rule_count; i++) {
            const Rule *chain = &machine->rules[machine->rule_groups[group].first_rule + i];
            leads |= chain->variables->nonterminal == nonterminal &&
                     machine->nonterminals[chain->result].kind == NONTERMINAL_BANK &&
                     context_has_features(builder->context, chain->features);
        }
    return leads;
}

bool cg_coverage_accepts_symbol(const Builder *builder, Operator op, SymbolId symbol, int64_t offset) {
    const Machine *machine = builder->machine;
    for (uint32_t group = builder->cache->first_group[op]; group < builder->cache->end_group[op]; group++)
        for (uint32_t i = 0; i < machine->rule_groups[group].rule_count; i++) {
            const Rule *rule = &machine->rules[machine->rule_groups[group].first_rule + i];
            if (rule->variable_count && rule->variables->kind == VARIABLE_SYMBOL &&
                context_has_features(builder->context, rule->features) &&
                (op != OP_SYMBOL || leads_to_register(builder, rule->result)) &&
                takes_symbol(builder, rule->variables, symbol, offset))
                return true;
        }
    return false;
}

bool cg_coverage_accepts_constant(const Builder *builder, ValueType type, int64_t bits) {
    return cg_builder_covers(builder, OP_CONSTANT, type, TYPE_NONE) ||
           some_rule_matches((TreeMatch){.builder = builder}, &(Node){.op = OP_CONSTANT, .type = type, .value = bits},
                             NULL);
}

_Noreturn void cg_coverage_fail(Builder *builder, Operator op, ValueType type, const Handle *operands, uint32_t count) {
    const char *name = cg_operator_infos[op].name;
    char arguments[128] = "";
    for (uint32_t i = 0; i < count && i < 3; i++) {
        size_t length = strlen(arguments);
        (void)snprintf(arguments + length, sizeof arguments - length, "%s %s:$%c", i ? "," : "",
                       cg_type_name(value_type(builder, operands[i])).text, (char)('a' + i));
    }
    char pattern[192];
    if (operator_has(op, OPERATOR_TESTS))
        (void)snprintf(pattern, sizeof pattern, "(brcond (%s%s), bb:$to)", name, arguments);
    else if (type == TYPE_NONE)
        (void)snprintf(pattern, sizeof pattern, "(%s%s)", name, arguments);
    else
        (void)snprintf(pattern, sizeof pattern, "(%s (%s%s))", cg_type_name(type).text, name, arguments);
    bool names_operand = count && (type == TYPE_NONE || operator_has(op, OPERATOR_TESTS));
    cg_fail_at(&builder->context->failure, builder->line,
               "%s has no rule for %s on %s; an instruction, a Pat or an Expansion for %s would cover it",
               builder->machine->name, name, cg_type_name(names_operand ? value_type(builder, operands[0]) : type).text,
               pattern);
}
