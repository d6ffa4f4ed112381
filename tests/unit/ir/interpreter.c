// Runs the scalar operators that the tests' functions come to, so that a test can ask what a function means.
#include "fixture.h"

#include "machine/evaluate.h"
#include "support/bits.h"

#include <math.h>
#include <string.h>

enum { OBJECT_SPACING = 64, MOST_OBJECTS = 16 };

typedef struct {
    const Function *function;
    int64_t *values;
    uint8_t stack[OBJECT_SPACING * MOST_OBJECTS];
} Interpretation;

static int64_t operand(const Interpretation *run, const Node *node, uint32_t index) {
    NodeId id = function_operand(run->function, node, index);
    const Node *source = function_node(run->function, id);
    if (source->op == OP_FRAME)
        return (int64_t)source->detail * OBJECT_SPACING + source->value;
    return operator_has(source->op, OPERATOR_BLOCKLESS) ? source->value : run->values[id];
}

static double as_double(int64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int64_t as_bits(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static int64_t compute_on_doubles(Operator op, double a, double b) {
    switch (op) {
    case OP_SETOEQ: return a == b;
    case OP_SETOGT: return a > b;
    case OP_SETOGE: return a >= b;
    case OP_SETOLE: return a <= b;
    case OP_SETO: return !isunordered(a, b);
    case OP_SETUO: return isunordered(a, b);
    case OP_FADD: return as_bits(a + b);
    case OP_FMINNUM: return as_bits(fmin(a, b));
    case OP_FMAXNUM: return as_bits(fmax(a, b));
    case OP_FP_TO_SINT:
    case OP_FP_TO_UINT: return fabs(a) < 0x1p63 ? (int64_t)a : 12345;
    default: cr_assert_fail("cannot run %s", cg_operator_infos[op].name); return 0;
    }
}

static int64_t compute(Interpretation *run, const Node *node) {
    int64_t in[3] = {0};
    for (uint32_t i = 0; i < node->operand_count && i < COUNT_OF(in); i++)
        in[i] = operand(run, node, i);
    ValueType from = operand_type(run->function, node, 0);
    uint64_t loaded = 0;
    switch (node->op) {
    case OP_SELECT: return in[0] ? in[1] : in[2];
    case OP_ZEXT: return (int64_t)((uint64_t)in[0] & bits_mask(type_bits(from)));
    case OP_SEXT:
    case OP_TRUNC:
    case OP_FREEZE:
    case OP_BITCONVERT: return in[0];
    case OP_LOAD:
        for (uint32_t i = 0; i < type_bytes(node->type); i++)
            loaded |= (uint64_t)run->stack[in[0] + i] << 8 * i;
        return (int64_t)loaded;
    case OP_STORE:
        for (uint32_t i = 0; i < type_bytes(from); i++)
            run->stack[in[1] + i] = (uint8_t)((uint64_t)in[0] >> 8 * i);
        return 0;
    default: break;
    }
    if (from == TYPE_FLOAT(64))
        return compute_on_doubles(node->op, as_double(in[0]), as_double(in[1]));
    int64_t result = 0;
    if (!cg_evaluate_integer(node->op, type_bits(from), in, &result))
        cr_assert_fail("cannot run %s", cg_operator_infos[node->op].name);
    return result;
}

// All the phis of a block read before any writes.
static void enter(Interpretation *run, const Block *block, BlockId from) {
    int64_t *incoming = run->values + run->function->nodes.count;
    for (NodeId id = block->first_node; id < block->end_node; id++) {
        const Node *phi = function_node(run->function, id);
        for (uint32_t i = 0; phi->op == OP_PHI && i < phi->operand_count; i++) {
            if (run->function->block_lists.items[phi->detail + i] == from)
                incoming[id] = operand(run, phi, i);
        }
    }
    for (NodeId id = block->first_node; id < block->end_node; id++) {
        if (function_node(run->function, id)->op == OP_PHI)
            run->values[id] = incoming[id];
    }
}

int64_t fixture_run(const Function *function, int64_t first, int64_t second) {
    Interpretation run = {
        function, ARENA_NEW(&fixture_context()->function_arena, int64_t, 2 * function->nodes.count), {0}};
    for (BlockId current = 0;;) {
        const Block *block = &function->blocks.items[current];
        for (NodeId id = block->first_node; id < block->end_node - 1; id++) {
            const Node *node = function_node(function, id);
            if (node->op == OP_ARGUMENT)
                run.values[id] = bits_sign_extend((uint64_t)(node->detail ? second : first), type_bits(node->type));
            else if (node->op != OP_NONE && node->op != OP_PHI && node->operand_count)
                run.values[id] = bits_sign_extend((uint64_t)compute(&run, node), type_bits(node->type));
        }
        const Node *last = function_node(function, block->end_node - 1);
        if (last->op == OP_RET)
            return operand(&run, last, 0);
        BlockId next = function_successor(function, block, last->op == OP_BRCOND && !operand(&run, last, 0));
        enter(&run, &function->blocks.items[next], current);
        current = next;
    }
}
