// Keeps count of each node's users, so that it is known what a change would leave unused. New nodes are appended, each
// with the node that it is to go before, and all are put in their places at the end.
#include "loops/editor.h"

#include "ir/debug.h"
#include "machine/evaluate.h"
#include "support/bits.h"

#include <string.h>

void cg_editor_start(LoopEditor *editor) {
    const Function *function = editor->function;
    uint32_t count = function->nodes.count;
    ARRAY_RESERVE(&editor->context->pass_arena, editor->nodes, count + count / 4);
    editor->first_new = editor->nodes.count = count;
    EditedNode *nodes = memset(editor->nodes.items, 0, count * sizeof *nodes);
    for (BlockId block = 0; block < function->blocks.count; block++) {
        for (NodeId id = editor_block(editor, block)->first_node; id < editor_block(editor, block)->end_node; id++) {
            const Node *node = editor_node(editor, id);
            nodes[id].block = block;
            for (uint32_t i = 0; node->op != OP_NONE && i < node->operand_count; i++)
                nodes[function_operand(function, node, i)].use_count++;
        }
    }
}

static NodeId append(LoopEditor *editor, NodeId anchor, Node node, const NodeId *operands, uint32_t count) {
    editor->is_changed = true;
    node.line = editor_node(editor, anchor)->line;
    EditedNode edited = {.block = editor->nodes.items[anchor].block, .anchor = anchor};
    ARRAY_PUSH(&editor->context->pass_arena, editor->nodes, edited);
    return cg_function_add_node(editor->context, editor->function, node, operands, count);
}

NodeId cg_editor_constant(LoopEditor *editor, ValueType type, uint64_t value) {
    return append(editor, 0, (Node){OP_CONSTANT, .type = type, .value = bits_sign_extend(value, type)}, NULL, 0);
}

NodeId cg_editor_add(LoopEditor *editor, NodeId anchor, Operator op, ValueType type, NodeId left, NodeId right) {
    int64_t values[3] = {0}, result = 0;
    bool left_is_constant = editor_is_constant(editor, left, &values[0]);
    bool right_is_constant = editor_is_constant(editor, right, &values[1]);
    if (left_is_constant && !right)
        return cg_editor_constant(
            editor, type, (uint64_t)values[0] & bits_mask(op == OP_ZEXT ? editor_node(editor, left)->type : 64));
    if (type != TYPE_CONDITION && left_is_constant && right_is_constant &&
        cg_evaluate_integer(op, type, values, &result))
        return cg_editor_constant(editor, type, (uint64_t)result);
    if (left_is_constant && !right_is_constant && operator_has(op, OPERATOR_COMMUTES))
        return cg_editor_add(editor, anchor, op, type, right, left);
    if (right_is_constant && type != TYPE_CONDITION && values[1] == (op == OP_MUL))
        return left;
    return append(editor, anchor, (Node){(uint8_t)op, .type = type}, (NodeId[]){left, right}, right ? 2 : 1);
}

LoopCounter cg_editor_add_counter(const SimpleLoop *loop, NodeId start, NodeId step) {
    LoopEditor *editor = loop->editor;
    Function *function = editor->function;
    Node phi = {OP_PHI, .type = editor_node(editor, start)->type, .detail = function->block_lists.count};
    ARRAY_PUSH(&editor->context->function_arena, function->block_lists, loop->before);
    ARRAY_PUSH(&editor->context->function_arena, function->block_lists, loop->latch);
    NodeId first = editor_block(editor, loop->header)->first_node;
    while (editor_node(editor, first)->op != OP_PHI)
        first++;
    LoopCounter counter = {.phi = append(editor, first, phi, (NodeId[]){start, 0}, 2), .start = start};
    counter.next = append(editor, editor_terminator(editor, loop->latch), (Node){OP_ADD, .type = phi.type},
                          (NodeId[]){counter.phi, step}, 2);
    editor_is_constant(editor, step, &counter.step);
    editor_operands(editor, counter.phi)[1] = counter.next;
    cg_editor_retain(editor, start);
    cg_editor_retain(editor, counter.next);
    return counter;
}

// Only what lines are made of, and what is added here. Each of those is a small tree, which bounds the recursion.
static bool goes_when_unused(const LoopEditor *editor, NodeId id) {
    return id >= editor->first_new ? editor_node(editor, id)->op != OP_PHI : editor->nodes.items[id].is_in_line;
}

void cg_editor_release(LoopEditor *editor, NodeId id) {
    if (!--editor->nodes.items[id].use_count && goes_when_unused(editor, id))
        for (uint32_t i = 0; i < editor_node(editor, id)->operand_count; i++)
            cg_editor_release(editor, editor_operands(editor, id)[i]);
}

void cg_editor_retain(LoopEditor *editor, NodeId id) {
    if (!editor->nodes.items[id].use_count++ && goes_when_unused(editor, id))
        for (uint32_t i = 0; i < editor_node(editor, id)->operand_count; i++)
            cg_editor_retain(editor, editor_operands(editor, id)[i]);
}

void cg_editor_drop_counter(LoopEditor *editor, const LoopCounter *counter) {
    editor->nodes.items[counter->phi].use_count = editor->nodes.items[counter->next].use_count = 0;
    editor->nodes.items[counter->phi].is_in_line = editor->nodes.items[counter->next].is_in_line = true;
}

static void renumber(const LoopEditor *editor) {
    Function *function = editor->function;
    CgArena *arena = &editor->context->pass_arena;
    NodeId *anchors = cg_arena_reserve(arena, editor->nodes.count, sizeof *anchors);
    bool *is_deleted = ARENA_NEW(arena, bool, editor->nodes.count);
    for (NodeId id = 0; id < editor->nodes.count; id++) {
        anchors[id] = editor->nodes.items[id].anchor;
        is_deleted[id] = !editor->nodes.items[id].use_count && goes_when_unused(editor, id);
        if (is_deleted[id])
            editor_node(editor, id)->op = OP_NONE;
    }
    if (function->debug)
        cg_debug_forget_nodes(function, is_deleted, editor->nodes.count);
    cg_function_move_nodes(editor->context, function, anchors);
}

void cg_editor_finish(LoopEditor *editor) {
    if (editor->is_changed)
        renumber(editor);
    editor->is_changed = false;
    editor->nodes.count = editor->nodes.capacity = 0;
    cg_arena_reset(&editor->context->pass_arena);
}
