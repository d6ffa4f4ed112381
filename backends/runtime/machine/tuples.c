#include "machine/tuples.h"

#include "machine/type.h"

static bool has_lookup(const Context *context, const TupleShape *shape) {
    const Machine *machine = context->machine;
    for (const Coverage *entry = machine->coverage; entry < machine->coverage + machine->coverage_count; entry++)
        if (entry->op == OP_LOOKUP && entry->type == shape->row && entry->operand_type == shape->whole &&
            context_has_features(context, entry->features))
            return true;
    return false;
}

const TupleShape *cg_tuple_shapes_of_type(const TupleShapes *shapes, ValueType whole) {
    for (uint32_t i = 0; i < shapes->count; i++)
        if (shapes->items[i].whole == whole)
            return &shapes->items[i];
    return NULL;
}

// tdc gives every tuple a rule for taking out each of its rows.
TupleShapes cg_tuple_shapes_find(const Context *context, CgArena *arena) {
    const Machine *machine = context->machine;
    TupleShapes shapes = {0};
    for (uint32_t at = 0; at < machine->rule_group_count; at++) {
        const RuleGroup *group = &machine->rule_groups[at];
        for (uint32_t i = 0; group->op == OP_ROW && i < group->rule_count; i++) {
            const Expression *pattern = expression_at(machine, machine->rules[group->first_rule + i].pattern);
            TupleShape shape = {.whole = expression_child(machine, pattern, 0)->type, .row = group->type};
            if (cg_tuple_shapes_of_type(&shapes, shape.whole))
                continue;
            shape.row_count = type_lanes(shape.whole) / type_lanes(shape.row);
            shape.has_lookup = has_lookup(context, &shape);
            ARRAY_PUSH(arena, shapes, shape);
        }
    }
    return shapes;
}

const TupleShape *cg_tuple_shapes_holding(const TupleShapes *shapes, uint64_t bytes) {
    const TupleShape *best = NULL;
    for (uint32_t i = 0; i < shapes->count; i++) {
        const TupleShape *shape = &shapes->items[i];
        uint32_t size = type_bytes(shape->whole);
        if (size >= bytes && (!best || size < type_bytes(best->whole) ||
                              (size == type_bytes(best->whole) && shape->has_lookup > best->has_lookup)))
            best = shape;
    }
    return best;
}
