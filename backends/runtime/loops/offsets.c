// Where two ways meet, an optimiser may give each field of an object a phi of its own: `phi(a + 4, b + 4)` beside
// `phi(a, b)`. Each would take a register, or a slot. As `phi(a, b) + 4` it is only an offset in its accesses.
#include "loops/editor.h"

// Each phi is compared with this many earlier ones at most.
enum { MOST_LEADERS = 8 };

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

static void join_block(LoopEditor *editor, const Block *block) {
    NodeId leaders[MOST_LEADERS], end = block->first_node;
    uint32_t count = 0;
    while (editor_is_among_phis(editor, end))
        end++;
    // What an exception brings must come first.
    for (NodeId id = block->first_node; id < end && editor_node(editor, end)->op != OP_RESULT; id++) {
        const Node *phi = editor_node(editor, id);
        if (phi->op != OP_PHI || phi->type != editor->pointer || phi->operand_count < 2)
            continue;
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
    for (const Block *block = function->blocks.items; block < function->blocks.items + function->blocks.count; block++)
        if (block->predecessor_count > 1)
            join_block(editor, block);
}
