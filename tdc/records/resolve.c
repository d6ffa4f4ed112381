// Rebuilds the parts of a value that mention what a resolver substitutes, left to right, and shares the rest.
#include "tdc/records/resolve.h"

#include "tdc/records/draft.h"

#include <string.h>

Resolver resolver_for_bindings(Evaluator *evaluator, Binding *bindings, uint32_t count, Moment moment) {
    uint32_t concern = PENDING_EAGER | (moment.is_final ? PENDING_LATE : 0);
    for (uint32_t i = 0; i < count; i++)
        concern |= bindings[i].variable->pending & PENDING_VARIABLES;
    return (Resolver){evaluator,         concern, ++evaluator->stamp_count, moment,
                      RESOLVER_BINDINGS, count,   .bindings = bindings};
}

Resolver resolver_for_fields(Evaluator *evaluator, const Draft *draft, const Value *new_name) {
    uint32_t count = draft->record.shape->field_count;
    const Value **results = scratch_values(evaluator, count);
    uint8_t *states = memset(scratch_take(evaluator, count), STATE_UNSEEN, count);
    return (Resolver){evaluator,
                      PENDING_EAGER | PENDING_LATE | PENDING_PLAIN_NAMES,
                      ++evaluator->stamp_count,
                      {draft, true},
                      RESOLVER_FIELDS,
                      .field_results = results,
                      .field_states = states,
                      .old_name = draft->name,
                      .new_name = new_name};
}

static Resolver resolver_within(Resolver *outer, const Value *const *hidden, uint32_t count, bool is_final) {
    Evaluator *evaluator = outer->evaluator;
    return (Resolver){evaluator,      outer->concern, ++evaluator->stamp_count, {outer->moment.draft, is_final},
                      RESOLVER_INNER, count,          .outer = outer,           .hidden = hidden};
}

// What a variable stands for is needed whichever arm mentions it first.
static const Value *resolve_definition(Resolver *resolver, const Value *value) {
    EvaluatorContext *context = &resolver->evaluator->context;
    uint32_t speculation = context->speculation;
    context->speculation = 0;
    value = resolve(resolver, value);
    context->speculation = speculation;
    return value;
}

static const Value *look_up_binding(Resolver *resolver, const Name *name) {
    for (uint32_t i = resolver->count; i-- > 0;) {
        Binding *binding = &resolver->bindings[i];
        if (binding->variable->text != name)
            continue;
        if (binding->state == STATE_BUSY) {
            resolver->evaluator->cut_count++;
            return NULL;
        }
        if (binding->state == STATE_UNSEEN && (binding->value->pending & resolver->concern) && resolver->count > 1) {
            binding->state = STATE_BUSY;
            binding->value = resolve_visit(resolver, binding->value);
            binding->state = STATE_DONE;
        }
        return binding->value;
    }
    return NULL;
}

// A field that is unset, or that is reached through itself, stays a variable.
static const Value *look_up_field(Resolver *resolver, const Name *name) {
    const Record *record = &resolver->moment.draft->record;
    int32_t index = shape_find(record->shape, name);
    if (index == NO_FIELD)
        return NULL;
    uint8_t *state = &resolver->field_states[index];
    if (*state == STATE_DONE)
        return resolver->field_results[index];
    const Value *value = record->values[index];
    resolver->evaluator->cut_count += *state == STATE_BUSY;
    if (*state == STATE_BUSY || value->kind == VALUE_UNSET)
        return NULL;
    if (!(value->pending & resolver->concern))
        return value;
    *state = STATE_BUSY;
    resolver->field_results[index] = resolve_definition(resolver, value);
    *state = STATE_DONE;
    return resolver->field_results[index];
}

const Value *resolve_field(Resolver *resolver, uint32_t index) {
    // Bits may be made of other bits of the same field, which one more pass can fill in.
    const Value *value = resolver->moment.draft->record.values[index];
    bool is_known = resolver->field_states[index] == STATE_DONE && value_is_concrete(resolver->field_results[index]);
    return is_known ? resolver->field_results[index] : resolve(resolver, value);
}

static const Value *look_up(Resolver *resolver, const Value *variable) {
    for (; resolver->kind == RESOLVER_INNER; resolver = resolver->outer)
        for (uint32_t i = 0; i < resolver->count; i++)
            if (resolver->hidden[i]->text == variable->text)
                return variable;
    const Value *value = NULL;
    if (variable->kind == VALUE_OWN_NAME)
        value = resolver->kind == RESOLVER_FIELDS && variable == resolver->old_name ? resolver->new_name : NULL;
    else
        value = (resolver->kind == RESOLVER_FIELDS ? look_up_field : look_up_binding)(resolver, variable->text);
    return value ? value : variable;
}

static const Value *resolve_bits(Resolver *resolver, const Value *value) {
    Evaluator *evaluator = resolver->evaluator;
    // Most fields of bits only copy an argument or another field, and can take its value whole.
    const Value *source = value->variant == BITS_OF_ONE ? value->items[0]->items[0] : NULL;
    const Value *new_source = source && value->items[0]->pending ? resolve(resolver, source) : source;
    if (source && new_source == source)
        return value;
    if (source && new_source->kind == VALUE_BITS && new_source->count == value->count &&
        new_source->variant != BITS_MIXED)
        return new_source;
    const Value **bits = scratch_values(evaluator, value->count);
    bool changed = false;
    evaluator_charge(evaluator, value->count);
    for (uint32_t i = 0; i < value->count; i++) {
        const Value *bit = bits[i] = value->items[i];
        if (!bit->pending)
            continue;
        if (bit->kind != VALUE_BIT_OF) {
            bit = value_bit_at(evaluator, resolve(resolver, bit), 0);
        } else {
            if (bit->items[0] != source)
                new_source = resolve(resolver, source = bit->items[0]);
            if (new_source != source)
                bit = value_bit_at(evaluator, new_source, (uint32_t)bit->integer);
        }
        // A finished encoding says which operand each of its unset bits comes from.
        if (bit->kind != VALUE_UNSET || resolver->kind != RESOLVER_FIELDS) {
            changed |= bit != bits[i];
            bits[i] = bit;
        }
    }
    value = changed ? value_bits(evaluator, bits, value->count) : value;
    scratch_release(evaluator, bits);
    return value;
}

static bool resolve_range(Resolver *resolver, const Value *value, const Value **items, uint32_t start, uint32_t end) {
    bool changed = false;
    for (uint32_t i = start; i < end; i++) {
        items[i] = resolve(resolver, value->items[i]);
        changed |= items[i] != value->items[i];
    }
    return changed;
}

static const Value *resolve_list_or_dag(Resolver *resolver, const Value *value) {
    Evaluator *evaluator = resolver->evaluator;
    const Value **items = scratch_values(evaluator, value_item_count(value));
    evaluator_charge(evaluator, value->count);
    bool changed = resolve_range(resolver, value, items, 0, value_item_count(value));
    if (changed && value->kind == VALUE_DAG)
        value = value_dag(evaluator, items, value->labels, value->count);
    else if (changed)
        value = value_list(evaluator, value->type->element, items, value->count);
    scratch_release(evaluator, items);
    return value;
}

static const Value *resolve_call(Resolver *resolver, const Value *call) {
    Evaluator *evaluator = resolver->evaluator;
    const Value **arguments = scratch_values(evaluator, call->count);
    // The arguments are for another record, which is not being finished yet.
    Resolver *inner = resolver;
    if (resolver->moment.is_final) {
        inner = scratch_take(evaluator, sizeof(Resolver));
        *inner = resolver_within(resolver, NULL, 0, false);
    }
    if (resolve_range(inner, call, arguments, 0, call->count) || (call->pending & PENDING_EAGER))
        call = call_class(evaluator, call->record, arguments, call->count, call->location);
    scratch_release(evaluator, arguments);
    return call;
}

// Every arm is resolved, chosen or not, because the classes that it calls make records.
static bool resolve_cond(Resolver *resolver, const Value *value, const Value **operands) {
    uint32_t *speculation = &resolver->evaluator->context.speculation;
    uint32_t before = *speculation;
    bool changed = false;
    for (uint32_t i = 0; i < value->count; i += 2) {
        changed |= resolve_range(resolver, value, operands, i, i + 1);
        int64_t test = 0;
        bool is_known = value_as_integer(operands[i], &test);
        *speculation += !test;
        changed |= resolve_range(resolver, value, operands, i + 1, i + 2);
        *speculation -= !test;
        *speculation += test || !is_known;
    }
    *speculation = before;
    return changed;
}

// The variables that an operator binds in its last operand are `*count` operands from the one returned.
static const Value *const *bound_variables(const Value *value, uint32_t *count) {
    bool is_fold = value_is_operation(value, BANG_FOLDL);
    *count = is_fold ? 2 : value_is_operation(value, BANG_FOREACH) || value_is_operation(value, BANG_FILTER);
    return value->items + (is_fold ? 2 : 0);
}

static bool resolve_iteration(Resolver *resolver, const Value *value, const Value **operands) {
    uint32_t count = 0;
    const Value *const *variables = bound_variables(value, &count);
    memcpy(operands, value->items, value->count * sizeof(const Value *));
    bool changed = resolve_range(resolver, value, operands, value->variant == BANG_FOLDL ? 0 : 1, 2);
    Resolver *inner = scratch_take(resolver->evaluator, sizeof(Resolver));
    *inner = resolver_within(resolver, variables, count, resolver->moment.is_final);
    return resolve_range(inner, value, operands, value->count - 1, value->count) || changed;
}

// !if, !and and !or. Returns the result if the first operand decides it.
static const Value *resolve_choice(Resolver *resolver, const Value *value, const Value **operands, bool *changed) {
    *changed = resolve_range(resolver, value, operands, 0, 1);
    int64_t test = 0;
    bool is_known = value_as_integer(operands[0], &test);
    if (is_known && value->variant == BANG_IF)
        return resolve(resolver, value->items[test ? 1 : 2]);
    if (operator_short_circuits((BangOperator)value->variant, operands[0]))
        return value_integer(resolver->evaluator, test);
    resolver->evaluator->context.speculation += !is_known;
    *changed |= resolve_range(resolver, value, operands, 1, value->count);
    resolver->evaluator->context.speculation -= !is_known;
    return NULL;
}

static const Value *resolve_operation(Resolver *resolver, const Value *value) {
    Evaluator *evaluator = resolver->evaluator;
    const Value **operands = scratch_values(evaluator, value->count);
    const Value *result = NULL;
    BangOperator code = (BangOperator)value->variant;
    bool changed = false;
    switch (code) {
    case BANG_IF:
    case BANG_AND:
    case BANG_OR: result = resolve_choice(resolver, value, operands, &changed); break;
    case BANG_COND: changed = resolve_cond(resolver, value, operands); break;
    case BANG_FOREACH:
    case BANG_FILTER:
    case BANG_FOLDL: changed = resolve_iteration(resolver, value, operands); break;
    default:
        changed = resolve_range(resolver, value, operands, 0, value->count);
        changed |= resolver->moment.is_final && (code == BANG_CAST || code == BANG_EXISTS || code == BANG_INSTANCES);
    }
    if (!result && changed) {
        BangOperation operation = {code, value->location, value->type, value->operand_type, operands, value->count};
        result = fold(evaluator, &operation, resolver->moment);
    }
    scratch_release(evaluator, operands);
    return result ? result : value;
}

static const Value *resolve_wrapper(Resolver *resolver, const Value *value) {
    Evaluator *evaluator = resolver->evaluator;
    const Value *inner = resolve(resolver, value->items[0]);
    if (inner == value->items[0])
        return value;
    if (value->kind == VALUE_BIT_OF)
        return value_bit_at(evaluator, inner, (uint32_t)value->integer);
    if (value->kind == VALUE_NAMED_ARGUMENT)
        return value_named_argument(evaluator, value->text, inner);
    return fold_field(evaluator, inner, value->text, value->type, value->location);
}

static const Value *resolve_parts(Resolver *resolver, const Value *value) {
    switch ((ValueKind)value->kind) {
    case VALUE_BITS: return resolve_bits(resolver, value);
    case VALUE_LIST:
    case VALUE_DAG: return resolve_list_or_dag(resolver, value);
    case VALUE_CALL: return resolve_call(resolver, value);
    case VALUE_OPERATION: return resolve_operation(resolver, value);
    default: return resolve_wrapper(resolver, value);
    }
}

// A defvar or a template argument puts one expression in many places. The memos let it be resolved once.
static const Value *resolve_once(Resolver *resolver, const Value *value) {
    Evaluator *evaluator = resolver->evaluator;
    Memo *memo = &evaluator->memos[(uintptr_t)value / sizeof(Value) % MEMO_SLOTS];
    if (memo->stamp == resolver->stamp && memo->value == value)
        return memo->result;
    uint64_t cut_count = evaluator->cut_count;
    const Value *result = resolve_parts(resolver, value);
    if (cut_count == evaluator->cut_count)
        *memo = (Memo){value, result, resolver->stamp};
    return result;
}

const Value *resolve_visit(Resolver *resolver, const Value *value) {
    enum { SIZE_WORTH_A_MEMO = 12 };
    Evaluator *evaluator = resolver->evaluator;
    if (value->kind == VALUE_VARIABLE || value->kind == VALUE_OWN_NAME) {
        value = look_up(resolver, value);
        return value->kind == VALUE_OWN_NAME && resolver->moment.is_final ? value_string(evaluator, value->text)
                                                                          : value;
    }
    evaluator_descend(evaluator);
    value = value->size < SIZE_WORTH_A_MEMO ? resolve_parts(resolver, value) : resolve_once(resolver, value);
    evaluator_ascend(evaluator);
    return value;
}

typedef struct Binder {
    const Value *const *variables;
    uint32_t count;
    const struct Binder *outer;
} Binder;

static bool is_bound(const Binder *binder, const Name *name) {
    for (; binder; binder = binder->outer)
        for (uint32_t i = 0; i < binder->count; i++)
            if (binder->variables[i]->text == name)
                return true;
    return false;
}

// Looks for a variable that no operator binds: for `wanted`, or if that is null for any.
static bool find_free(const Value *value, const Value *wanted, const Binder *outer) {
    if (!(value->pending & (wanted ? wanted->pending : UINT32_MAX) & PENDING_VARIABLES))
        return false;
    if (value->kind == VALUE_VARIABLE || value->kind == VALUE_OWN_NAME)
        return (!wanted || wanted->text == value->text) && !is_bound(outer, value->text);
    if (value->kind == VALUE_OPERATION && operator_short_circuits((BangOperator)value->variant, value->items[0]))
        return false;
    Binder binder = {.outer = outer};
    binder.variables = bound_variables(value, &binder.count);
    for (uint32_t i = 0; i < value_item_count(value); i++) {
        const Value *const *item = &value->items[i];
        if (item >= binder.variables && item < binder.variables + binder.count)
            continue;
        if (find_free(*item, wanted, binder.count && i + 1 == value->count ? &binder : outer))
            return true;
    }
    return false;
}

bool value_has_free_variable(const Value *value) {
    return find_free(value, NULL, NULL);
}

bool value_mentions(const Value *value, const Value *variable) {
    return find_free(value, variable, NULL);
}
