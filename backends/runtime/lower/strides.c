#include "lower/strides.h"

#include "ir/compose.h"
#include "lower/builder/coverage.h"

#include <string.h>

enum { MOST_TERMS = 4, MOST_POINTERS = 8, DEEPEST_ADDRESS = 8 };

// `slope` times the counter, plus `offset`, plus multiples of values that the loop does not change. All of it wraps.
typedef struct {
    uint64_t slope, offset;
    uint64_t factors[MOST_TERMS];
    NodeId terms[MOST_TERMS]; // ends with 0, unless it is full
} LinearAddress;

typedef struct {
    LinearAddress start;
    NodeId phi, next;
} SteppedPointer;

typedef struct {
    Composer composer;
    Function *function;
    ARRAY(NodeId) anchors; // for cg_function_move_nodes

    // For one loop:
    const Block *block;
    NodeId entrance; // the terminator of the block that leads into it
    NodeId counter, next;
    uint32_t entering; // which operand of a phi comes from there
    SteppedPointer pointers[MOST_POINTERS];
    uint32_t pointer_count;
} Strider;

static const Node *look(const Strider *strider, NodeId id) {
    return function_node(strider->function, id);
}

static NodeId operand_of(const Strider *strider, NodeId id, uint32_t index) {
    return function_operand(strider->function, look(strider, id), index);
}

static bool is_invariant(const Strider *strider, NodeId id) {
    return id < strider->block->first_node || id >= strider->block->end_node ||
           operator_has(look(strider, id)->op, OPERATOR_BLOCKLESS);
}

// ---- Reading addresses ----

static bool add_term(LinearAddress *address, NodeId id, uint64_t factor) {
    uint32_t i = 0;
    while (i < MOST_TERMS && address->terms[i] && address->terms[i] != id)
        i++;
    if (i == MOST_TERMS)
        return false;
    address->terms[i] = id;
    address->factors[i] += factor;
    return true;
}

// Adds `factor` times the node. Gives false if that is not linear.
static bool add_linear(const Strider *strider, LinearAddress *address, NodeId id, uint64_t factor, uint32_t depth) {
    const Node *node = look(strider, id);
    if (node->op == OP_CONSTANT || id == strider->counter) {
        *(node->op == OP_CONSTANT ? &address->offset : &address->slope) +=
            factor * (node->op == OP_CONSTANT ? (uint64_t)node->value : 1);
        return true;
    }
    if (is_invariant(strider, id))
        return add_term(address, id, factor);
    if (depth == DEEPEST_ADDRESS || !operator_has(node->op, OPERATOR_PLAIN))
        return false;
    NodeId left = operand_of(strider, id, 0), right = operand_of(strider, id, 1);
    if (node->op == OP_ADD || node->op == OP_SUB || (node->op == OP_OR && node->flags & NODE_DISJOINT))
        return add_linear(strider, address, left, factor, depth + 1) &&
               add_linear(strider, address, right, node->op == OP_SUB ? 0 - factor : factor, depth + 1);
    uint64_t constant = (uint64_t)look(strider, right)->value;
    if (look(strider, right)->op != OP_CONSTANT)
        return false;
    if (node->op == OP_XOR && constant == UINT64_MAX)
        return add_linear(strider, address, right, factor, depth) &&
               add_linear(strider, address, left, 0 - factor, depth + 1);
    if (node->op == OP_SHL && constant < node->type)
        return add_linear(strider, address, left, factor << constant, depth + 1);
    return node->op == OP_MUL && add_linear(strider, address, left, factor * constant, depth + 1);
}

// ---- Writing them ----

// Has the nodes that were made since the last call stand before `anchor`.
static void place_before(Strider *strider, NodeId anchor) {
    while (strider->anchors.count < strider->function->nodes.count) {
        bool is_blockless = operator_has(look(strider, strider->anchors.count)->op, OPERATOR_BLOCKLESS);
        ARRAY_PUSH(&strider->composer.context->function_arena, strider->anchors, is_blockless ? 0 : anchor);
    }
}

static void set_operand(Strider *strider, NodeId user, uint32_t index, NodeId operand) {
    strider->function->operands.items[look(strider, user)->first_operand + index] = operand;
}

// The address for a value of the counter, computed before the loop.
static NodeId address_at(Strider *strider, const LinearAddress *address, NodeId counter) {
    Composer *composer = &strider->composer;
    NodeId sum = cg_compose_scale(composer, counter, address->slope);
    for (uint32_t i = 0; i < MOST_TERMS && address->terms[i]; i++)
        sum = cg_compose_binary(composer, OP_ADD, cg_compose_scale(composer, address->terms[i], address->factors[i]),
                                sum);
    sum = cg_compose_offset(composer, sum, address->offset);
    place_before(strider, strider->entrance);
    return sum;
}

static bool differ_by_constant(const LinearAddress *left, const LinearAddress *right) {
    return left->slope == right->slope && !memcmp(left->terms, right->terms, sizeof left->terms) &&
           !memcmp(left->factors, right->factors, sizeof left->factors);
}

// Gives false unless it is an access whose address moves through an array.
static bool read_access(const Strider *strider, NodeId id, LinearAddress *address) {
    const Node *node = look(strider, id);
    *address = (LinearAddress){0};
    if ((node->op != OP_LOAD && node->op != OP_STORE) || node->detail)
        return false;
    NodeId old = operand_of(strider, id, node->op == OP_STORE);
    return look(strider, old)->type == look(strider, strider->counter)->type &&
           add_linear(strider, address, old, 1, 0) && address->slope && address->terms[0];
}

// Whether it takes one instruction, and no later access goes to its array.
static bool is_alone(const Strider *strider, NodeId id, const LinearAddress *address) {
    ValueType type = look(strider, look(strider, id)->op == OP_STORE ? operand_of(strider, id, 0) : id)->type;
    LinearAddress other;
    while (++id < strider->block->end_node)
        if (read_access(strider, id, &other) && differ_by_constant(address, &other))
            return false;
    return type_bytes(type) <= cg_coverage_prepare(strider->composer.context)->vector_bytes;
}

// The one that differs from the address by a constant. NULL if there would be too many. An access that is alone may
// step its pointer itself. One of several should not, so then the pointer runs a round ahead.
static const SteppedPointer *pointer_for(Strider *strider, NodeId access, LinearAddress address) {
    SteppedPointer *pointer = strider->pointers;
    for (; pointer < strider->pointers + strider->pointer_count; pointer++)
        if (differ_by_constant(&pointer->start, &address))
            return pointer;
    if (strider->pointer_count == MOST_POINTERS)
        return NULL;
    strider->pointer_count++;
    uint64_t step = address.slope * (uint64_t)look(strider, operand_of(strider, strider->next, 1))->value;
    address.offset += is_alone(strider, access, &address) ? 0 : step;
    NodeId start = address_at(strider, &address, operand_of(strider, strider->counter, strider->entering));
    *pointer = (SteppedPointer){.start = address};
    pointer->phi = cg_compose_node(&strider->composer, *look(strider, strider->counter), (NodeId[]){start, start}, 2);
    place_before(strider, strider->counter);
    pointer->next = cg_compose_offset(&strider->composer, pointer->phi, step);
    place_before(strider, strider->block->end_node - 1);
    set_operand(strider, pointer->phi, !strider->entering, pointer->next);
    return pointer;
}

static void step_access(Strider *strider, NodeId id) {
    LinearAddress address;
    const SteppedPointer *pointer = read_access(strider, id, &address) ? pointer_for(strider, id, address) : NULL;
    if (pointer)
        set_operand(strider, id, look(strider, id)->op == OP_STORE,
                    cg_compose_offset(&strider->composer, pointer->phi, address.offset - pointer->start.offset));
    place_before(strider, id);
}

// Each round makes an access through the pointer, which so cannot come round to its last value too early.
static void end_by_pointer(Strider *strider) {
    NodeId branch = strider->block->end_node - 1, test = operand_of(strider, branch, 0);
    Operator op = look(strider, test)->op;
    const SteppedPointer *pointer = strider->pointers;
    if ((op != OP_SETEQ && op != OP_SETNE) || operand_of(strider, test, 0) != strider->next ||
        !is_invariant(strider, operand_of(strider, test, 1)) || pointer->next == pointer->phi)
        return;
    NodeId end = address_at(strider, &pointer->start, operand_of(strider, test, 1));
    set_operand(strider, branch, 0, cg_compose_binary(&strider->composer, op, pointer->next, end));
    place_before(strider, branch);
}

// ---- Loops ----

static bool find_counter(Strider *strider, BlockId self) {
    const Function *function = strider->function;
    for (NodeId id = strider->block->first_node; id < strider->block->end_node; id++) {
        const Node *phi = look(strider, id);
        if (phi->op != OP_PHI || phi->operand_count != 2 || phi->type != compose_address_type(&strider->composer))
            continue;
        strider->entering = function->block_lists.items[phi->detail] == self;
        strider->entrance =
            function->blocks.items[function->block_lists.items[phi->detail + strider->entering]].end_node - 1;
        strider->counter = id;
        strider->next = operand_of(strider, id, !strider->entering);
        Operator way_in = look(strider, strider->entrance)->op;
        if (look(strider, strider->next)->op == OP_ADD && operand_of(strider, strider->next, 0) == id &&
            look(strider, operand_of(strider, strider->next, 1))->op == OP_CONSTANT)
            return way_in == OP_BR || way_in == OP_BRCOND;
    }
    return false;
}

static bool is_vector_loop(const Strider *strider, BlockId id) {
    const Block *block = strider->block;
    if (block->loop_header != id || look(strider, block->end_node - 1)->op != OP_BRCOND ||
        (function_successor(strider->function, block, 0) != id &&
         function_successor(strider->function, block, 1) != id))
        return false;
    bool has_vectors = false;
    for (NodeId node = block->first_node; node < block->end_node && !has_vectors; node++)
        has_vectors = type_is_vector(look(strider, node)->type);
    return has_vectors;
}

static void step_loop(Strider *strider) {
    place_before(strider, 0);
    strider->pointer_count = 0;
    strider->composer.line = look(strider, strider->next)->line;
    for (NodeId id = strider->block->first_node; id < strider->block->end_node; id++)
        step_access(strider, id);
    if (strider->pointer_count)
        end_by_pointer(strider);
}

void cg_strides_step_pointers(Context *context, Function *input) {
    const LoweringCache *cache = cg_coverage_prepare(context);
    if (!cache->vector_bytes || cache->has_full_addresses || context->machine->minimises_size || input->is_unoptimised)
        return;
    Strider strider = {.composer = {.context = context, .function = input}, .function = input};
    for (uint32_t i = 0; i < input->order.count; i++) {
        strider.block = &input->blocks.items[input->order.items[i]];
        if (is_vector_loop(&strider, input->order.items[i]) && find_counter(&strider, input->order.items[i]))
            step_loop(&strider);
    }
    if (strider.anchors.count)
        cg_function_move_nodes(context, input, strider.anchors.items);
}
