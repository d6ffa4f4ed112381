// The optimiser makes values of a small array that is filled from memory and then written back in another order. All
// the loads then come before all the stores, and the values wait in more registers than there are. This moves each load
// down past the stores that cannot change what it reads, as far as its first user.
#include "lower/order.h"
#include "support/bits.h"

enum { FARTHEST_MOVE = 256 }; // in nodes

// Some bytes at a distance from a node's value, or from a variable or a stack object.
typedef struct {
    NodeId base; // 0 for those
    Operator kind;
    uint32_t object, space;
    uint64_t offset, size;
} AccessedBytes;

static AccessedBytes bytes_of(const Function *function, const Node *access) {
    bool stores = access->op == OP_STORE;
    ValueType type = stores ? function_node(function, function_operand(function, access, 0))->type : access->type;
    AccessedBytes bytes = {function_operand(function, access, stores), .space = access->detail,
                           .size = type_bytes(type)};
    const Node *address = function_node(function, bytes.base);
    if (address->op == OP_ADD && function_node(function, function_operand(function, address, 1))->op == OP_CONSTANT) {
        bytes.offset = (uint64_t)function_node(function, function_operand(function, address, 1))->value;
        address = function_node(function, bytes.base = function_operand(function, address, 0));
    }
    if (address->op != OP_SYMBOL && address->op != OP_FRAME)
        return bytes;
    return (AccessedBytes){
        0, address->op, address->detail, bytes.space, bytes.offset + (uint64_t)address->value, bytes.size};
}

// Only a store to the same base is passed, so the load does not keep that alive for longer. `mask` is of an address.
static bool lie_apart(AccessedBytes first, AccessedBytes second, uint64_t mask) {
    return first.base == second.base && first.kind == second.kind && first.object == second.object &&
           first.space == second.space && ((second.offset - first.offset) & mask) >= first.size &&
           ((first.offset - second.offset) & mask) >= second.size;
}

static bool is_plain(const Node *access) {
    return !(access->flags & (NODE_VOLATILE | NODE_ATOMIC));
}

static bool uses(const Function *function, const Node *node, NodeId id) {
    for (uint32_t i = 0; node->op != OP_NONE && i < node->operand_count; i++)
        if (function_operand(function, node, i) == id)
            return true;
    return false;
}

// The node that the load can go just before, or 0 if that would take it past no store.
static NodeId find_anchor(const Context *context, const Function *function, NodeId load) {
    AccessedBytes loaded = bytes_of(function, function_node(function, load));
    uint64_t mask = bits_mask(context->machine->spaces->spaces[loaded.space].address_bits);
    bool passes_store = false;
    // The block's last node is ordered, so this stays within it.
    for (NodeId id = load + 1;; id++) {
        const Node *node = function_node(function, id);
        if (operator_has(node->op, OPERATOR_BLOCKLESS) || node->op == OP_NONE)
            continue;
        bool is_passed = node->op == OP_STORE
                             ? is_plain(node) && lie_apart(loaded, bytes_of(function, node), mask)
                             : !operator_has(node->op, OPERATOR_ORDERED) && (node->op != OP_LOAD || is_plain(node));
        if (!is_passed || uses(function, node, load) || id - load > FARTHEST_MOVE)
            return passes_store ? id : 0;
        passes_store |= node->op == OP_STORE;
    }
}

bool cg_order_load_late(Context *context, Function *input) {
    NodeOrder order = {0};
    for (uint32_t i = 0; i < input->order.count; i++) {
        BlockId block = input->order.items[i];
        for (NodeId id = input->blocks.items[block].first_node; id < input->blocks.items[block].end_node; id++) {
            const Node *node = function_node(input, id);
            NodeId anchor = node->op == OP_LOAD && is_plain(node) ? find_anchor(context, input, id) : 0;
            if (anchor && !order.function)
                order = cg_order_begin(context, input);
            if (anchor)
                cg_order_move(&order, id, block, anchor, block);
        }
    }
    if (order.function)
        cg_order_finish(&order);
    return order.function != NULL;
}
