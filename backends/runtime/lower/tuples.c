// Finds the machine's tuples among its rules, and lowers the operations that take one whole.
#include "lower/tuples.h"

#include "lower/operations.h"

static bool has_lookup(const Context *context, const TupleShape *shape) {
    const Machine *machine = context->machine;
    for (const Coverage *entry = machine->coverage; entry < machine->coverage + machine->coverage_count; entry++)
        if (entry->op == OP_LOOKUP && entry->type == shape->row && entry->operand_type == shape->whole &&
            context_has_features(context, entry->features))
            return true;
    return false;
}

static const TupleShape *find_shape(const LoweringCache *cache, ValueType whole) {
    for (uint32_t i = 0; i < cache->tuples.count; i++)
        if (cache->tuples.items[i].whole == whole)
            return &cache->tuples.items[i];
    return NULL;
}

// tdc gives every tuple a rule for taking out each of its rows.
void cg_tuples_find_shapes(Context *context, LoweringCache *cache) {
    const Machine *machine = context->machine;
    for (uint32_t at = cache->first_group[OP_ROW]; at < cache->end_group[OP_ROW]; at++) {
        const RuleGroup *group = &machine->rule_groups[at];
        for (uint32_t i = 0; i < group->rule_count; i++) {
            const Expression *pattern = expression_at(machine, machine->rules[group->first_rule + i].pattern);
            TupleShape shape = {.whole = expression_child(machine, pattern, 0)->type, .row = group->type};
            shape.row_count = type_lanes(shape.whole) / type_lanes(shape.row);
            shape.has_lookup = has_lookup(context, &shape);
            if (!find_shape(cache, shape.whole))
                ARRAY_PUSH(&context->module_arena, cache->tuples, shape);
        }
    }
}

bool cg_tuples_have_type(const LoweringCache *cache, ValueType type) {
    return find_shape(cache, type) != NULL;
}

const TupleShape *cg_tuples_holding(Context *context, uint64_t bytes) {
    const LoweringCache *cache = cg_coverage_prepare(context);
    const TupleShape *best = NULL;
    for (uint32_t i = 0; i < cache->tuples.count; i++) {
        const TupleShape *shape = &cache->tuples.items[i];
        uint32_t size = type_bytes(shape->whole);
        if (size >= bytes && (!best || size < type_bytes(best->whole) ||
                              (size == type_bytes(best->whole) && shape->has_lookup > best->has_lookup)))
            best = shape;
    }
    return best;
}

// The tuple whose rows are the pieces in which the builder holds a vector, or NULL.
static const TupleShape *shape_of(Builder *builder, ValueType type) {
    const TupleShape *shape = cg_tuples_holding(builder->context, type_bytes(type));
    bool fits = shape && type_bits(shape->whole) == type_bits(type) &&
                type_bits(shape->row) == type_bits(cg_lanes_piece_type(builder, type));
    return fits ? shape : NULL;
}

static NodeId join_rows(Builder *builder, const TupleShape *shape, Handle vector) {
    ValueType piece = cg_lanes_piece_type(builder, value_type(builder, vector));
    NodeId *rows = value_list(builder, shape->row_count);
    for (uint32_t i = 0; i < shape->row_count; i++)
        rows[i] =
            cg_builder_node(builder, cg_bitconvert(builder, shape->row, cg_lanes_piece(builder, vector, piece, i)));
    return cg_node_pure(builder, OP_CONCAT, shape->whole, rows, shape->row_count);
}

static bool allows(const Coverage *entry, Access access) {
    return entry && entry->alignment <= access.alignment;
}

Handle cg_tuples_load(Builder *builder, ValueType type, Access access) {
    const TupleShape *shape = shape_of(builder, type);
    if (!shape ||
        !allows(cg_coverage_find(builder, OP_LOAD, shape->whole, builder->cache->address, OP_NONE, TYPE_NONE), access))
        return 0;
    NodeId whole = cg_memory_append_access(builder, OP_LOAD, shape->whole, access, &access.address);
    Handle *pieces = value_list(builder, shape->row_count);
    for (uint32_t i = 0; i < shape->row_count; i++) {
        NodeId operands[] = {whole, node_constant(builder, builder->cache->address, i)};
        pieces[i] = cg_bitconvert(builder, cg_lanes_piece_type(builder, type),
                                  cg_node_pure(builder, OP_ROW, shape->row, operands, 2));
    }
    return cg_lanes_join(builder, type, pieces, shape->row_count);
}

bool cg_tuples_store(Builder *builder, Handle vector, Access access) {
    const TupleShape *shape = shape_of(builder, value_type(builder, vector));
    if (!shape || !allows(cg_coverage_find(builder, OP_STORE, TYPE_NONE, shape->whole, OP_NONE, TYPE_NONE), access))
        return false;
    cg_memory_append_access(builder, OP_STORE, TYPE_NONE, access,
                            (NodeId[]){join_rows(builder, shape, vector), access.address});
    return true;
}

Handle cg_tuples_look_up(Builder *builder, Handle table, Handle indices) {
    const TupleShape *shape = find_shape(builder->cache, value_type(builder, table));
    NodeId operands[2] = {0, cg_builder_node(builder, indices)};
    operands[0] = shape ? join_rows(builder, shape, table) : cg_builder_node(builder, table);
    return cg_node_pure(builder, OP_LOOKUP, value_type(builder, indices), operands, 2);
}
