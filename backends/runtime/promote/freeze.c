// `freeze` gives one fixed value for poison or undef. Later passes trust flags such as `nuw`, and take each use of
// undef for whatever suits it, so they must find neither behind a frozen value:
//
//     %sum = add nuw i32 %x, 2     ; zext %sum may become (zext %x) + 2,
//     %fixed = freeze i32 %sum     ; but zext %fixed is below 2^32
//
// So all that a frozen value is computed from loses its promises, undef there becomes zero, and the count of a shift
// is kept in range. Then nothing is left to freeze, and no later pass need know of it.
#include "promote/freeze.h"

#include "ir/compose.h"
#include "support/bits.h"

enum { PROMISES = NODE_NO_SIGNED_WRAP | NODE_NO_UNSIGNED_WRAP | NODE_EXACT | NODE_DISJOINT | NODE_NOT_NEGATIVE };

typedef struct {
    Composer composer;
    CgArena *arena;
    bool *seen;
    ARRAY(NodeId) work;
    ARRAY(NodeId) anchors; // for each node, as cg_function_move_nodes takes them
} Freezer;

// Where a value must be ready to be that operand.
static NodeId place_of_use(const Function *function, NodeId user, uint32_t operand) {
    const Node *node = function_node(function, user);
    if (node->op != OP_PHI)
        return user;
    return function->blocks.items[function->block_lists.items[node->detail + operand]].end_node - 1;
}

// `value` has just been composed, and so still lies after the function's last block.
static void replace_operand(Freezer *freezer, NodeId user, uint32_t operand, NodeId value) {
    Function *function = freezer->composer.function;
    function->operands.items[function_node(function, user)->first_operand + operand] = value;
    while (freezer->anchors.count < function->nodes.count)
        ARRAY_PUSH(freezer->arena, freezer->anchors, place_of_use(function, user, operand));
}

// A description need not say what its shifts do with too large a count.
static void limit_count(Freezer *freezer, NodeId shift) {
    Composer *composer = &freezer->composer;
    const Node *node = compose_look(composer, shift);
    NodeId count = function_operand(composer->function, node, 1);
    int64_t mask = (int64_t)bits_mask(bits_length(type_element_bits(node->type) - 1));
    if (compose_look(composer, count)->op != OP_CONSTANT)
        replace_operand(freezer, shift, 1, cg_compose_with_constant(composer, OP_AND, count, mask));
}

// What comes from memory is fixed, whatever its address was computed from.
static bool reads_memory(const Node *node) {
    return node->op == OP_LOAD || node->op == OP_VA_ARG || node->flags & NODE_ATOMIC;
}

static void make_definite(Freezer *freezer, NodeId id) {
    const Function *function = freezer->composer.function;
    Node *node = function_node(function, id);
    freezer->composer.line = node->line;
    node->flags &= (uint8_t)~PROMISES;
    if (node->op == OP_ARGUMENT || node->op == OP_RESULT)
        node->alignment = 0;
    uint32_t count = reads_memory(node) ? 0 : node->operand_count;
    for (uint32_t i = 0; i < count; i++) {
        NodeId operand = function_operand(function, function_node(function, id), i);
        if (function_node(function, operand)->op == OP_UNDEF) {
            replace_operand(freezer, id, i,
                            cg_compose_constant(&freezer->composer, function_node(function, operand)->type, 0));
        } else if (!freezer->seen[operand]) {
            freezer->seen[operand] = true;
            ARRAY_PUSH(freezer->arena, freezer->work, operand);
        }
    }
    Operator op = function_node(function, id)->op;
    if (op == OP_SHL || op == OP_SRL || op == OP_SRA)
        limit_count(freezer, id);
}

// In the order of the blocks a freeze's operand is met before it. One that nothing reaches may be its own operand.
static void bypass_freezes(CgArena *arena, Function *function) {
    NodeId *replacements = ARENA_NEW(arena, NodeId, function->nodes.count);
    for (uint32_t i = 0; i < function->order.count; i++) {
        const Block *block = &function->blocks.items[function->order.items[i]];
        for (NodeId id = block->first_node; id < block->end_node; id++) {
            Node *node = function_node(function, id);
            if (node->op != OP_FREEZE)
                continue;
            NodeId operand = function_operand(function, node, 0);
            replacements[id] = replacements[operand] ? replacements[operand] : operand;
            *node = (Node){.op = OP_NONE};
        }
    }
    for (Node *node = function->nodes.items; node < function->nodes.items + function->nodes.count; node++)
        if (node->op == OP_FREEZE)
            *node = (Node){.op = OP_UNDEF, .type = node->type, .line = node->line};
    for (NodeId *id = function->operands.items; id < function->operands.items + function->operands.count; id++)
        *id = replacements[*id] ? replacements[*id] : *id;
}

void cg_freeze_remove(Context *context, Function *function) {
    CgArena *arena = &context->function_arena;
    uint32_t count = function->nodes.count;
    Freezer freezer = {.composer = {.context = context, .function = function}, .arena = arena};
    for (NodeId id = 1; id < count; id++)
        if (function_node(function, id)->op == OP_FREEZE)
            ARRAY_PUSH(arena, freezer.work, id);
    if (!freezer.work.count)
        return;
    freezer.seen = ARENA_NEW(arena, bool, count);
    for (uint32_t i = 0; i < freezer.work.count; i++)
        freezer.seen[freezer.work.items[i]] = true;
    freezer.anchors.items = ARENA_NEW(arena, NodeId, count);
    freezer.anchors.count = freezer.anchors.capacity = count;
    // It ends because a node is put to work once.
    while (freezer.work.count)
        make_definite(&freezer, freezer.work.items[--freezer.work.count]);
    if (function->nodes.count > count)
        cg_function_move_nodes(context, function, freezer.anchors.items);
    bypass_freezes(arena, function);
}
