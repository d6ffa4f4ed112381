// What the files of loops/ share. loops.h lists them.
#ifndef CG_LOOPS_EDITOR_H
#define CG_LOOPS_EDITOR_H

#include "loops/loops.h"
#include "machine/indexing.h"

typedef struct {
    uint32_t use_count; // 0 for a node that has been released
    BlockId block;
    NodeId anchor;   // the node that it is to go before, or 0 if it stays
    NodeId step;     // for the phi of a loop: its next value, if that is a constant further on
    uint32_t delay;  // for delays.c: its index there, or 0
    bool is_in_line; // it is part of an address or a test that may be replaced, and is deleted if nothing uses it
} EditedNode;

// Nodes keep their numbers until cg_editor_finish.
typedef struct {
    Context *context;
    Function *function;
    const Indexing *indexing;
    ValueType pointer;
    ARRAY(EditedNode) nodes;
    bool is_changed;
    uint32_t first_new; // the nodes from here on were added
} LoopEditor;

// A loop that holds no other loop and no call, and is entered by one edge and repeated by another.
typedef struct {
    LoopEditor *editor;
    BlockId header, latch, before;
    uint32_t end_position; // of its blocks, in Function.order
    bool has_one_exit;
} SimpleLoop;

// phi = start, and then next = phi + step.
typedef struct {
    NodeId phi, next, start;
    int64_t step;
} LoopCounter;

enum { MOST_LINE_TERMS = 3 };

// extension(counter) * scale * factor + terms + offset, in the wrapping arithmetic of pointers. The factor and the
// terms do not change in the loop.
typedef struct {
    NodeId counter, factor; // 0 if there is none
    Operator extension;     // OP_NONE for a counter that is as wide as a pointer
    uint64_t scale, offset;
    struct {
        NodeId node;
        uint64_t times;
    } terms[MOST_LINE_TERMS];
    uint32_t term_count;
    uint32_t sum_count; // the additions of other than constants that the loop makes for it
} Line;

// A value as a base and a constant. The base is a node, or else the detail of a symbol or a stack object.
typedef struct {
    Operator leaf; // OP_NONE for a node
    uint32_t base;
    uint64_t offset;
} OffsetValue;

// ---- editor.c ----
// A pass that seldom changes anything starts the editor only then: until that, `nodes` is empty.
void cg_editor_start(LoopEditor *editor);
// Adds an operation just before `anchor`, unless constants make it needless. `right` is 0 if it has one operand.
NodeId cg_editor_add(LoopEditor *editor, NodeId anchor, Operator op, ValueType type, NodeId left, NodeId right);
NodeId cg_editor_constant(LoopEditor *editor, ValueType type, uint64_t value);
// A new counter of the loop. `step` is a node.
LoopCounter cg_editor_add_counter(const SimpleLoop *loop, NodeId start, NodeId step);
// Count one use fewer and one more. An operation that nothing uses does not count as a user.
void cg_editor_release(LoopEditor *editor, NodeId id);
void cg_editor_retain(LoopEditor *editor, NodeId id);
// Deletes a counter that only steps itself.
void cg_editor_drop_counter(LoopEditor *editor, const LoopCounter *counter);
// Leaves the editor ready to be started again.
void cg_editor_finish(LoopEditor *editor);

// ---- offsets.c ----
OffsetValue cg_offsets_split(const Function *function, NodeId id);
void cg_offsets_join_phis(LoopEditor *editor);

// ---- neighbours.c ----
void cg_neighbours_join_loads(LoopEditor *editor);

// ---- lines.c ----
// One whose `phi` is 0 if the node is no counter of the loop.
LoopCounter cg_lines_counter(const SimpleLoop *loop, NodeId phi);
bool cg_lines_find(const SimpleLoop *loop, NodeId address, Line *line);
bool cg_lines_are_parallel(const LoopEditor *editor, const Line *first, const Line *second);
// sum + value * times, before the loop.
NodeId cg_lines_add_multiple(const SimpleLoop *loop, NodeId sum, NodeId value, uint64_t times);
// A counter for the line's values.
LoopCounter cg_lines_follow(const SimpleLoop *loop, const Line *line, const LoopCounter *counter);

// ---- strides.c ----
void cg_strides_reduce(const SimpleLoop *loop);

// ---- tests.c ----
// Whether the counter does nothing but end the loop, in a way that can be done without it.
bool cg_tests_is_sole_use(const SimpleLoop *loop, const LoopCounter *counter);
// Whether another counter, with which every round goes through memory, can end the loop in its place.
bool cg_tests_can_use(const SimpleLoop *loop, const LoopCounter *counter, const LoopCounter *pointer);
// For a counter whose test is its sole use. If the pointer's `phi` is 0, the loop counts down to zero.
void cg_tests_replace(const SimpleLoop *loop, const LoopCounter *counter, const LoopCounter *pointer);
// Has a test of the counter's old value against a constant test the new one.
void cg_tests_advance(const SimpleLoop *loop, const LoopCounter *counter);

// ---- delays.c ----
void cg_delays_find(LoopEditor *editor);

static inline Node *editor_node(const LoopEditor *editor, NodeId id) {
    return function_node(editor->function, id);
}

static inline NodeId *editor_operands(const LoopEditor *editor, NodeId id) {
    return &editor->function->operands.items[editor_node(editor, id)->first_operand];
}

static inline const Block *editor_block(const LoopEditor *editor, BlockId id) {
    return &editor->function->blocks.items[id];
}

static inline NodeId editor_terminator(const LoopEditor *editor, BlockId id) {
    return editor_block(editor, id)->end_node - 1;
}

// Whether the node is a phi, or one that may lie before a block's phis.
static inline bool editor_is_among_phis(const LoopEditor *editor, NodeId id) {
    Operator op = editor_node(editor, id)->op;
    return op == OP_PHI || op == OP_NONE || operator_has(op, OPERATOR_BLOCKLESS);
}

// Whether the node is a constant, which is then put in `value`.
static inline bool editor_is_constant(const LoopEditor *editor, NodeId id, int64_t *value) {
    if (editor_node(editor, id)->op == OP_CONSTANT)
        *value = editor_node(editor, id)->value;
    return editor_node(editor, id)->op == OP_CONSTANT;
}

static inline bool loop_changes(const SimpleLoop *loop, NodeId id) {
    const LoopEditor *editor = loop->editor;
    return !operator_has(editor_node(editor, id)->op, OPERATOR_BLOCKLESS) &&
           editor_block(editor, editor->nodes.items[id].block)->loop_header == loop->header;
}

// Adds an operation before the loop.
static inline NodeId loop_prepare(const SimpleLoop *loop, Operator op, ValueType type, NodeId left, NodeId right) {
    return cg_editor_add(loop->editor, editor_terminator(loop->editor, loop->before), op, type, left, right);
}

#endif
