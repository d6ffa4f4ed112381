// In `*p++ = *q++`, the IR often has the new pointer before the access that needs the old one. The two then cannot
// share a register, and the loop gets a copy. So a step that goes to a phi waits as long as its users allow. It keeps
// no more values alive by that, since it reads one and makes one. Code after the loop that wants the old value works
// it out from the new.
#include "loops/editor.h"

// Keeps the search for a common dominator linear.
enum { MOST_CLIMBS = 12 };

typedef struct {
    NodeId node;
    // The latest place that is before all the users seen so far.
    BlockId block;
    NodeId anchor;
} Delay;

typedef struct {
    LoopEditor *editor;
    ARRAY(Delay) delays; // the first is "none"
} Delayer;

static bool is_step(const LoopEditor *editor, NodeId id) {
    return editor_node(editor, id)->op == OP_ADD && id < editor->first_new &&
           editor_node(editor, editor_operands(editor, id)[1])->op == OP_CONSTANT;
}

static void note_user(const Delayer *delayer, NodeId step, BlockId block, NodeId user) {
    const LoopEditor *editor = delayer->editor;
    Delay *delay = &delayer->delays.items[editor->nodes.items[step].delay];
    for (uint32_t climbs = 0; !flow_dominates(editor_block(editor, delay->block), editor_block(editor, block));) {
        delay->block =
            ++climbs < MOST_CLIMBS ? editor_block(editor, delay->block)->dominator : editor->nodes.items[step].block;
        delay->anchor = editor_terminator(editor, delay->block);
    }
    if (block == delay->block && user < delay->anchor)
        delay->anchor = user;
}

static void note_phi(Delayer *delayer, NodeId phi) {
    LoopEditor *editor = delayer->editor;
    for (uint32_t i = 0; i < editor_node(editor, phi)->operand_count; i++) {
        NodeId step = editor_operands(editor, phi)[i];
        BlockId from = editor->function->block_lists.items[editor_node(editor, phi)->detail + i];
        if (!is_step(editor, step) || editor_block(editor, from)->position == NO_BLOCK)
            continue;
        if (!editor->nodes.items[step].delay) {
            ARRAY_PUSH(&editor->context->function_arena, delayer->delays,
                       (Delay){step, from, editor_terminator(editor, from)});
            editor->nodes.items[step].delay = delayer->delays.count - 1;
        }
        note_user(delayer, step, from, editor_terminator(editor, from));
        if (editor_operands(editor, step)[0] == phi && editor_node(editor, phi)->operand_count == 2 &&
            editor_node(editor, phi)->type <= 64)
            editor->nodes.items[phi].step = step;
    }
}

// Nothing may come between a call that can throw, or assembly that jumps, and the end of its block.
static bool can_go_before(const LoopEditor *editor, NodeId anchor) {
    return editor_node(editor, anchor)->op != OP_INVOKE && editor_node(editor, anchor)->op != OP_ASSEMBLY_BRANCH &&
           !editor->nodes.items[anchor].delay;
}

// Whether the block is after the phi's loop, and is only reached once the step has been taken.
static bool follows_step(const Delayer *delayer, NodeId phi, BlockId block) {
    const LoopEditor *editor = delayer->editor;
    const Block *latest =
        editor_block(editor, delayer->delays.items[editor->nodes.items[editor->nodes.items[phi].step].delay].block);
    return editor_block(editor, block)->loop_depth < editor_block(editor, editor->nodes.items[phi].block)->loop_depth &&
           editor_block(editor, block)->position != NO_BLOCK && flow_dominates(latest, editor_block(editor, block)) &&
           can_go_before(editor, editor_terminator(editor, block)) && !editor->context->machine->minimises_size;
}

static void step_back(LoopEditor *editor, NodeId user, uint32_t index, NodeId anchor) {
    NodeId step = editor->nodes.items[editor_operands(editor, user)[index]].step;
    ValueType type = editor_node(editor, step)->type;
    NodeId back =
        cg_editor_constant(editor, type, 0 - (uint64_t)editor_node(editor, editor_operands(editor, step)[1])->value);
    NodeId old = cg_editor_add(editor, anchor, OP_ADD, type, step, back);
    editor_operands(editor, user)[index] = old;
    cg_editor_retain(editor, old);
}

static void note_users(const Delayer *delayer, BlockId block) {
    LoopEditor *editor = delayer->editor;
    for (NodeId id = editor_block(editor, block)->first_node; id < editor_block(editor, block)->end_node; id++) {
        const Node node = *editor_node(editor, id);
        for (uint32_t i = 0; node.op != OP_NONE && i < node.operand_count; i++) {
            NodeId operand = editor_operands(editor, id)[i];
            if (editor->nodes.items[operand].delay && node.op != OP_PHI)
                note_user(delayer, operand, block, id);
            if (!editor->nodes.items[operand].step || editor->nodes.items[id].delay)
                continue;
            BlockId reading = node.op == OP_PHI ? editor->function->block_lists.items[node.detail + i] : block;
            if (follows_step(delayer, operand, reading))
                step_back(editor, id, i, node.op == OP_PHI ? editor_terminator(editor, reading) : id);
        }
    }
}

// Whether a load or a store just beside the step could make it as well.
static bool has_access_nearby(const LoopEditor *editor, NodeId step) {
    enum { FARTHEST = 6 };
    const Block *block = editor_block(editor, editor->nodes.items[step].block);
    for (NodeId id = step > block->first_node + FARTHEST ? step - FARTHEST : block->first_node;
         id < block->end_node && id <= step + FARTHEST; id++) {
        Operator op = editor_node(editor, id)->op;
        if ((op == OP_LOAD ? editor->indexing->load_steps : op == OP_STORE && editor->indexing->store_steps) &&
            editor_operands(editor, id)[op == OP_STORE] == editor_operands(editor, step)[0])
            return true;
    }
    return false;
}

static void delay_step(LoopEditor *editor, Delay delay) {
    BlockId home = editor->nodes.items[delay.node].block;
    if (delay.block != home &&
        (editor_block(editor, delay.block)->loop_header != editor_block(editor, home)->loop_header ||
         has_access_nearby(editor, delay.node)))
        delay.anchor = editor_terminator(editor, home);
    if (delay.anchor != delay.node + 1 && can_go_before(editor, delay.anchor)) {
        editor->nodes.items[delay.node].anchor = delay.anchor;
        editor->is_changed = true;
    }
}

void cg_delays_find(LoopEditor *editor) {
    Delayer delayer = {editor, {0}};
    ARRAY_PUSH(&editor->context->function_arena, delayer.delays, (Delay){0});
    const Function *function = editor->function;
    for (uint32_t i = 0; i < function->order.count; i++) {
        const Block *block = editor_block(editor, function->order.items[i]);
        for (NodeId id = block->first_node; editor_is_among_phis(editor, id); id++)
            if (editor_node(editor, id)->op == OP_PHI)
                note_phi(&delayer, id);
    }
    for (uint32_t i = 0; delayer.delays.count > 1 && i < function->order.count; i++)
        note_users(&delayer, function->order.items[i]);
    // A new node is where its anchor is.
    for (NodeId id = editor->first_new; id < editor->nodes.count; id++) {
        const EditedNode *added = &editor->nodes.items[id];
        for (uint32_t i = 0; i < editor_node(editor, id)->operand_count; i++) {
            NodeId operand = editor_operands(editor, id)[i];
            bool is_phi = editor_node(editor, id)->op == OP_PHI;
            if (editor->nodes.items[operand].delay && is_phi)
                note_phi(&delayer, id);
            else if (editor->nodes.items[operand].delay)
                note_user(&delayer, operand, added->block, added->anchor);
        }
    }
    for (uint32_t i = 1; i < delayer.delays.count; i++)
        delay_step(editor, delayer.delays.items[i]);
}
