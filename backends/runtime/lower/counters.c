// `for (i = 0; i != 8; i++)` becomes `for (i = 8; i != 0; i--)` by a change of three constants.
#include "lower/counters.h"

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

// Both counters are at their bounds in just the same rounds, however often they wrap.
static void reverse(Context *context, Function *function, const Users *users, NodeId phi) {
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
}

void cg_counters_reverse(Context *context, Function *input) {
    uint32_t count = input->nodes.count;
    Users *users = ARENA_NEW(&context->function_arena, Users, count);
    for (NodeId id = 1; id < count; id++) {
        const Node *node = function_node(input, id);
        for (uint32_t i = 0; node->op != OP_NONE && i < node->operand_count; i++) {
            Users *of_operand = &users[function_operand(input, node, i)];
            of_operand->count++;
            of_operand->other_than_phi = node->op == OP_PHI ? of_operand->other_than_phi : id;
        }
    }
    for (NodeId id = 1; id < count; id++) {
        const Node *node = function_node(input, id);
        if (node->op == OP_PHI && node->operand_count == 2 && node->type > TYPE_CONDITION && node->type <= 64)
            reverse(context, input, users, id);
    }
}
