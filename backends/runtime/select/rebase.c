// For a machine whose accesses advance their pointers (see pointer_step.c). An access at `p + 1` leaves `p + 2` in the
// register, but the selector sees that only if the sum is written as `(p + 1) + 1`, the access's second result. This
// rewrites the sums of each block in that way. On any other machine it does nothing.
#include "select/selector.h"

// Enough for the bytes of a few wide values that are being moved together.
enum { REMEMBERED = 16 };

typedef struct {
    NodeId base;
    int64_t offset;
} Sum;

static Sum as_sum(const Function *function, NodeId id) {
    const Node *node = function_node(function, id);
    if (node->op != OP_ADD || node->flags & NODE_INVARIANT)
        return (Sum){id, 0};
    const Node *right = function_node(function, function_operand(function, node, 1));
    return right->op == OP_CONSTANT ? (Sum){function_operand(function, node, 0), right->value} : (Sum){id, 0};
}

static void rebase_block(Function *function, const Block *block, NodeId step) {
    // The latest sums, each as it was before any rewriting.
    struct {
        NodeId address;
        Sum sum;
    } sums[REMEMBERED] = {{0}};
    uint32_t count = 0;
    int64_t distance = function_node(function, step)->value;
    for (NodeId id = block->first_node; id < block->end_node; id++) {
        const Node *node = function_node(function, id);
        Sum sum = as_sum(function, id);
        if (sum.base == id || node->type != function_node(function, step)->type)
            continue;
        for (uint32_t i = 0; i < REMEMBERED; i++) {
            if (sums[i].sum.base == sum.base && sums[i].sum.offset == sum.offset - distance) {
                function->operands.items[node->first_operand] = sums[i].address;
                function->operands.items[node->first_operand + 1] = step;
            }
        }
        sums[count % REMEMBERED].address = id;
        sums[count++ % REMEMBERED].sum = sum;
    }
}

void cg_rebase_addresses(Context *context, Function *function) {
    int64_t distance = cg_selector_cache(context)->pointer_step;
    if (!distance)
        return;
    Node step = {.op = OP_CONSTANT, .type = TYPE_INTEGER(context->machine->data_address_bits), .value = distance};
    NodeId id = cg_function_add_node(context, function, step, NULL, 0);
    for (uint32_t i = 0; i < function->order.count; i++)
        rebase_block(function, &function->blocks.items[function->order.items[i]], id);
}
