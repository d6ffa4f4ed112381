// Where things lie in memory: the file's data layout, the size of each type, and the leaves of an aggregate.
#include "read/source_type.h"

#include "machine/front_end.h"
#include "support/bits.h"

#include <inttypes.h>

// ---- The data layout ----

// One part of the string, such as "p270:32:32".
typedef struct {
    char kind;
    uint32_t numbers[4], count;
} LayoutItem;

static const char *scan_item(const char *at, const char *end, LayoutItem *item) {
    *item = (LayoutItem){.kind = *at, .count = 1};
    for (at++; at < end && *at != '-'; at++) {
        item->count += *at == ':';
        uint32_t digit = cg_hexadecimal_digit(*at);
        if (digit < 10 && item->count <= COUNT_OF(item->numbers) && item->numbers[item->count - 1] < UINT16_MAX)
            item->numbers[item->count - 1] = item->numbers[item->count - 1] * 10 + digit;
    }
    return at;
}

static uint32_t alignment_in_bytes(const Lexer *lexer, uint32_t bits) {
    if (bits < 8 || !bits_is_power_of_two(bits))
        LEXER_FAIL(lexer, "the data layout has an alignment of %" PRIu32 " bits", bits);
    return bits / 8;
}

// It follows the needed one, which stands for it if it is left out.
static uint32_t preferred_in_bytes(const Lexer *lexer, const LayoutItem *item, uint32_t needed) {
    uint32_t bits = item->numbers[item->count > needed + 1 ? needed + 1 : needed];
    return bits ? alignment_in_bytes(lexer, bits) : 1;
}

static void add_rule(TypeTable *types, AlignmentRule rule) {
    for (uint32_t i = 0; i < types->rules.count; i++) {
        if (types->rules.items[i].kind == rule.kind && types->rules.items[i].bits == rule.bits) {
            types->rules.items[i] = rule;
            return;
        }
    }
    if (rule.bits <= MAXIMUM_INTEGER_BITS)
        ARRAY_PUSH(types->arena, types->rules, rule);
}

static void check_machine(Context *context, const Lexer *lexer, bool big_endian, uint32_t pointer_bits) {
    const Machine *machine = context->machine;
    if (big_endian != machine->big_endian)
        LEXER_FAIL(lexer, "this IR is for a %s-endian machine, but %s is %s-endian%s", big_endian ? "big" : "little",
                   machine->name, big_endian ? "little" : "big", cg_front_end_advice(context));
    if (pointer_bits != machine->pointer_bits)
        LEXER_FAIL(lexer, "this IR has %" PRIu32 "-bit pointers, but those of %s have %d bits%s", pointer_bits,
                   machine->name, machine->pointer_bits, cg_front_end_advice(context));
}

static void check_other_pointer(const Machine *machine, const Lexer *lexer, const LayoutItem *item) {
    if (space_info(machine->spaces, item->numbers[0]) && item->numbers[1] != machine->pointer_bits)
        LEXER_FAIL(lexer,
                   "this IR has %" PRIu32 "-bit pointers into address space %" PRIu32
                   ", but all those of %s have %d bits",
                   item->numbers[1], item->numbers[0], machine->name, machine->pointer_bits);
}

void cg_type_table_read_layout(TypeTable *types, Lexer *lexer) {
    // What LLVM assumes where the string is silent.
    static const AlignmentRule defaults[] = {{'i', 8, 1, 1}, {'i', 16, 2, 2}, {'i', 32, 4, 4}, {'i', 64, 4, 8}};
    bool big_endian = false;
    uint32_t pointer_bits = 64;
    Span text = lexer_take(lexer, TOKEN_STRING).text;
    if (!text.length)
        return;
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        add_rule(types, defaults[i]);

    for (const char *at = text.text, *end = at + text.length; at < end; at++) {
        LayoutItem item;
        at = scan_item(at, end, &item);
        if (item.kind == 'e' || item.kind == 'E') {
            big_endian = item.kind == 'E';
        } else if (item.kind == 'p' && !item.numbers[0]) {
            pointer_bits = item.numbers[1];
            types->pointer_alignment = alignment_in_bytes(lexer, item.numbers[2]);
            types->pointer_preferred = preferred_in_bytes(lexer, &item, 2);
        } else if (item.kind == 'p') {
            check_other_pointer(types->context->machine, lexer, &item);
        } else if (item.kind == 'P') {
            types->program_space = item.numbers[0];
        } else if (item.kind == 'a') {
            types->aggregate_alignment = item.numbers[1] ? alignment_in_bytes(lexer, item.numbers[1]) : 1;
            types->aggregate_preferred = preferred_in_bytes(lexer, &item, 1);
        } else if (item.kind == 'i' || item.kind == 'f' || item.kind == 'v') {
            add_rule(types, (AlignmentRule){item.kind, item.numbers[0], alignment_in_bytes(lexer, item.numbers[1]),
                                            preferred_in_bytes(lexer, &item, 1)});
            types->has_x87 |= item.kind == 'f' && item.numbers[0] == 80;
        }
        if (at == end)
            break;
    }
    check_machine(types->context, lexer, big_endian, pointer_bits);
}

// ---- Sizes ----

// An integer with no rule takes that of the next wider one, or else of the widest. Anything else with no rule, and
// everything in a file with no layout, is aligned to its size.
static AlignmentRule rule_for(const TypeTable *types, const SourceType *type) {
    static const char kinds[] = {[SOURCE_INTEGER] = 'i', [SOURCE_FLOAT] = 'f', [SOURCE_VECTOR] = 'v'};
    if (type->kind == SOURCE_POINTER)
        return (AlignmentRule){.alignment = types->pointer_alignment, .preferred = types->pointer_preferred};
    char kind = kinds[type->kind];
    uint32_t bits = type_bits(type->value);
    const AlignmentRule *best = NULL;
    for (uint32_t i = 0; i < types->rules.count; i++) {
        const AlignmentRule *rule = &types->rules.items[i];
        if (rule->kind != kind || (kind != 'i' && rule->bits != bits))
            continue;
        if (!best || (best->bits < bits ? rule->bits > best->bits : rule->bits >= bits && rule->bits < best->bits))
            best = rule;
    }
    return best ? *best : (AlignmentRule){.alignment = (uint32_t)1 << bits_length(type_bytes(type->value) - 1)};
}

uint32_t cg_source_type_preferred_alignment(const TypeTable *types, const SourceType *type) {
    while (type->kind == SOURCE_ARRAY)
        type = type->element;
    uint32_t preferred = type->kind == SOURCE_STRUCT ? types->aggregate_preferred : rule_for(types, type).preferred;
    return preferred > type->alignment ? preferred : type->alignment;
}

static void lay_out_leaf(const TypeTable *types, SourceType *type) {
    type->alignment = rule_for(types, type).alignment;
    type->size = bits_align_up(type_bytes(type->value), type->alignment);
    type->leaf_count = 1;
}

// Lays out a part, and gives its whole what it inherits.
static const SourceType *lay_out_part(TypeTable *types, const Lexer *lexer, SourceType *whole, SourceType *part) {
    cg_source_type_lay_out(types, lexer, part);
    if (!whole->refusal)
        whole->refusal = part->refusal;
    if (whole->depth <= part->depth)
        whole->depth = part->depth + 1;
    return part;
}

static _Noreturn void fail_too_large(const Lexer *lexer, const SourceType *type) {
    LEXER_FAIL(lexer, "%s is too large: the limit is 2^47 bytes", cg_source_type_name(type).text);
}

static uint32_t capped_leaves(uint64_t count) {
    return count > MAXIMUM_LEAVES ? MAXIMUM_LEAVES + 1 : (uint32_t)count;
}

static void lay_out_array(TypeTable *types, const Lexer *lexer, SourceType *type) {
    const SourceType *element = lay_out_part(types, lexer, type, type->element);
    if (element->size && type->count > MAXIMUM_SIZE / element->size)
        fail_too_large(lexer, type);
    type->size = type->count * element->size;
    type->leaf_count = capped_leaves((uint64_t)capped_leaves(type->count) * element->leaf_count);
    type->alignment = element->alignment;
}

static void lay_out_struct(TypeTable *types, const Lexer *lexer, SourceType *type) {
    uint32_t alignment = 1;
    uint64_t size = 0;
    type->leaf_count = 0;
    for (SourceField *field = type->fields; field < type->fields + type->count; field++) {
        const SourceType *part = lay_out_part(types, lexer, type, field->type);
        uint32_t needed = type->packed ? 1 : part->alignment;
        field->offset = bits_align_up(size, needed);
        field->first_leaf = type->leaf_count;
        size = field->offset + part->size;
        if (size > MAXIMUM_SIZE)
            fail_too_large(lexer, type);
        type->leaf_count = capped_leaves(type->leaf_count + part->leaf_count);
        alignment = needed > alignment ? needed : alignment;
    }
    if (!type->packed && alignment < types->aggregate_alignment)
        alignment = types->aggregate_alignment;
    type->size = bits_align_up(size, alignment);
    type->alignment = alignment;
}

static _Noreturn void fail_unsized(const Lexer *lexer, const SourceType *type) {
    if (type->refusal)
        LEXER_FAIL(lexer, "%s is not supported", type->refusal);
    if (type->kind == SOURCE_OPAQUE && !type->defined)
        LEXER_FAIL(lexer, "the type %s is not defined", cg_source_type_name(type).text);
    LEXER_FAIL(lexer, "%s has no size, so it cannot be used here", cg_source_type_name(type).text);
}

SourceType *cg_source_type_lay_out(TypeTable *types, const Lexer *lexer, SourceType *type) {
    if (type->alignment)
        return type;
    if (++types->nesting <= MAXIMUM_NESTING) {
        if (type->kind == SOURCE_VECTOR)
            lay_out_part(types, lexer, type, type->element);
        if (type->kind == SOURCE_ARRAY)
            lay_out_array(types, lexer, type);
        else if (type->kind == SOURCE_STRUCT)
            lay_out_struct(types, lexer, type);
        else if (type->value)
            lay_out_leaf(types, type);
        else
            fail_unsized(lexer, type);
    }
    if (types->nesting-- > MAXIMUM_NESTING || type->depth > MAXIMUM_NESTING)
        LEXER_FAIL(lexer, "a type contains itself, or is nested more than %d deep", MAXIMUM_NESTING);
    return type;
}

// ---- Leaves ----

static void list_leaves(const SourceType *type, Leaf *leaves, uint64_t offset, bool in_array) {
    if (!source_type_is_aggregate(type)) {
        *leaves = (Leaf){type->value, (uint32_t)offset, in_array};
        return;
    }
    for (uint64_t i = 0; type->leaf_count && i < type->count; i++) {
        SourceField part = source_type_part(type, i);
        list_leaves(part.type, leaves + part.first_leaf, offset + part.offset, in_array || type->kind == SOURCE_ARRAY);
    }
}

SourceType *cg_source_type_for_values(TypeTable *types, const Lexer *lexer, SourceType *type) {
    if (type->leaves)
        return type;
    cg_source_type_lay_out(types, lexer, type);
    if (type->refusal)
        fail_unsized(lexer, type);
    if (type->leaf_count > MAXIMUM_LEAVES)
        LEXER_FAIL(lexer, "a value of %s has too many parts: the limit is %d", cg_source_type_name(type).text,
                   MAXIMUM_LEAVES);
    Leaf *leaves = ARENA_NEW(types->arena, Leaf, type->leaf_count + 1);
    list_leaves(type, leaves, 0, false);
    type->leaves = leaves;
    return type;
}
