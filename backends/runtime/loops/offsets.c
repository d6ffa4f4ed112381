// Where two ways meet, an optimiser may give each field of an object a phi of its own: `phi(a + 4, b + 4)` beside
// `phi(a, b)`. Each would take a register, or a slot. As `phi(a, b) + 4` it is only an offset in its accesses. Whole
// webs of phis may also carry nothing but `s + 4`, which was computed in two places.
#include "loops/editor.h"

// Each phi is compared with this many earlier ones at most.
enum { MOST_LEADERS = 8, MOST_ROUNDS = 6 };

#define VARIES UINT32_MAX

typedef struct {
    LoopEditor *editor;
    ARRAY(NodeId) phis; // those as wide as a pointer, in the order of their blocks
    NodeId *sums;       // by phi: a sum with a constant that it always equals; VARIES; or 0 until an input is known
} PhiJoiner;

OffsetValue cg_offsets_split(const Function *function, NodeId id) {
    const Node *node = function_node(function, id);
    if (node->op == OP_FRAME || node->op == OP_SYMBOL)
        return (OffsetValue){node->op, node->detail, (uint64_t)node->value};
    const Node *right = node->op == OP_ADD ? function_node(function, function_operand(function, node, 1)) : NULL;
    if (!right || right->op != OP_CONSTANT)
        return (OffsetValue){OP_NONE, id, 0};
    NodeId left = function_operand(function, node, 0);
    const Node *base = function_node(function, left);
    if (base->op == OP_FRAME || base->op == OP_SYMBOL)
        return (OffsetValue){base->op, base->detail, (uint64_t)base->value + (uint64_t)right->value};
    return (OffsetValue){OP_NONE, left, (uint64_t)right->value};
}

static bool is_pointer_phi(const LoopEditor *editor, NodeId id) {
    return editor_node(editor, id)->op == OP_PHI && editor_node(editor, id)->type == editor->pointer;
}

static NodeId sum_of_inputs(const PhiJoiner *joiner, NodeId phi) {
    const LoopEditor *editor = joiner->editor;
    NodeId sum = joiner->sums[phi];
    for (uint32_t i = 0; i < editor_node(editor, phi)->operand_count; i++) {
        NodeId input = editor_operands(editor, phi)[i];
        input = editor_node(editor, input)->op == OP_PHI ? joiner->sums[input] : input;
        if (!input)
            continue;
        int64_t own = 0, other = 0;
        if (input == VARIES || editor_node(editor, input)->op != OP_ADD ||
            !editor_is_constant(editor, editor_operands(editor, input)[1], &own))
            return VARIES;
        sum = sum ? sum : input;
        editor_is_constant(editor, editor_operands(editor, sum)[1], &other);
        if (own != other || editor_operands(editor, input)[0] != editor_operands(editor, sum)[0])
            return VARIES;
    }
    return sum;
}

// It is taken that a phi agrees with the others until that is disproved. Gives whether the answers have settled.
static bool find_sums(const PhiJoiner *joiner) {
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        bool has_changed = false;
        for (uint32_t i = 0; i < joiner->phis.count; i++) {
            NodeId *sum = &joiner->sums[joiner->phis.items[i]];
            NodeId found = *sum == VARIES ? VARIES : sum_of_inputs(joiner, joiner->phis.items[i]);
            has_changed |= found != *sum;
            *sum = found;
        }
        if (!has_changed)
            return true;
    }
    return false;
}

// Whether the phi is the leader plus one distance, whichever way control comes.
static bool follows(const Function *function, const Node *phi, const Node *leader, uint64_t *distance) {
    if (phi->operand_count != leader->operand_count)
        return false;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        OffsetValue own = cg_offsets_split(function, function_operand(function, phi, i));
        OffsetValue other = cg_offsets_split(function, function_operand(function, leader, i));
        if (function->block_lists.items[phi->detail + i] != function->block_lists.items[leader->detail + i] ||
            own.leaf != other.leaf || own.base != other.base || (i && own.offset - other.offset != *distance))
            return false;
        *distance = own.offset - other.offset;
    }
    return true;
}

// The phi becomes the sum, and so goes after the other phis.
static void make_sum(LoopEditor *editor, NodeId phi, NodeId leader, uint64_t distance, NodeId anchor) {
    if (!editor->nodes.count)
        cg_editor_start(editor);
    NodeId constant = cg_editor_constant(editor, editor->pointer, distance);
    cg_editor_retain(editor, constant);
    Node *node = editor_node(editor, phi);
    *node = (Node){OP_ADD, .type = node->type, .first_operand = node->first_operand, .operand_count = 2,
                   .line = node->line};
    editor_operands(editor, phi)[0] = leader;
    editor_operands(editor, phi)[1] = constant;
    editor->nodes.items[phi].anchor = anchor;
}

static void join_block(const PhiJoiner *joiner, const Block *block) {
    LoopEditor *editor = joiner->editor;
    NodeId leaders[MOST_LEADERS], end = block->first_node;
    uint32_t count = 0;
    while (editor_is_among_phis(editor, end))
        end++;
    // What an exception brings must come first.
    for (NodeId id = block->first_node; id < end && editor_node(editor, end)->op != OP_RESULT; id++) {
        const Node *phi = editor_node(editor, id);
        if (!is_pointer_phi(editor, id) || phi->operand_count < 2)
            continue;
        NodeId sum = joiner->sums ? joiner->sums[id] : 0;
        if (sum && sum != VARIES) {
            const NodeId *operands = editor_operands(editor, sum);
            make_sum(editor, id, operands[0], (uint64_t)editor_node(editor, operands[1])->value, end);
            continue;
        }
        uint64_t distance = 0;
        uint32_t at = 0;
        while (at < count && !follows(editor->function, phi, editor_node(editor, leaders[at]), &distance))
            at++;
        if (at < count)
            make_sum(editor, id, leaders[at], distance, end);
        else
            leaders[count < MOST_LEADERS ? count++ : MOST_LEADERS - 1] = id;
    }
}

void cg_offsets_join_phis(LoopEditor *editor) {
    const Function *function = editor->function;
    CgArena *arena = &editor->context->function_arena;
    PhiJoiner joiner = {editor, .phis = {0}};
    for (uint32_t i = 0; i < function->order.count; i++)
        for (NodeId id = editor_block(editor, function->order.items[i])->first_node; editor_is_among_phis(editor, id);
             id++)
            if (is_pointer_phi(editor, id))
                ARRAY_PUSH(arena, joiner.phis, id);
    if (joiner.phis.count < 2)
        return;
    joiner.sums = ARENA_NEW(arena, NodeId, function->nodes.count);
    if (!find_sums(&joiner))
        joiner.sums = NULL;
    for (uint32_t i = 0; i < function->order.count; i++)
        if (editor_block(editor, function->order.items[i])->predecessor_count > 1)
            join_block(&joiner, editor_block(editor, function->order.items[i]));
}
