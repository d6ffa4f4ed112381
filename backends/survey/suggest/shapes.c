#include "backends/survey/suggest/shapes.h"

#include <inttypes.h>
#include <stdarg.h>

enum { MOST_OPERATORS = 4, MOST_VARIABLES = 3, DEEPEST = 3 };

typedef struct {
    const Machine *machine;
    const Function *function;
    const uint32_t *uses; // by node
    const Block *block;

    // The shape being written.
    char text[512];
    size_t length;
    NodeId variables[MOST_VARIABLES];
    uint32_t variable_count, operator_count;
    bool has_constant, is_unfit;
} ShapeWriter;

static bool is_in_register(const Machine *machine, ValueType type) {
    for (uint32_t i = 0; i < machine->type_count; i++)
        if (machine->types[i].type == type)
            return machine->types[i].legal && type > TYPE_CONDITION && type <= 64;
    return false;
}

// Carries and pairs appear only through lowering, so no probe could be written from such a shape.
static bool is_operation(const ShapeWriter *writer, const Node *node) {
    bool is_fit = operator_is_lanewise(node->op) && node->op != OP_ANYEXT && !(node->flags & NODE_INVARIANT) &&
                  !operator_has(node->op, OPERATOR_TAKES_FLOATS | OPERATOR_GIVES_FLOATS | OPERATOR_TAKES_CARRY) &&
                  operator_has(node->op, OPERATOR_TESTS) == (node->type == TYPE_CONDITION) &&
                  (node->type != TYPE_CONDITION || operator_compares_integers(node->op));
    for (uint32_t i = 0; i <= node->operand_count && is_fit; i++) {
        ValueType type =
            i ? function_node(writer->function, function_operand(writer->function, node, i - 1))->type : node->type;
        is_fit = type <= 64 && type != writer->machine->registers->pair_type &&
                 (type == TYPE_CONDITION || (type % 8 == 0 && !(type & (type - 1))));
    }
    return is_fit;
}

PRINTF_LIKE(2, 3) static void put(ShapeWriter *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!writer->is_unfit)
        writer->length +=
            (size_t)vsnprintf(writer->text + writer->length, sizeof writer->text - writer->length, format, arguments);
    va_end(arguments);
    writer->is_unfit |= writer->length >= sizeof writer->text;
}

static void write_variable(ShapeWriter *writer, NodeId id) {
    uint32_t index = 0;
    while (index < writer->variable_count && writer->variables[index] != id)
        index++;
    writer->is_unfit |= index == MOST_VARIABLES;
    if (index == writer->variable_count && !writer->is_unfit)
        writer->variables[writer->variable_count++] = id;
    put(writer, "$%c", (char)('a' + index));
}

// The selector folds a node that has one user in its block, and any that no register could hold.
static void write_node(ShapeWriter *writer, NodeId id, uint32_t depth, bool is_root) {
    const Node *node = function_node(writer->function, id);
    bool must_fold = is_root || !is_in_register(writer->machine, node->type);
    bool can_fold = depth && writer->uses[id] == 1 && id >= writer->block->first_node && id < writer->block->end_node;
    put(writer, " (i%" PRIu32 " ", (uint32_t)node->type);
    if (node->op == OP_CONSTANT) {
        writer->has_constant = true;
        put(writer, "%" PRId64, node->value);
    } else if ((must_fold || can_fold) && is_operation(writer, node)) {
        writer->is_unfit |= ++writer->operator_count > MOST_OPERATORS;
        put(writer, "(%s", operator_name(node->op));
        for (uint32_t i = 0; i < node->operand_count && !writer->is_unfit; i++)
            write_node(writer, function_operand(writer->function, node, i), depth - (depth > 0), false);
        put(writer, ")");
    } else {
        writer->is_unfit |= must_fold;
        write_variable(writer, id);
    }
    put(writer, ")");
}

static void visit_root(ShapeWriter start, NodeId root, ShapeVisitor *visit, void *visitor) {
    for (uint32_t depth = 1, earlier = 0; depth <= DEEPEST; depth++) {
        ShapeWriter writer = start;
        write_node(&writer, root, depth, true);
        if (writer.is_unfit || writer.operator_count == earlier)
            return;
        earlier = writer.operator_count;
        if (writer.variable_count && (writer.operator_count > 1 || writer.has_constant))
            visit(visitor, writer.text, shapes_weight(start.block->frequency));
    }
}

void shapes_visit(Context *context, const Function *function, ShapeVisitor *visit, void *visitor) {
    uint32_t *uses = ARENA_NEW(&context->function_arena, uint32_t, function->nodes.count);
    for (const Node *node = function->nodes.items; node < function->nodes.items + function->nodes.count; node++)
        for (uint32_t i = 0; node->op && i < node->operand_count; i++)
            uses[function_operand(function, node, i)]++;
    for (uint32_t i = 0; i < function->order.count; i++) {
        const Block *block = &function->blocks.items[function->order.items[i]];
        ShapeWriter writer = {context->machine, function, uses, .block = block};
        for (NodeId id = block->first_node; id < block->end_node; id++) {
            const Node *node = function_node(function, id);
            if (node->op == OP_BRCOND)
                visit_root(writer, function_operand(function, node, 0), visit, visitor);
            else if (node->op && uses[id] && is_in_register(context->machine, node->type) &&
                     is_operation(&writer, node))
                visit_root(writer, id, visit, visitor);
        }
    }
}
