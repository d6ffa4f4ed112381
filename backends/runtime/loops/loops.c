// Finds the loops that are simple enough to reshape, and runs the other files on them.
#include "loops/editor.h"

static bool calls(const LoopEditor *editor, const Block *block) {
    for (NodeId id = block->first_node; id < block->end_node; id++)
        if (editor_node(editor, id)->op == OP_CALL || editor_node(editor, id)->op == OP_ASSEMBLY)
            return true;
    return false;
}

static bool ends_plainly(const LoopEditor *editor, BlockId id) {
    Operator op = editor_node(editor, editor_terminator(editor, id))->op;
    return op == OP_BR || op == OP_BRCOND || op == OP_SWITCH;
}

// Gives false unless the block is the header of a simple loop.
static bool find_loop(LoopEditor *editor, BlockId id, SimpleLoop *loop) {
    const Function *function = editor->function;
    const Block *header = editor_block(editor, id);
    if (header->loop_header != id || header->predecessor_count != 2)
        return false;
    uint32_t again = function_predecessor(function, header, 0) == header->dominator, exit_count = 0;
    *loop = (SimpleLoop){editor, id, function_predecessor(function, header, again),
                         function_predecessor(function, header, !again), .end_position = header->position};
    for (; loop->end_position < function->order.count; loop->end_position++) {
        BlockId member = function->order.items[loop->end_position];
        const Block *block = editor_block(editor, member);
        if (block->loop_header != id && block->loop_depth <= header->loop_depth)
            break;
        if (block->loop_header != id || !flow_dominates(header, block) || !ends_plainly(editor, member) ||
            calls(editor, block))
            return false;
        for (uint32_t i = 0; i < block->successor_count; i++)
            exit_count += editor_block(editor, function_successor(function, block, i))->loop_header != id;
    }
    loop->has_one_exit = exit_count == 1;
    return loop->before == header->dominator && editor_block(editor, loop->latch)->loop_header == id &&
           ends_plainly(editor, loop->before);
}

static bool has_loops(const Function *function) {
    for (uint32_t i = 0; i < function->order.count; i++)
        if (function->blocks.items[function->order.items[i]].loop_depth)
            return true;
    return false;
}

static void reshape_counters(LoopEditor *editor) {
    const Machine *machine = editor->context->machine;
    const Function *function = editor->function;
    cg_editor_start(editor);
    // Where addresses count words, lower/word_sums.c has its own way with the sums.
    bool may_add_code = !machine->minimises_size && machine->pointer_bits == machine->data_address_bits &&
                        !space_shift(machine->spaces, 0);
    SimpleLoop loop;
    for (uint32_t i = 0; may_add_code && i < function->order.count; i++)
        if (find_loop(editor, function->order.items[i], &loop))
            cg_strides_reduce(&loop);
    cg_delays_find(editor);
}

void cg_loops_reshape(Context *context, Function *input) {
    // A sum that waited until after setjmp would be made again on its second return, from what has changed since.
    if (input->is_unoptimised || input->calls_returns_twice)
        return;
    LoopEditor editor = {context, input, .pointer = TYPE_INTEGER(context->machine->pointer_bits)};
    cg_offsets_join_phis(&editor);
    cg_editor_finish(&editor);
    if (!has_loops(input))
        return;
    editor.indexing = cg_indexing_find(context);
    reshape_counters(&editor);
    cg_editor_finish(&editor);
    cg_neighbours_join_loads(&editor);
    cg_editor_finish(&editor);
}
