// The constructors of values. Small integers, strings, variables and bits are made once and then shared.
#include "tdc/records/build.h"

#include "tdc/records/types.h"
#include "tdc/support/hash.h"

#include <string.h>

// `identity` is what tells the value from others of its kind, apart from its items.
static Value *leaf(Evaluator *evaluator, ValueKind kind, const Type *type, uint64_t identity) {
    Value *value = ARENA_NEW(&evaluator->arena, Value);
    value->kind = (uint8_t)kind;
    value->type = type;
    value->size = 1;
    value->hash = (uint32_t)hash_mix(kind, identity);
    return value;
}

static Value *node(Evaluator *evaluator, ValueKind kind, const Type *type, uint64_t identity, const Value *const *items,
                   uint32_t count) {
    evaluator_charge(evaluator, 8 + (uint64_t)count * 2);
    Value *value = arena_allocate(&evaluator->arena, sizeof(Value) + count * sizeof(const Value *));
    uint32_t pending = 0;
    uint64_t size = 1;
    uint64_t hash = hash_mix(kind, identity);
    uint32_t depth = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Value *item = value->items[i] = items[i];
        pending |= item->pending;
        size += item->size;
        hash = hash * 0x100000001B3U + item->hash;
        depth = item->depth > depth ? item->depth : depth;
    }
    if (depth >= MAX_VALUE_DEPTH)
        evaluator_refuse(evaluator, "the nesting of a value", MAX_VALUE_DEPTH);
    if (size > MAX_VALUE_SIZE)
        evaluator_refuse(evaluator, "the number of parts in a value", MAX_VALUE_SIZE);
    value->kind = (uint8_t)kind;
    value->depth = (uint16_t)(depth + 1);
    value->count = count;
    value->type = type;
    value->pending = pending;
    value->size = (uint32_t)size;
    value->hash = (uint32_t)hash_mix(0, hash);
    return value;
}

static const Value *number(Evaluator *evaluator, ValueKind kind, const Type *type, int64_t integer) {
    Value *value = leaf(evaluator, kind, type, (uint64_t)integer);
    value->integer = integer;
    return value;
}

void values_start(Evaluator *evaluator) {
    evaluator->unset = leaf(evaluator, VALUE_UNSET, NULL, 0);
    for (int i = 0; i < 2; i++)
        evaluator->bit[i] = number(evaluator, VALUE_BIT, evaluator->bit_type, i);
}

const Value *value_integer(Evaluator *evaluator, int64_t integer) {
    uint64_t slot = (uint64_t)integer - (uint64_t)SMALLEST_CACHED_INTEGER;
    if (slot >= CACHED_INTEGERS)
        return number(evaluator, VALUE_INT, evaluator->int_type, integer);
    if (!evaluator->integers[slot])
        evaluator->integers[slot] = number(evaluator, VALUE_INT, evaluator->int_type, integer);
    return evaluator->integers[slot];
}

static Value *named(Evaluator *evaluator, ValueKind kind, const Type *type, const Name *text) {
    Value *value = leaf(evaluator, kind, type, text->hash);
    value->text = text;
    value->size += text->length / 16;
    return value;
}

const Value *value_string(Evaluator *evaluator, const Name *text) {
    if (!text->string)
        ((Name *)text)->string = named(evaluator, VALUE_STRING, evaluator->string_type, text);
    return text->string;
}

const Value *value_text(Evaluator *evaluator, const char *bytes, size_t length, bool is_code) {
    if (length > MAX_STRING)
        evaluator_refuse(evaluator, "the length of a string", MAX_STRING);
    evaluator_charge(evaluator, 32 + length / 4);
    const Name *text = names_intern_bytes(&evaluator->names, bytes, length);
    if (!is_code)
        return value_string(evaluator, text);
    Value *code = named(evaluator, VALUE_STRING, evaluator->string_type, text);
    code->variant = true;
    return code;
}

const Value *value_def(Evaluator *evaluator, const Record *record) {
    Value *value = leaf(evaluator, VALUE_DEF, record->shape->type, map_key(record));
    value->record = record;
    return value;
}

// Whether a value of type bit stands in bits as it is, and not as its own bit 0. This follows llvm-tblgen's printing.
static bool is_own_bit(const Value *value) {
    if (value->kind == VALUE_OPERATION && (value->variant == BANG_COND || value->variant == BANG_FOLDL))
        return false;
    return !value->type || value->type->kind == TYPE_BIT;
}

typedef struct {
    const Value *const *items;
    uint32_t count;
} Items;

static bool has_items(const void *member, const void *key) {
    const Value *value = member;
    const Items *wanted = key;
    return value_item_count(value) == wanted->count &&
           (!wanted->count || memcmp(value->items, wanted->items, wanted->count * sizeof(const Value *)) == 0);
}

static uint64_t hash_items(const void *identity, Items wanted) {
    uint64_t hash = map_key(identity);
    for (uint32_t i = 0; i < wanted.count; i++)
        hash = hash * 0x9E3779B97F4A7C15U + map_key(wanted.items[i]);
    return hash_mix(hash_mix(0, hash), 0);
}

static BitsForm form_of(const Value *const *bits, uint32_t count) {
    bool are_known = true;
    bool are_of_one = count && bits[0]->kind == VALUE_BIT_OF;
    for (uint32_t i = 0; i < count; i++) {
        are_known &= bits[i]->kind == VALUE_BIT;
        are_of_one = are_of_one && bits[i]->kind == VALUE_BIT_OF && bits[i]->integer == i &&
                     bits[i]->items[0] == bits[0]->items[0];
    }
    return are_known ? BITS_KNOWN : are_of_one ? BITS_OF_ONE : BITS_MIXED;
}

const Value *value_bits(Evaluator *evaluator, const Value *const *bits, uint32_t count) {
    evaluator_charge(evaluator, 8 + count);
    uint64_t hash = hash_items(NULL, (Items){bits, count});
    Value *value = hash_set_find(&evaluator->bits, hash, has_items, &(Items){bits, count});
    if (value)
        return value;
    value = node(evaluator, VALUE_BITS, type_bits(evaluator, count), 0, bits, count);
    for (uint32_t i = 0; i < count; i++)
        if (!is_own_bit(bits[i]))
            value->pending |= PENDING_EAGER;
    value->variant = (uint8_t)form_of(bits, count);
    hash_set_add(&evaluator->bits, hash, value);
    return value;
}

// Where a list or dag with these items was last made. `identity` is its type or its labels. Its value is null if
// another has been made there since.
static RecentSequence *recent_slot(Evaluator *evaluator, const void *identity, Items wanted) {
    enum { LONG_SEQUENCE = 24 };
    evaluator_charge(evaluator, 8 + (uint64_t)wanted.count);
    uint64_t hash = hash_items(identity, wanted);
    RecentSequence *recent = wanted.count < LONG_SEQUENCE ? &evaluator->recent_sequences[hash % RECENT_SLOTS]
                                                          : map_get(&evaluator->long_sequences, hash);
    if (!recent)
        map_put(&evaluator->long_sequences, hash, recent = ARENA_NEW(&evaluator->arena, RecentSequence));
    if (recent->hash != hash || (recent->value && !has_items(recent->value, &wanted)))
        *recent = (RecentSequence){NULL, hash};
    return recent;
}

const Value *value_list(Evaluator *evaluator, const Type *element, const Value *const *items, uint32_t count) {
    const Type *type = type_list(evaluator, element);
    RecentSequence *recent = recent_slot(evaluator, type, (Items){items, count});
    if (!recent->value || recent->value->type != type)
        recent->value = node(evaluator, VALUE_LIST, type, map_key(element), items, count);
    return recent->value;
}

const Value *value_dag(Evaluator *evaluator, const Value *const *items, const DagLabel *labels,
                       uint32_t argument_count) {
    RecentSequence *recent = recent_slot(evaluator, labels, (Items){items, argument_count + 1});
    if (recent->value && recent->value->labels == labels)
        return recent->value;
    uint64_t names = 0;
    for (uint32_t i = 0; i <= argument_count; i++)
        names = names * 31 + map_key(labels[i].name);
    Value *dag = node(evaluator, VALUE_DAG, evaluator->dag_type, names, items, argument_count + 1);
    dag->count = argument_count;
    dag->labels = labels;
    return recent->value = dag;
}

static bool is_same_variable(const void *member, const void *key) {
    const Value *left = member;
    const Value *right = key;
    return left->text == right->text && left->type == right->type;
}

const Value *value_variable(Evaluator *evaluator, const Name *name, const Type *type) {
    uint64_t hash = hash_pointer(name->hash, type);
    Value *variable =
        hash_set_find(&evaluator->variables, hash, is_same_variable, &(Value){.text = name, .type = type});
    if (variable)
        return variable;
    variable = named(evaluator, VALUE_VARIABLE, type, name);
    bool is_parameter = memchr(name->text, ':', name->length) != NULL;
    variable->pending = PENDING_OPEN | 1U << (is_parameter ? 5 + name->id % 11 : 16 + name->id % 16);
    hash_set_add(&evaluator->variables, hash, variable);
    return variable;
}

const Value *value_own_name(Evaluator *evaluator) {
    Text *text = &evaluator->text;
    text->length = 0;
    text_append(text, "anonymous_");
    text_append_integer(text, evaluator->anonymous_count++);
    const Name *name = names_intern_bytes(&evaluator->names, text->bytes, text->length);
    Value *value = named(evaluator, VALUE_OWN_NAME, evaluator->string_type, name);
    value->pending = PENDING_OPEN | PENDING_OWN_NAME | PENDING_LATE;
    return value;
}

const Value *value_field_of(Evaluator *evaluator, const Value *record, const Name *field, const Type *type,
                            Location location) {
    Value *value = node(evaluator, VALUE_FIELD_OF, type, field->hash, &record, 1);
    value->text = field;
    value->location = location;
    value->pending |= PENDING_OPEN;
    return value;
}

const Value *value_named_argument(Evaluator *evaluator, const Name *parameter, const Value *argument) {
    Value *value = node(evaluator, VALUE_NAMED_ARGUMENT, argument->type, parameter->hash, &argument, 1);
    value->text = parameter;
    return value;
}

const Value *value_call(Evaluator *evaluator, const Record *class, const Value *const *arguments, uint32_t count,
                        Location location, uint32_t pending) {
    Value *call = node(evaluator, VALUE_CALL, class->template->instance_type, map_key(class), arguments, count);
    call->record = class;
    call->location = location;
    call->pending |= PENDING_OPEN | pending;
    return call;
}

const Value *value_operation(Evaluator *evaluator, const BangOperation *operation) {
    BangOperator code = operation->code;
    Value *value = node(evaluator, VALUE_OPERATION, operation->type, code, operation->operands, operation->count);
    value->variant = (uint8_t)code;
    value->operand_type = operation->operand_type;
    value->location = operation->location;
    value->pending |= PENDING_OPEN;
    if (code == BANG_EXISTS || code == BANG_INSTANCES || (code == BANG_CAST && value->type->kind == TYPE_RECORD))
        value->pending |= PENDING_LATE;
    else if (operator_short_circuits(code, value->items[0]))
        value->pending |= PENDING_EAGER;
    return value;
}

const Value *value_failure(Evaluator *evaluator, const Type *type, Location location, const Value *cause,
                           const char *format, ...) {
    evaluator->text.length = 0;
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&evaluator->text, format, arguments);
    va_end(arguments);
    evaluator_charge(evaluator, 200 + evaluator->text.length);
    Value *failure = node(evaluator, VALUE_FAILURE, type, 0, &cause, cause != NULL);
    failure->text = names_intern_bytes(&evaluator->names, evaluator->text.bytes, evaluator->text.length);
    failure->location = location;
    failure->pending = PENDING_OPEN | PENDING_FAILURE;
    return failure;
}

static const Value *bit_of(Evaluator *evaluator, const Value *value, uint32_t index) {
    Value *bit = node(evaluator, VALUE_BIT_OF, evaluator->bit_type, index, &value, 1);
    bit->integer = index;
    return bit;
}

// The bits of variables are shared, so that the encodings which mention them can be too.
static const Value *bit_of_variable(Evaluator *evaluator, const Value *variable, uint32_t index) {
    const Value **bits = map_get(&evaluator->variable_bits, map_key(variable));
    if (!bits) {
        bits = ARENA_ARRAY(&evaluator->arena, const Value *, variable->type->count);
        map_put(&evaluator->variable_bits, map_key(variable), bits);
    }
    if (!bits[index])
        bits[index] = bit_of(evaluator, variable, index);
    return bits[index];
}

const Value *value_bit_of(Evaluator *evaluator, const Value *value, uint32_t index) {
    if (is_own_bit(value))
        return value;
    if (value->kind == VALUE_VARIABLE && value->type->kind == TYPE_BITS && index < value->type->count)
        return bit_of_variable(evaluator, value, index);
    return bit_of(evaluator, value, index);
}
