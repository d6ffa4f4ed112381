// Neighbouring cases with one target become ranges, and runs of ranges become bit tests or jump tables where that pays.
// A binary search then chooses among these clusters.
#include "lower/switch.h"

#include "ir/additions.h"
#include "lower/builder/blocks.h"
#include "lower/indirect_jumps.h"
#include "lower/legalise/inputs.h"
#include "lower/legalise/operations.h"
#include "lower/legalise/words.h"
#include "support/bits.h"

#include <stdlib.h>

enum {
    TABLE_LEAST_RANGES = 5,
    TABLE_ENTRIES_PER_CASE = 8, // at most
    TABLE_LOOKAHEAD = 16,       // how many more cases may yet make up for a gap; it keeps the search linear
    BIT_TEST_MOST_TARGETS = 3,
    CHAIN_MOST_CLUSTERS = 3,
    // Where bytes count: a longer chain, and the room that things take, in halves of a test for one value.
    SMALL_CHAIN_MOST_CLUSTERS = 8,
    HALVES_PER_VALUE = 2,
    HALVES_PER_RANGE = 3,
    HALVES_PER_MASK = 5,
    HALVES_PER_JUMP = 9,
    // The same on a narrow machine, in entries.
    ENTRIES_PER_TEST = 2,
    ENTRIES_PER_JUMP = 12,
    MOST_LISTED_TARGETS = 32,
    SMALL_LOOKAHEAD = 128, // ranges that are tried beyond the best cluster, which keeps the search linear
};

typedef struct {
    int64_t low, high;
} Bounds;

typedef struct {
    Bounds values;
    BlockId target;
} Range;

typedef enum { CLUSTER_RANGE, CLUSTER_BITS, CLUSTER_TABLE } ClusterKind;

typedef struct {
    ClusterKind kind;
    const Range *ranges;
    uint32_t count;
} CaseCluster;

typedef struct {
    Builder *builder;
    Handle value;
    bool is_signed; // the order of the cases
    BlockId otherwise;
    bool is_exhaustive; // the default cannot be reached
    ValueType word;     // for bit tests; TYPE_NONE if the machine cannot shift it
    bool has_tables;
    ARRAY(Range) ranges;
    ARRAY(CaseCluster) clusters;
} Switch;

// One less than the number of values.
static uint64_t span(Bounds bounds) {
    return (uint64_t)bounds.high - (uint64_t)bounds.low;
}

static Bounds widened(Bounds bounds, int64_t value) {
    return (Bounds){value < bounds.low ? value : bounds.low, value > bounds.high ? value : bounds.high};
}

static Bounds bounds_of(const Range *ranges, uint32_t count) {
    return (Bounds){ranges->values.low, ranges[count - 1].values.high};
}

// ---- Clusters ----

static int compare_ranges(const void *first, const void *second) {
    const Range *a = first;
    const Range *b = second;
    return (a->values.low > b->values.low) - (a->values.low < b->values.low);
}

// Whether the cases lie closer together as signed numbers: -1 and 1 do, and a byte's 100 and 200 do not.
static bool are_closer_with_sign(const Function *function, const Node *input, uint32_t bits) {
    Bounds with = {INT64_MAX, INT64_MIN}, without = with;
    for (uint32_t i = 1; i < input->operand_count; i++) {
        int64_t value = function_node(function, function_operand(function, input, i))->value;
        with = widened(with, value);
        without = widened(without, (int64_t)((uint64_t)value & bits_mask(bits)));
    }
    return span(with) < span(without);
}

static void collect_ranges(Switch *state, const Node *input, const Block *block) {
    const Function *function = state->builder->input;
    for (uint32_t i = 1; i < input->operand_count; i++) {
        int64_t value = function_node(function, function_operand(function, input, i))->value;
        if (!state->is_signed)
            value = (int64_t)((uint64_t)value & bits_mask(type_bits(value_type(state->builder, state->value))));
        Range range = {{value, value}, function_successor(function, block, i)};
        if (range.target != state->otherwise)
            ARRAY_PUSH(state->builder->arena, state->ranges, range);
    }
    if (!state->ranges.count)
        return;
    Range *ranges = state->ranges.items;
    qsort(ranges, state->ranges.count, sizeof *ranges, compare_ranges);
    uint32_t last = 0;
    for (uint32_t i = 1; i < state->ranges.count; i++) {
        uint64_t step = span((Bounds){ranges[last].values.high, ranges[i].values.low});
        if (step == 0)
            cg_fail_at(&state->builder->context->failure, input->line, "the switch has two cases for %lld",
                       (long long)ranges[i].values.low);
        if (step == 1 && ranges[i].target == ranges[last].target)
            ranges[last].values.high = ranges[i].values.high;
        else
            ranges[++last] = ranges[i];
    }
    state->ranges.count = last + 1;
}

static uint32_t entry_size(const Builder *builder) {
    return builder->machine->calls->jump_tables == JUMP_TABLES_RELATIVE ? 4 : type_bytes(builder->pointer_type);
}

// The different targets of a table, each with its place, as long as they are few.
typedef struct {
    BlockId items[MOST_LISTED_TARGETS];
    uint32_t count; // one more than there is room for, once they are too many
} TargetList;

static uint32_t list_target(TargetList *list, BlockId target) {
    uint32_t place = 0;
    while (place < list->count && place < MOST_LISTED_TARGETS && list->items[place] != target)
        place++;
    if (place < MOST_LISTED_TARGETS)
        list->items[place] = target;
    list->count += place == list->count;
    return place;
}

// A table with few targets can be a byte for each value, which leads to one entry for each target. Gives the bytes that
// this saves, or 0.
static uint64_t saving_by_bytes(const Builder *builder, uint64_t entries, const TargetList *targets) {
    uint64_t size = entry_size(builder), bytes = entries + size * targets->count + 2 * size;
    bool is_possible = builder->machine->minimises_size && !builder->cache->is_narrow &&
                       !space_shift(builder->machine->spaces, 0) && targets->count <= MOST_LISTED_TARGETS;
    return is_possible && bytes < entries * size ? entries * size - bytes : 0;
}

// A test for one value is a constant and a branch, of which one is likely to be short.
static int64_t bytes_per_half(const Builder *builder) {
    return builder->machine->plain_size / 2 + 1;
}

static int64_t halves_to_test(const Range *range) {
    return span(range->values) ? HALVES_PER_RANGE : HALVES_PER_VALUE;
}

// The table or the bit tests that save most bytes over a test for each range; or else the first range alone.
static CaseCluster smallest_cluster(const Switch *state, const Range *ranges, uint32_t available) {
    const Builder *builder = state->builder;
    CaseCluster best = {CLUSTER_RANGE, ranges, 1};
    TargetList targets = {{state->otherwise}, 1};
    int64_t most = 0, halves = 0, half = bytes_per_half(builder);
    for (uint32_t count = 1; count <= available; count++) {
        uint64_t entries = span(bounds_of(ranges, count)) + 1;
        if (entries - 1 >= (uint64_t)(count + TABLE_LOOKAHEAD) * TABLE_ENTRIES_PER_CASE)
            break;
        halves += halves_to_test(&ranges[count - 1]);
        list_target(&targets, ranges[count - 1].target);
        int64_t by_bits = (halves - HALVES_PER_RANGE - HALVES_PER_MASK * (int64_t)(targets.count - 1)) * half;
        int64_t by_table = (halves - HALVES_PER_JUMP) * half -
                           (int64_t)(entries * entry_size(builder) - saving_by_bytes(builder, entries, &targets));
        if (entries <= type_bits(state->word) && by_bits > most) {
            most = by_bits;
            best = (CaseCluster){CLUSTER_BITS, ranges, count};
        }
        // Many tests in a row are slow, so a table that is hardly larger is the better.
        by_table += count / 2;
        if (state->has_tables && by_table > most) {
            most = by_table;
            best = (CaseCluster){CLUSTER_TABLE, ranges, count};
        }
        if (count > best.count + SMALL_LOOKAHEAD)
            break;
    }
    return best;
}

// How many of the ranges a table should take; 0 if it does not pay.
static uint32_t table_length(const Switch *state, const Range *ranges, uint32_t available) {
    uint32_t best = 0;
    uint64_t cases = 0;
    for (uint32_t count = 1; count <= available; count++) {
        cases += span(ranges[count - 1].values) + 1;
        uint64_t entries = span(bounds_of(ranges, count));
        if (entries >= (cases + TABLE_LOOKAHEAD) * TABLE_ENTRIES_PER_CASE)
            break;
        if (state->builder->machine->minimises_size
                ? entries + ENTRIES_PER_JUMP < (uint64_t)count * ENTRIES_PER_TEST
                : entries < cases * TABLE_ENTRIES_PER_CASE && count >= TABLE_LEAST_RANGES)
            best = count;
    }
    return best;
}

// The same for bit tests. They take a range check and a branch for each target, and must save more than that.
static uint32_t bit_test_length(const Switch *state, const Range *ranges, uint32_t available) {
    BlockId targets[BIT_TEST_MOST_TARGETS];
    uint32_t target_count = 0;
    uint32_t best = 0;
    for (uint32_t count = 1; count <= available && span(bounds_of(ranges, count)) < type_bits(state->word); count++) {
        uint32_t known = 0;
        while (known < target_count && targets[known] != ranges[count - 1].target)
            known++;
        if (known == BIT_TEST_MOST_TARGETS)
            break;
        targets[known] = ranges[count - 1].target;
        target_count += known == target_count;
        if (count >= target_count + 2 + (target_count > 1))
            best = count;
    }
    return best;
}

static CaseCluster longest_cluster(const Switch *state, const Range *ranges, uint32_t available) {
    uint32_t table = state->has_tables ? table_length(state, ranges, available) : 0;
    uint32_t bits = bit_test_length(state, ranges, available);
    return table > bits ? (CaseCluster){CLUSTER_TABLE, ranges, table}
           : bits       ? (CaseCluster){CLUSTER_BITS, ranges, bits}
                        : (CaseCluster){CLUSTER_RANGE, ranges, 1};
}

static void collect_clusters(Switch *state) {
    const Machine *machine = state->builder->machine;
    bool weighs_bytes = machine->minimises_size && machine->plain_size && !state->builder->cache->is_narrow;
    for (uint32_t i = 0; i < state->ranges.count;) {
        CaseCluster cluster = (weighs_bytes ? smallest_cluster : longest_cluster)(state, &state->ranges.items[i],
                                                                                  state->ranges.count - i);
        ARRAY_PUSH(state->builder->arena, state->clusters, cluster);
        i += cluster.count;
    }
}

// ---- Code ----

static Handle compare(const Switch *state, Operator signed_op, Operator unsigned_op, int64_t constant) {
    return cg_build_with_constant(state->builder, state->is_signed ? signed_op : unsigned_op, state->value, constant);
}

static Handle distance_from(const Switch *state, int64_t low) {
    return cg_build_with_constant(state->builder, OP_ADD, state->value, (int64_t)(0 - (uint64_t)low));
}

// The same with zeros above it. Made before the test of the bounds, it shares its nodes with that test.
static Handle index_from(const Switch *state, int64_t low) {
    Handle distance = distance_from(state, low);
    if (value_kind(state->builder, distance) != VALUE_HELD || !state->builder->machine->minimises_size)
        return distance;
    ValueType holding = value_type(state->builder, cg_value_holder(state->builder, distance));
    return cg_build_resize(state->builder,
                           cg_narrow_natural_extension(state->builder, value_type(state->builder, distance)), holding,
                           distance);
}

static Handle is_within(const Switch *state, Bounds wanted, Bounds known) {
    if (wanted.low == wanted.high)
        return cg_build_with_constant(state->builder, OP_SETEQ, state->value, wanted.low);
    if (wanted.low != 0 && wanted.low <= known.low)
        return compare(state, OP_SETLE, OP_SETULE, wanted.high);
    if (wanted.low != 0 && wanted.high >= known.high)
        return compare(state, OP_SETGE, OP_SETUGE, wanted.low);
    return cg_build_with_constant(state->builder, OP_SETULE, distance_from(state, wanted.low), (int64_t)span(wanted));
}

static void build_bit_tests(const Switch *state, const CaseCluster *cluster, int64_t low, Handle distance) {
    Builder *builder = state->builder;
    Handle index = cg_build_resize(builder, OP_ZEXT, state->word, distance);
    uint64_t tested = 0;
    uint64_t all = 0;
    uint64_t *masks = ARENA_NEW(builder->arena, uint64_t, cluster->count);
    for (uint32_t i = 0; i < cluster->count; i++) {
        Bounds values = cluster->ranges[i].values;
        all |= masks[i] = bits_mask((uint32_t)span(values) + 1) << span((Bounds){low, values.low});
    }
    for (uint32_t i = 0; i < cluster->count; i++) {
        if (masks[i] & tested)
            continue;
        BlockId target = cluster->ranges[i].target;
        uint64_t mask = 0;
        for (uint32_t j = i; j < cluster->count; j++)
            mask |= cluster->ranges[j].target == target ? masks[j] : 0;
        tested |= mask;
        if (tested == all && state->is_exhaustive) {
            cg_build_jump(builder, target);
            return;
        }
        Handle members = cg_build_constant(builder, state->word, bits_sign_extend(mask, type_bits(state->word)));
        Handle bit = cg_build_with_constant(builder, OP_AND, cg_build_binary(builder, OP_SRL, members, index), 1);
        BlockId next = tested == all ? state->otherwise : cg_builder_new_block(builder);
        cg_build_branch(builder, cg_build_with_constant(builder, OP_SETNE, bit, 0), target, next, 0);
        if (tested != all)
            cg_builder_start_block(builder, next);
    }
}

// The entries start at `start`.
static SymbolId make_table(Builder *builder, const BlockId *targets, uint32_t count, uint32_t start) {
    Context *context = builder->context;
    uint32_t size = entry_size(builder);
    SymbolId table = cg_additions_private(context, SYMBOL_DATA, "table");
    module_symbol(context, table)->group = module_symbol(context, builder->input->symbol)->group;
    bool relative = builder->machine->calls->jump_tables == JUMP_TABLES_RELATIVE;
    ARRAY_RESERVE(builder->arena, module_symbol(context, table)->fixups, count);
    for (uint32_t i = 0; i < count; i++) {
        DataFixup entry = {.offset = start + (uint64_t)i * size,
                           .symbol = cg_indirect_jump_label(builder, targets[i]),
                           .relative_to = relative ? table : 0,
                           .size = (uint8_t)size};
        ARRAY_PUSH(builder->arena, module_symbol(context, table)->fixups, entry);
    }
    Symbol *symbol = module_symbol(context, table);
    symbol->constant = true;
    symbol->alignment = size;
    symbol->size = start + (uint64_t)count * size;
    return table;
}

// Where a table is, and where in it the entry for the index.
typedef struct {
    Handle table;
    Access entry;
} TablePlace;

static TablePlace place_by_index(Builder *builder, const BlockId *targets, uint32_t count, Handle index) {
    uint32_t size = entry_size(builder);
    Handle table = cg_build_symbol(builder, make_table(builder, targets, count, 0), 0);
    Handle offset = cg_build_with_constant(builder, OP_SHL, index, bits_trailing_zeros(size));
    Access access = {.address = cg_build_binary(builder, OP_ADD, table, offset), .alignment = size};
    uint32_t shift = words_shift(builder, access);
    if (shift && size >> shift)
        access.word = cg_build_binary(
            builder, OP_ADD, cg_build_with_constant(builder, OP_SHL, index, bits_trailing_zeros(size >> shift)),
            cg_words_address(builder, shift, table));
    return (TablePlace){table, access};
}

// The table starts with a byte for each value, which says where the entry is, counting from `origin`.
static TablePlace place_by_byte(Builder *builder, const BlockId *targets, uint32_t count, Handle index,
                                TargetList *list) {
    uint32_t size = entry_size(builder), start = (uint32_t)bits_align_up(count, size);
    uint32_t origin = start + (list->count - 1) * size > UINT8_MAX ? start : 0;
    SymbolId id = make_table(builder, list->items, list->count, start);
    Symbol *symbol = module_symbol(builder->context, id);
    symbol->bytes = ARENA_NEW(builder->arena, uint8_t, symbol->byte_count = count);
    for (uint32_t i = 0; i < count; i++)
        symbol->bytes[i] = (uint8_t)(start - origin + list_target(list, targets[i]) * size);
    Handle table = cg_build_symbol(builder, id, 0);
    Access byte = {.address = cg_build_binary(builder, OP_ADD, table, index), .alignment = 1, .extension = OP_ZEXT};
    Handle offset = cg_build_resize(builder, OP_ZEXT, builder->pointer_type, cg_access_load(builder, 8, byte));
    Handle address = cg_build_with_constant(builder, OP_ADD, cg_build_binary(builder, OP_ADD, table, offset), origin);
    return (TablePlace){table, {.address = address, .alignment = size}};
}

static void build_table_jump(const Switch *state, const CaseCluster *cluster, Bounds bounds, Handle distance) {
    Builder *builder = state->builder;
    uint32_t count = (uint32_t)span(bounds) + 1;
    BlockId *targets = ARENA_NEW(builder->arena, BlockId, count);
    TargetList list = {0};
    const Range *range = cluster->ranges;
    for (uint32_t i = 0; i < count; i++) {
        int64_t value = bounds.low + i;
        range += value > range->values.high;
        targets[i] = value >= range->values.low || state->is_exhaustive ? range->target : state->otherwise;
        list_target(&list, targets[i]);
    }
    Handle index = cg_build_resize(builder, OP_ZEXT, builder->pointer_type, distance);
    TablePlace place = saving_by_bytes(builder, count, &list) ? place_by_byte(builder, targets, count, index, &list)
                                                              : place_by_index(builder, targets, count, index);
    bool relative = builder->machine->calls->jump_tables == JUMP_TABLES_RELATIVE;
    Handle entry = cg_access_load(builder, relative ? TYPE_INTEGER(32) : builder->pointer_type, place.entry);
    if (relative)
        entry = cg_build_binary(builder, OP_ADD, cg_build_resize(builder, OP_SEXT, builder->pointer_type, entry),
                                place.table);
    cg_indirect_jump_build(builder, entry, targets, count);
}

// Cases from 2 to 9 are treated as from 0 to 9: the index then needs no subtraction, at the price of two more bits or
// table entries. That takes no value from a lower cluster, since those were tested first.
static Bounds cluster_bounds(const Switch *state, const CaseCluster *cluster) {
    Bounds bounds = bounds_of(cluster->ranges, cluster->count);
    bool is_cheap = cluster->kind == CLUSTER_BITS ? bounds.high < type_bits(state->word)
                                                  : bounds.low <= 2 && !state->builder->machine->minimises_size;
    if (cluster->kind != CLUSTER_RANGE && bounds.low > 0 && is_cheap)
        bounds.low = 0;
    return bounds;
}

// Values outside the cluster go to `miss`, which is NO_BLOCK if there are none.
static void build_cluster(const Switch *state, const CaseCluster *cluster, Bounds known, BlockId miss, float chance) {
    Builder *builder = state->builder;
    Bounds bounds = cluster_bounds(state, cluster);
    Handle distance = cluster->kind == CLUSTER_RANGE ? 0 : index_from(state, bounds.low);
    if (miss != NO_BLOCK) {
        BlockId inside = cluster->kind == CLUSTER_RANGE ? cluster->ranges->target : cg_builder_new_block(builder);
        cg_build_branch(builder, is_within(state, bounds, known), inside, miss, chance);
        if (cluster->kind == CLUSTER_RANGE)
            return;
        cg_builder_start_block(builder, inside);
    }
    if (cluster->kind == CLUSTER_RANGE)
        cg_build_jump(builder, cluster->ranges->target);
    else if (cluster->kind == CLUSTER_BITS)
        build_bit_tests(state, cluster, bounds.low, distance);
    else
        build_table_jump(state, cluster, bounds, distance);
}

// Every range is taken to be as likely as any other, and as the default.
static float weight_of(const CaseCluster *clusters, uint32_t count) {
    return (float)(clusters[count - 1].ranges + clusters[count - 1].count - clusters->ranges);
}

static void build_chain(const Switch *state, const CaseCluster *clusters, uint32_t count, Bounds known) {
    for (uint32_t i = 0; i < count; i++) {
        Bounds bounds = cluster_bounds(state, &clusters[i]);
        bool is_last = i + 1 == count;
        bool is_certain = state->is_exhaustive || (bounds.low <= known.low && bounds.high >= known.high);
        BlockId miss = !is_last ? cg_builder_new_block(state->builder) : is_certain ? NO_BLOCK : state->otherwise;
        float chance = (float)clusters[i].count / (weight_of(&clusters[i], count - i) + 1);
        build_cluster(state, &clusters[i], known, miss, chance);
        if (is_last)
            return;
        cg_builder_start_block(state->builder, miss);
        if (bounds.low <= known.low)
            known.low = bounds.high + 1;
    }
}

static void build_search(const Switch *state, const CaseCluster *clusters, uint32_t count, Bounds known) {
    if (count <= (state->builder->machine->minimises_size ? SMALL_CHAIN_MOST_CLUSTERS : CHAIN_MOST_CLUSTERS)) {
        build_chain(state, clusters, count, known);
        return;
    }
    Builder *builder = state->builder;
    uint32_t half = count / 2;
    int64_t pivot = clusters[half].ranges->values.low;
    BlockId below = cg_builder_new_block(builder);
    BlockId above = cg_builder_new_block(builder);
    cg_build_branch(builder, compare(state, OP_SETLT, OP_SETULT, pivot), below, above,
                    weight_of(clusters, half) / weight_of(clusters, count));
    cg_builder_start_block(builder, below);
    build_search(state, clusters, half, (Bounds){known.low, pivot - 1});
    cg_builder_start_block(builder, above);
    build_search(state, clusters + half, count - half, (Bounds){pivot, known.high});
}

// The cases of a switch on more than 64 bits need not be numbers that can be sorted here.
static void build_equality_tests(const Switch *state, const Node *input, const Block *block) {
    Builder *builder = state->builder;
    for (uint32_t i = 1; i < input->operand_count; i++) {
        Handle equal = cg_build_binary(builder, OP_SETEQ, state->value, builder_operand(builder, input, i));
        BlockId next = cg_builder_new_block(builder);
        cg_build_branch(builder, equal, function_successor(builder->input, block, i), next, 0);
        cg_builder_start_block(builder, next);
    }
    cg_build_jump(builder, state->otherwise);
}

static bool is_unreachable(const Function *function, BlockId id) {
    const Block *block = &function->blocks.items[id];
    for (NodeId node = block->first_node; node < block->end_node; node++) {
        Operator op = (Operator)function_node(function, node)->op;
        if (op != OP_NONE && !operator_has(op, OPERATOR_BLOCKLESS))
            return op == OP_UNREACHABLE;
    }
    return false;
}

void cg_switch_lower(Builder *builder, const Node *input) {
    const Machine *machine = builder->machine;
    const Block *block = &builder->input->blocks.items[builder->input_block];
    ValueType word = TYPE_INTEGER(machine->data_address_bits);
    Switch state = {.builder = builder, .value = builder_operand(builder, input, 0)};
    uint32_t bits = type_bits(value_type(builder, state.value));
    state.otherwise = function_successor(builder->input, block, 0);
    if (bits > 64) {
        build_equality_tests(&state, input, block);
        return;
    }
    // Narrow values are mostly loaded with zeros above them, and wide ones mostly kept with their sign.
    state.is_signed = bits >= 32 || are_closer_with_sign(builder->input, input, bits);
    state.is_exhaustive = is_unreachable(builder->input, state.otherwise);
    state.word = cg_builder_covers(builder, OP_SRL, word, word) ? word : TYPE_NONE;
    state.has_tables = !builder->input->avoids_jump_tables && machine->calls->jump_tables != JUMP_TABLES_NONE &&
                       cg_builder_covers(builder, OP_BRIND, TYPE_NONE, TYPE_INTEGER(machine->code_address_bits));
    collect_ranges(&state, input, block);
    collect_clusters(&state);
    int64_t most = (int64_t)(bits_mask(bits) >> state.is_signed);
    if (state.clusters.count)
        build_search(&state, state.clusters.items, state.clusters.count,
                     (Bounds){state.is_signed ? -most - 1 : 0, most});
    else
        cg_build_jump(builder, state.otherwise);
}
