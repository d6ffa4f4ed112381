#include "lower/reshape.h"

#include "ir/debug.h"
#include "lower/builder/coverage.h"
#include "lower/order.h"
#include "support/bits.h"

typedef struct {
    uint32_t count;
    NodeId other_than_phi; // one such user
} Users;

static bool is_constant(const Function *function, NodeId user, uint32_t operand) {
    return function_node(function, function_operand(function, function_node(function, user), operand))->op ==
           OP_CONSTANT;
}

static int64_t constant_at(const Function *function, NodeId user, uint32_t operand) {
    return function_node(function, function_operand(function, function_node(function, user), operand))->value;
}

static void set_constant(Context *context, Function *function, NodeId user, uint32_t operand, Node constant) {
    NodeId id = cg_function_add_node(context, function, constant, NULL, 0);
    function->operands.items[function_node(function, user)->first_operand + operand] = id;
}

// The comparison that takes control from the end of `latch` to `header` just when it holds, or else 0.
static NodeId test_to_go_round(const Function *function, BlockId latch, BlockId header) {
    const Block *block = &function->blocks.items[latch];
    const Node *branch = function_node(function, block->end_node - 1);
    if (branch->op != OP_BRCOND || function_successor(function, block, 0) != header ||
        function_successor(function, block, 1) == header)
        return 0;
    NodeId test = function_operand(function, branch, 0);
    return test >= block->first_node && test < block->end_node ? test : 0;
}

// A loop that goes round while `i < 7` needs both `i` and `i + 1` at its end. It does the same while `i + 1 != 8`, if
// it starts at 7 or below.
static void test_after_step(NodeOrder *order, Users *users, BlockId header, NodeId phi) {
    Function *function = order->function;
    uint32_t start = !is_constant(function, phi, 0);
    BlockId latch = function->block_lists.items[function_node(function, phi)->detail + !start];
    NodeId next = function_operand(function, function_node(function, phi), !start);
    NodeId test = test_to_go_round(function, latch, header);
    Node *comparison = function_node(function, test);
    const Node *step = function_node(function, next);
    if (!is_constant(function, phi, start) || (comparison->op != OP_SETULT && comparison->op != OP_SETLT) ||
        users[test].count != 1 || function_operand(function, comparison, 0) != phi || !is_constant(function, test, 1) ||
        step->op != OP_ADD || function_operand(function, step, 0) != phi || !is_constant(function, next, 1))
        return;
    int64_t first = constant_at(function, phi, start), stride = constant_at(function, next, 1),
            bound = constant_at(function, test, 1), most = (int64_t)bits_mask(step->type - 1);
    if (first < 0 || first > bound || stride <= 0 || stride > most / 2 || bound > most - 2 * stride)
        return;
    Node end = {OP_CONSTANT, .type = step->type, .value = first + ((bound - first + stride - 1) / stride + 1) * stride};
    comparison->op = OP_SETNE;
    function->operands.items[comparison->first_operand] = next;
    users[phi] = (Users){users[phi].count - 1, next};
    users[next] = (Users){users[next].count + 1, test};
    cg_order_move(order, test, latch, function->blocks.items[latch].end_node - 1, latch);
    set_constant(order->context, function, test, 1, end);
}

// A counter that only counts goes down to zero, where its step sets the flags for the branch: `for (i = 0; i != 8;
// i++)` becomes `for (i = 8; i != 0; i--)`. Both are at their bounds in just the same rounds, however often they wrap.
static void reverse_counter(Context *context, Function *function, const Users *users, NodeId phi, bool *changed) {
    NodeId next = users[phi].other_than_phi, test = users[next].other_than_phi;
    ValueType type = function_node(function, phi)->type;
    Operator op = function_node(function, test)->op;
    uint32_t start = function_operand(function, function_node(function, phi), 0) == next;
    if (users[phi].count != 1 || users[next].count != 2 || function_node(function, next)->op != OP_ADD ||
        (op != OP_SETEQ && op != OP_SETNE) ||
        function_operand(function, function_node(function, phi), !start) != next ||
        !is_constant(function, phi, start) || !is_constant(function, next, 1) || !is_constant(function, test, 1) ||
        constant_at(function, next, 1) != 1)
        return;
    uint64_t rounds = (uint64_t)constant_at(function, test, 1) - (uint64_t)constant_at(function, phi, start);
    set_constant(context, function, phi, start,
                 (Node){OP_CONSTANT, .type = type, .value = bits_sign_extend(rounds, type)});
    set_constant(context, function, next, 1, (Node){OP_CONSTANT, .type = type, .value = -1});
    set_constant(context, function, test, 1, (Node){OP_CONSTANT, .type = type});
    function_node(function, next)->flags = 0;
    changed[phi] = changed[next] = true;
}

// `x + (c ? y : 0)` becomes `c ? x + y : x`, in which the two nodes change roles. Gives whether it did.
static bool take_into_select(Function *function, const Users *users, NodeId id, uint32_t side) {
    Node *outer = function_node(function, id);
    NodeId inner_id = function_operand(function, outer, side), other = function_operand(function, outer, !side);
    Node *inner = function_node(function, inner_id);
    if (inner->op != OP_SELECT || users[inner_id].count != 1)
        return false;
    uint32_t zero = is_constant(function, inner_id, 1) && !constant_at(function, inner_id, 1) ? 1 : 2;
    if (!is_constant(function, inner_id, zero) || constant_at(function, inner_id, zero))
        return false;
    NodeId *choices = &function->operands.items[inner->first_operand],
           *terms = &function->operands.items[outer->first_operand];
    terms[0] = other;
    terms[1] = choices[3 - zero];
    choices[3 - zero] = inner_id;
    choices[zero] = other;
    Node select = *inner;
    *inner = *outer;
    inner->flags = 0;
    *outer = select;
    return true;
}

static void take_into_selects(NodeOrder *order, const Users *users, BlockId block, bool *changed) {
    Function *function = order->function;
    NodeId first = function->blocks.items[block].first_node;
    for (NodeId id = first; id < function->blocks.items[block].end_node; id++) {
        const Node *node = function_node(function, id);
        bool ignores_zero = node->op == OP_ADD || node->op == OP_SUB || node->op == OP_OR || node->op == OP_XOR;
        for (uint32_t side = node->op == OP_SUB;
             ignores_zero && node->type > TYPE_CONDITION && !type_is_vector(node->type) && side < 2; side++) {
            NodeId inner = function_operand(function, node, side);
            if (inner >= first && inner < id && take_into_select(function, users, id, side)) {
                cg_order_move(order, inner, block, id, block);
                changed[inner] = true;
                break;
            }
        }
    }
}

static bool takes_bool(const Node *node) {
    return node->op == OP_TRUNC && node->type == TYPE_CONDITION && node->flags & NODE_NO_UNSIGNED_WRAP;
}

// A `bool` from memory is cut to one bit, with the promise that it had no other. So it needs no mask to be extended or
// to be tested.
static void unmask_bools(Context *context, Function *input) {
    uint32_t count = input->nodes.count;
    for (const Node *node = input->nodes.items; node < input->nodes.items + count; node++) {
        const Node *bit = function_node(input, node->op == OP_ZEXT ? function_operand(input, node, 0) : 0);
        if (takes_bool(bit) && function_node(input, function_operand(input, bit, 0))->type < node->type)
            input->operands.items[node->first_operand] = function_operand(input, bit, 0);
    }
    for (NodeId id = 1; id < count; id++) {
        if (!takes_bool(function_node(input, id)))
            continue;
        NodeId value = function_operand(input, function_node(input, id), 0);
        Node zero = {OP_CONSTANT, .type = function_node(input, value)->type};
        NodeId operands[] = {value, cg_function_add_node(context, input, zero, NULL, 0)};
        Node test = {OP_SETNE, .type = TYPE_CONDITION, .line = function_node(input, id)->line};
        NodeId made = cg_function_add_node(context, input, test, operands, COUNT_OF(operands));
        *function_node(input, id) = *function_node(input, made);
        function_node(input, made)->op = OP_NONE;
    }
}

static Users *find_users(Context *context, const Function *input) {
    Users *users = ARENA_NEW(&context->function_arena, Users, input->nodes.count);
    for (NodeId id = 1; id < input->nodes.count; id++) {
        const Node *node = function_node(input, id);
        for (uint32_t i = 0; node->op != OP_NONE && i < node->operand_count; i++) {
            Users *of_operand = &users[function_operand(input, node, i)];
            of_operand->count++;
            of_operand->other_than_phi = node->op == OP_PHI ? of_operand->other_than_phi : id;
        }
    }
    return users;
}

static void reshape_counters(NodeOrder *order, Users *users, BlockId header, bool *changed) {
    Function *input = order->function;
    for (NodeId id = input->blocks.items[header].first_node; id < input->blocks.items[header].end_node; id++) {
        const Node *node = function_node(input, id);
        if (node->op == OP_PHI && node->operand_count == 2 && node->type > TYPE_CONDITION && node->type <= 64) {
            test_after_step(order, users, header, id);
            reverse_counter(order->context, input, users, id, changed);
        }
    }
}

void cg_reshape_function(Context *context, Function *input) {
    const LoweringCache *cache = cg_coverage_prepare(context);
    unmask_bools(context, input);
    uint32_t count = input->nodes.count;
    Users *users = find_users(context, input);
    bool *changed = ARENA_NEW(&context->function_arena, bool, count); // those that now have other values
    NodeOrder order = cg_order_begin(context, input);
    for (uint32_t i = 0; i < input->order.count && (cache->is_narrow || !cache->end_group[OP_SELECT]); i++)
        take_into_selects(&order, users, input->order.items[i], changed);
    for (BlockId id = 0; id < input->blocks.count; id++)
        if (input->blocks.items[id].loop_header == id)
            reshape_counters(&order, users, id, changed);
    if (input->debug)
        cg_debug_forget_nodes(input, changed, count);
    cg_order_finish(&order);
    cg_order_sink(context, input);
    if (context->machine->minimises_size && cg_order_load_late(context, input))
        cg_order_sink(context, input); // their addresses follow
}
