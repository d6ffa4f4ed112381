// An update is one instruction if the machine has it. Failing that it is a loop from a linked load to a conditional
// store, which mir/linked_loops.h keeps whole, or else a loop round a compare-exchange. One that is narrower than the
// machine's instructions changes a field of the aligned word that holds it.
#include "lower/atomic_updates.h"

#include "lower/builder/blocks.h"
#include "lower/legalise/loops.h"
#include "lower/legalise/operations.h"
#include "lower/legalise/words.h"

static const float SELDOM = 0.03F;

// What an update does to a word.
typedef struct {
    AtomicUpdate word;  // its `operand` and `expected` are as wide as the field
    Handle shift, mask; // of the field; 0 if that is all of the word
} Change;

// ---- Instructions ----

static const AtomicInfo *info_of(const Builder *builder, const Rule *rule) {
    return &builder->machine->lowering->atomics[expression_at(builder->machine, rule->pattern)->value];
}

static bool is_as_strong(Ordering given, Ordering wanted) {
    return given == wanted || wanted <= ORDERING_RELAXED || (given >= ORDERING_ACQUIRE_RELEASE && given > wanted);
}

static bool takes_any_operands(const Rule *rule) {
    for (uint32_t i = 0; i < rule->variable_count; i++)
        if (rule->variables[i].kind != VARIABLE_NONTERMINAL)
            return false;
    return true;
}

// The one with the weakest ordering that will do, and of those one that gives no needless result. NULL if there is
// none.
static const Rule *find_rule(const Builder *builder, const AtomicUpdate *update, uint32_t op, Ordering ordering) {
    const Machine *machine = builder->machine;
    const Rule *best = NULL;
    for (uint32_t i = builder->cache->first_group[OP_ATOMIC]; i < builder->cache->end_group[OP_ATOMIC]; i++) {
        const RuleGroup *group = &machine->rule_groups[i];
        const Rule *first = &machine->rules[group->first_rule];
        for (const Rule *rule = first; rule < first + group->rule_count && (group->type || !update->is_wanted); rule++)
            if (info_of(builder, rule)->op == op && info_of(builder, rule)->type == update->integer &&
                is_as_strong(rule->ordering, ordering) && context_has_features(builder->context, rule->features) &&
                takes_any_operands(rule) &&
                (!best || rule->ordering < best->ordering || (rule->ordering == best->ordering && !group->type)))
                best = rule;
    }
    return best;
}

static const Rule *find_linked_load(const Builder *builder, const AtomicUpdate *update) {
    Ordering ordering = update->ordering;
    if (ordering == ORDERING_SEQUENTIAL)
        return find_rule(builder, update, OP_LOAD, update->load_ordering ? update->load_ordering : ordering);
    return find_rule(builder, update, OP_LOAD,
                     is_as_strong(ordering, ORDERING_ACQUIRE) ? ORDERING_ACQUIRE : ORDERING_RELAXED);
}

static const Rule *find_conditional_store(const Builder *builder, const AtomicUpdate *update) {
    return find_rule(builder, update, OP_STORE,
                     is_as_strong(update->ordering, ORDERING_RELEASE) ? ORDERING_RELEASE : ORDERING_RELAXED);
}

// Gives the instruction's result, as wide as `update` unless it is a conditional store's.
static Handle apply(Builder *builder, const Rule *rule, const AtomicUpdate *update, const Handle *values) {
    const Expression *pattern = expression_at(builder->machine, rule->pattern);
    const AtomicInfo *info = info_of(builder, rule);
    NodeId operands[MAXIMUM_VARIABLES];
    for (uint32_t i = 0; i < pattern->child_count; i++) {
        ValueType type = expression_child(builder->machine, pattern, i)->type;
        Handle value = i ? values[(i - 1) >> info->is_pair] : update->access.address;
        if (i && info->is_pair)
            value = cg_build_extract_bits(builder, type, value, (i - 1) % 2 * type);
        operands[i] = cg_builder_node(builder, cg_build_resize(builder, i ? OP_ANYEXT : OP_ZEXT, type, value));
    }
    Node node = {
        .op = OP_ATOMIC, .ordering = rule->ordering, .type = pattern->type, .detail = (uint32_t)pattern->value};
    Handle result = cg_builder_append(builder, node, operands, pattern->child_count);
    if (!pattern->type || info->op == OP_STORE)
        return pattern->type ? result : cg_build_undefined(builder, update->integer);
    if (info->is_pair) {
        Node high = {.op = OP_RESULT, .type = node.type, .detail = info->high_register, .value = info->high_output};
        return cg_build_join(builder, update->integer, (Handle[]){result, cg_builder_append(builder, high, NULL, 0)},
                             2);
    }
    if (info->extension)
        cg_builder_assume_extended(builder, result, (Operator)info->extension, update->integer);
    return cg_build_resize(builder, OP_ANYEXT, update->integer, result);
}

// 0 if no one instruction does it.
static Handle update_at_once(Builder *builder, const AtomicUpdate *update) {
    Handle operand = update->operand;
    const Rule *rule = find_rule(builder, update, update->op, update->ordering);
    if (!rule && update->op == OP_SUB && (rule = find_rule(builder, update, OP_ADD, update->ordering)))
        operand = cg_build_binary(builder, OP_SUB, cg_build_constant(builder, update->integer, 0), operand);
    if (!rule)
        return 0;
    if (info_of(builder, rule)->inverts)
        operand = cg_build_with_constant(builder, OP_XOR, operand, -1);
    operand = cg_build_bitconvert(builder, update->integer, operand);
    return apply(builder, rule, update, (Handle[]){update->expected ? update->expected : operand, operand});
}

// ---- The new value ----

static Handle into_field(Builder *builder, const Change *change, Operator extension, Handle value) {
    if (!change->mask)
        return value;
    return cg_build_binary(builder, OP_SHL, cg_build_resize(builder, extension, change->word.integer, value),
                           change->shift);
}

static Handle from_field(Builder *builder, const Change *change, Handle word) {
    if (!change->mask)
        return word;
    return cg_build_resize(builder, OP_ANYEXT, TYPE_INTEGER(type_bits(value_type(builder, change->word.operand))),
                           cg_build_binary(builder, OP_SRL, word, change->shift));
}

static Handle is_unexpected(Builder *builder, const Change *change, Handle old) {
    return cg_build_binary(builder, OP_SETNE, change->mask ? cg_build_binary(builder, OP_AND, old, change->mask) : old,
                           into_field(builder, change, OP_ZEXT, change->word.expected));
}

static bool is_extreme(uint32_t op) {
    return op == OP_SMIN || op == OP_SMAX || op == OP_UMIN || op == OP_UMAX;
}

// A minimum or a maximum with no branch. Signed fields compare as unsigned ones once their top bits are flipped.
static Handle extreme_of_field(Builder *builder, const Change *change, Handle old) {
    Operator op = (Operator)change->word.op;
    ValueType type = value_type(builder, change->word.operand);
    uint64_t top = operator_has(op, OPERATOR_SIGNED) ? (uint64_t)1 << (type - 1) : 0;
    Handle flip = into_field(builder, change, OP_ZEXT, cg_build_constant(builder, type, (int64_t)top));
    Handle sides[] = {cg_build_binary(builder, OP_AND, old, change->mask),
                      into_field(builder, change, OP_ZEXT, change->word.operand)};
    bool is_least = op == OP_SMIN || op == OP_UMIN;
    Handle replaces = cg_build_binary(builder, OP_SETULT, cg_build_binary(builder, OP_XOR, sides[is_least], flip),
                                      cg_build_binary(builder, OP_XOR, sides[!is_least], flip));
    Handle flipped = cg_build_binary(builder, OP_AND, cg_build_binary(builder, OP_XOR, sides[0], sides[1]),
                                     cg_build_resize(builder, OP_SEXT, change->word.integer, replaces));
    return cg_build_binary(builder, OP_XOR, old, flipped);
}

// The word as the update leaves it, if any comparison succeeds.
static Handle changed(Builder *builder, const Change *change, Handle old) {
    uint32_t op = change->word.op;
    Handle value = change->word.operand;
    if (change->mask && is_extreme(op))
        return extreme_of_field(builder, change, old);
    ValueType type = value_type(builder, value);
    if (op != OP_NONE && op != OP_COMPARE_EXCHANGE)
        value = cg_build_binary(builder, op == OP_COUNT ? OP_AND : (Operator)op,
                                cg_build_bitconvert(builder, type, from_field(builder, change, old)), value);
    if (op == OP_COUNT)
        value = cg_build_with_constant(builder, OP_XOR, value, -1);
    value = into_field(builder, change, OP_ANYEXT, cg_build_bitconvert(builder, TYPE_INTEGER(type_bits(type)), value));
    if (!change->mask)
        return value;
    Handle flipped = cg_build_binary(builder, OP_AND, cg_build_binary(builder, OP_XOR, old, value), change->mask);
    return cg_build_binary(builder, OP_XOR, old, flipped);
}

static Handle changed_or_kept(Builder *builder, const Change *change, Handle old) {
    Handle value = changed(builder, change, old);
    return change->word.expected ? cg_build_select(builder, is_unexpected(builder, change, old), old, value) : value;
}

// ---- Loops ----

static bool selects_without_branch(const Builder *builder) {
    ValueType word = builder->cache->word;
    return cg_coverage_find(builder, OP_SELECT, word, TYPE_CONDITION, OP_SETLT, word) &&
           cg_coverage_find(builder, OP_SELECT, word, TYPE_CONDITION, OP_SETULT, word) &&
           cg_coverage_find(builder, OP_SELECT, word, TYPE_CONDITION, OP_SETNE, word);
}

static bool has_linked_loop(const Builder *builder, const AtomicUpdate *update) {
    return find_linked_load(builder, update) && find_conditional_store(builder, update) &&
           (!coverage_is_wide(builder, update->integer) || selects_without_branch(builder));
}

// Processors promise that such a loop ends only if it is short and plain, and it may have no call or further branch.
static bool suits_linked_loop(const Builder *builder, const Change *change) {
    uint32_t op = change->word.op;
    if (op == OP_NONE || op == OP_COMPARE_EXCHANGE)
        return true;
    if (coverage_is_wide(builder, change->word.integer) || !type_is_integer(value_type(builder, change->word.operand)))
        return false;
    ValueType word = builder->cache->word;
    if (is_extreme(op) && change->mask)
        return cg_coverage_find(builder, OP_ZEXT, word, TYPE_CONDITION, OP_SETULT, word);
    return !is_extreme(op) || selects_without_branch(builder);
}

// Two registers are known to have been loaded together only once the store succeeds. So there a comparison that fails
// does not leave the loop, but stores what it found.
static Handle update_in_linked_loop(Builder *builder, const Change *change) {
    const Rule *load = find_linked_load(builder, &change->word),
               *store = find_conditional_store(builder, &change->word);
    BlockId head = cg_builder_new_block(builder), exit = cg_builder_new_block(builder);
    cg_build_jump(builder, head);
    cg_builder_start_block(builder, head);
    Handle old = apply(builder, load, &change->word, &change->word.operand);
    bool leaves_early = change->word.expected && !info_of(builder, load)->is_pair;
    if (leaves_early) {
        BlockId rest = cg_builder_new_block(builder);
        cg_build_branch(builder, is_unexpected(builder, change, old), exit, rest, SELDOM);
        cg_builder_start_block(builder, rest);
    }
    Handle value = (leaves_early ? changed : changed_or_kept)(builder, change, old);
    Handle status = apply(builder, store, &change->word, &value);
    Operator fails = info_of(builder, store)->inverts ? OP_SETNE : OP_SETEQ;
    cg_build_branch(builder, cg_build_with_constant(builder, fails, status, 0), head, exit, SELDOM);
    cg_builder_start_block(builder, exit);
    return old;
}

// A round that fails needs no ordering, since only the last one counts.
static Handle update_by_retrying(Builder *builder, const Change *change, CompareExchanger *compare_exchange) {
    const AtomicUpdate *word = &change->word;
    Handle guess = cg_build_load(builder, word->integer, word->access.address, word->access.alignment, NODE_VOLATILE);
    Loop loop = cg_loop_begin(builder, &guess, 1);
    Handle found = compare_exchange(builder, word, loop.values[0], changed_or_kept(builder, change, loop.values[0]));
    cg_loop_repeat_if(builder, &loop, cg_build_binary(builder, OP_SETNE, found, loop.values[0]), &found);
    return found;
}

Handle cg_atomic_updates_retry(Builder *builder, const AtomicUpdate *update, CompareExchanger *compare_exchange) {
    return update_by_retrying(builder, &(Change){.word = *update}, compare_exchange);
}

static Handle exchange_if_equal(Builder *builder, const AtomicUpdate *update, Handle expected, Handle replacement) {
    AtomicUpdate exchange = *update;
    exchange.op = OP_COMPARE_EXCHANGE;
    exchange.expected = expected;
    exchange.operand = replacement;
    exchange.is_wanted = true;
    return cg_atomic_updates_lower(builder, &exchange);
}

// ---- Words and fields ----

// The narrowest integer that holds the update's, and on which any update can be made. TYPE_NONE if there is none.
static ValueType word_for(const Builder *builder, const AtomicUpdate *update) {
    AtomicUpdate word = *update;
    word.is_wanted = true;
    do {
        if (find_rule(builder, &word, OP_COMPARE_EXCHANGE, word.ordering) || has_linked_loop(builder, &word))
            return word.integer;
        word.integer *= 2;
    } while (word.integer <= builder->cache->word);
    return TYPE_NONE;
}

bool cg_atomic_updates_are_native(const Builder *builder, const AtomicUpdate *update) {
    return update->integer >= 8 && bits_is_power_of_two(update->integer) && !words_shift(builder, update->access) &&
           update->access.alignment >= type_bytes(update->integer) && word_for(builder, update);
}

static Change change_of_field(Builder *builder, const AtomicUpdate *update, ValueType word) {
    Change change = {.word = *update};
    int64_t size = type_bytes(word);
    Handle address = update->access.address, place = cg_build_constant(builder, word, 0);
    if (update->access.alignment < size) {
        place = cg_build_with_constant(builder, OP_AND, cg_build_resize(builder, OP_ZEXT, word, address), size - 1);
        address = cg_build_with_constant(builder, OP_AND, address, -size);
    }
    if (builder->machine->big_endian)
        place = cg_build_with_constant(builder, OP_XOR, place, size - type_bytes(update->integer));
    change.word.integer = word;
    change.word.access = (Access){.address = address, .alignment = (uint32_t)size};
    change.shift = cg_build_with_constant(builder, OP_SHL, place, 3);
    change.mask = cg_build_binary(builder, OP_SHL,
                                  cg_build_constant(builder, word, (int64_t)bits_mask(update->integer)), change.shift);
    return change;
}

// Logic can leave the rest of the word alone by its operand.
static Handle update_field_by_logic(Builder *builder, const Change *change) {
    AtomicUpdate word = change->word;
    word.operand = into_field(builder, change, OP_ZEXT, word.operand);
    if (word.op == OP_AND)
        word.operand =
            cg_build_binary(builder, OP_OR, word.operand, cg_build_with_constant(builder, OP_XOR, change->mask, -1));
    return cg_atomic_updates_lower(builder, &word);
}

Handle cg_atomic_updates_lower(Builder *builder, const AtomicUpdate *update) {
    Handle old = update_at_once(builder, update);
    if (old)
        return old;
    ValueType word = word_for(builder, update);
    Change change = word == update->integer ? (Change){.word = *update} : change_of_field(builder, update, word);
    if (change.mask && (update->op == OP_AND || update->op == OP_OR || update->op == OP_XOR))
        old = update_field_by_logic(builder, &change);
    else if (has_linked_loop(builder, &change.word) && suits_linked_loop(builder, &change))
        old = update_in_linked_loop(builder, &change);
    else
        old = update_by_retrying(builder, &change, exchange_if_equal);
    return from_field(builder, &change, old);
}
