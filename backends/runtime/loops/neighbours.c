// late/pairs.c joins two loads from neighbouring addresses only if they have different registers, and the allocator
// gives the second the same one if the first is dead by then. So in a loop, the second is brought up to the first.
#include "loops/editor.h"

#include "support/bits.h"

// Distances are in nodes. The nearest loads have only the second's address between them.
enum { MOST_OPEN = 8, NEAREST = 3, FARTHEST = 48 };

typedef struct {
    NodeId load; // 0 once it has a partner
    OffsetValue address;
} OpenLoad;

static bool are_neighbours(const LoopEditor *editor, const OpenLoad *first, const OpenLoad *second) {
    ValueType type = editor_node(editor, second->load)->type;
    uint64_t distance = second->address.offset - first->address.offset;
    return first->load && first->load + FARTHEST > second->load && editor_node(editor, first->load)->type == type &&
           first->address.leaf == second->address.leaf && first->address.base == second->address.base &&
           (distance == type_bytes(type) || 0 - distance == type_bytes(type));
}

// Its address is a constant away from the partner's, and so can be made there too.
static void bring_up(LoopEditor *editor, NodeId load, NodeId partner) {
    if (!editor->nodes.count)
        cg_editor_start(editor);
    NodeId address = editor_operands(editor, load)[0];
    NodeId *anchor = &editor->nodes.items[address].anchor;
    if (editor_node(editor, address)->op == OP_ADD && address > partner && address < load &&
        (!*anchor || *anchor > partner))
        *anchor = partner;
    editor->nodes.items[load].anchor = partner;
    editor->is_changed = true;
}

static void join_block(LoopEditor *editor, const Block *block) {
    OpenLoad open[MOST_OPEN];
    uint32_t count = 0;
    for (NodeId id = block->first_node; id < block->end_node; id++) {
        const Node *node = editor_node(editor, id);
        if (operator_has(node->op, OPERATOR_ORDERED) || node->flags & (NODE_VOLATILE | NODE_ATOMIC)) {
            count = 0;
            continue;
        }
        if (node->op != OP_LOAD || node->detail || !bits_is_power_of_two(type_bytes(node->type)) ||
            !(editor->indexing->paired_sizes & type_bytes(node->type)))
            continue;
        OpenLoad load = {id, cg_offsets_split(editor->function, editor_operands(editor, id)[0])};
        OpenLoad *partner = open, *end = open + (count < MOST_OPEN ? count : MOST_OPEN);
        while (partner < end && !are_neighbours(editor, partner, &load))
            partner++;
        if (partner == end) {
            open[count++ % MOST_OPEN] = load;
            continue;
        }
        if (id > partner->load + NEAREST)
            bring_up(editor, id, partner->load);
        partner->load = 0;
    }
}

void cg_neighbours_join_loads(LoopEditor *editor) {
    const Function *function = editor->function;
    for (const Block *block = function->blocks.items; block < function->blocks.items + function->blocks.count; block++)
        if (block->loop_depth && editor->indexing->paired_sizes)
            join_block(editor, block);
}
