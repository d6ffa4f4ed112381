// A counter that only ends its loop costs a step, a comparison and two registers. A pointer that is stepped anyway can
// be compared instead. Failing that, a count down to zero needs no bound, and on most machines no comparison.
#include "loops/editor.h"

#include "support/bits.h"

// Far less than any address space, so that a pointer that wraps has been all through memory.
enum { LONGEST_STRIDE = 1024 };

// The latch's `counter == bound` or `counter != bound`, which leaves the loop when the two are equal.
typedef struct {
    NodeId node, tested, bound; // `node` is 0 if there is none
} LoopTest;

static LoopTest find_test(const SimpleLoop *loop, const LoopCounter *counter) {
    const LoopEditor *editor = loop->editor;
    NodeId branch = editor_terminator(editor, loop->latch);
    if (editor_node(editor, branch)->op != OP_BRCOND)
        return (LoopTest){0};
    NodeId test = editor_operands(editor, branch)[0];
    Operator op = editor_node(editor, test)->op;
    if ((op != OP_SETEQ && op != OP_SETNE) || editor->nodes.items[test].use_count != 1 ||
        function_successor(editor->function, editor_block(editor, loop->latch), op == OP_SETNE) == loop->header)
        return (LoopTest){0};
    const NodeId *operands = editor_operands(editor, test);
    for (uint32_t side = 0; side < 2; side++)
        if ((operands[side] == counter->next || operands[side] == counter->phi) && !loop_changes(loop, operands[!side]))
            return (LoopTest){test, operands[side], operands[!side]};
    return (LoopTest){0};
}

bool cg_tests_is_sole_use(const SimpleLoop *loop, const LoopCounter *counter) {
    const EditedNode *nodes = loop->editor->nodes.items;
    // The phi and its step use each other.
    return nodes[counter->phi].use_count + nodes[counter->next].use_count == 3 && find_test(loop, counter).node;
}

// The pointer is at its end when the counter is. It could be there sooner only by going round all of memory, which no
// program may do; unless the bound is never reached, as when it is the largest number and the loop has another way out.
// A counter that is narrower than the pointer may wrap on the way, and tells its rounds only if it steps by one.
bool cg_tests_can_use(const SimpleLoop *loop, const LoopCounter *counter, const LoopCounter *pointer) {
    bool is_narrow = editor_node(loop->editor, counter->phi)->type != loop->editor->pointer;
    if (pointer->phi == counter->phi || !pointer->step || pointer->step < -LONGEST_STRIDE ||
        pointer->step > LONGEST_STRIDE || pointer->step % counter->step ||
        (is_narrow && counter->step != 1 && counter->step != -1))
        return false;
    return loop->has_one_exit || (pointer->step / counter->step) % 2;
}

// How far the counter has gone, as a pointer, when its step has been taken for the last time.
static NodeId distance_of(const SimpleLoop *loop, const LoopCounter *counter, LoopTest test, bool goes_down) {
    LoopEditor *editor = loop->editor;
    ValueType type = editor_node(editor, counter->phi)->type;
    uint64_t step = goes_down ? 0 - (uint64_t)counter->step : (uint64_t)counter->step;
    NodeId distance = goes_down ? loop_prepare(loop, OP_SUB, type, counter->start, test.bound)
                                : loop_prepare(loop, OP_SUB, type, test.bound, counter->start);
    if (test.tested == counter->next && type == editor->pointer)
        return distance;
    // A narrow distance of 0 is a whole turn, so the last step is added after the extension.
    if (test.tested == counter->next)
        distance = loop_prepare(loop, OP_SUB, type, distance, cg_editor_constant(editor, type, step));
    if (type != editor->pointer)
        distance = loop_prepare(loop, OP_ZEXT, editor->pointer, distance, 0);
    return loop_prepare(loop, OP_ADD, editor->pointer, distance, cg_editor_constant(editor, editor->pointer, step));
}

static void compare(const SimpleLoop *loop, LoopTest test, NodeId left, NodeId right) {
    LoopEditor *editor = loop->editor;
    NodeId branch = editor_terminator(editor, loop->latch);
    NodeId condition = cg_editor_add(editor, branch, editor_node(editor, test.node)->op, TYPE_CONDITION, left, right);
    editor_operands(editor, branch)[0] = condition;
    cg_editor_retain(editor, condition);
    editor->nodes.items[test.node].is_in_line = true;
    cg_editor_release(editor, test.node);
}

static void count_down(const SimpleLoop *loop, const LoopCounter *counter, LoopTest test) {
    LoopEditor *editor = loop->editor;
    ValueType type = editor_node(editor, counter->phi)->type;
    NodeId left = loop_prepare(loop, OP_SUB, type, test.bound, counter->start);
    if (test.tested == counter->phi)
        left = loop_prepare(loop, OP_ADD, type, left, cg_editor_constant(editor, type, (uint64_t)counter->step));
    LoopCounter down = cg_editor_add_counter(loop, left, cg_editor_constant(editor, type, 0 - (uint64_t)counter->step));
    compare(loop, test, down.next, cg_editor_constant(editor, type, 0));
}

void cg_tests_replace(const SimpleLoop *loop, const LoopCounter *counter, const LoopCounter *pointer) {
    LoopEditor *editor = loop->editor;
    const TimingTables *timing = editor->context->machine->timing;
    if (timing && timing->loop.start) // the processor will count: see lower/counted_loops.c
        return;
    LoopTest test = find_test(loop, counter);
    int64_t bound = -1;
    bool ends_at_zero = editor_is_constant(editor, test.bound, &bound) && !bound && test.tested == counter->next;
    // Where flags tell of a zero, counting down takes no more than comparing a pointer, and needs less before the loop.
    if (pointer->phi && !editor->indexing->step_tests_zero) {
        bool goes_down = counter->step < 0;
        int64_t times = pointer->step / counter->step;
        NodeId end = cg_lines_add_multiple(loop, pointer->start, distance_of(loop, counter, test, goes_down),
                                           (uint64_t)(goes_down ? -times : times));
        compare(loop, test, pointer->next, end);
    } else if (!ends_at_zero) {
        count_down(loop, counter, test);
    } else {
        return;
    }
    cg_editor_drop_counter(editor, counter);
}

// In `while (n-- != 0)` the old value would outlive the step, and need a register of its own.
void cg_tests_advance(const SimpleLoop *loop, const LoopCounter *counter) {
    LoopEditor *editor = loop->editor;
    LoopTest test = find_test(loop, counter);
    int64_t bound = 0;
    if (test.node && test.tested == counter->phi && editor_is_constant(editor, test.bound, &bound))
        compare(loop, test, counter->next,
                cg_editor_constant(editor, editor_node(editor, counter->phi)->type,
                                   (uint64_t)bound + (uint64_t)counter->step));
}
