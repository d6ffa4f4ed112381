// Sums, differences, shifts and products are linear however they wrap, so an address that is made of those can as well
// be stepped. An extension is linear only if the IR promises that what is under it does not wrap.
#include "loops/editor.h"

#include "support/bits.h"

enum { DEEPEST_LINE = 6 };

// What a part of an address is multiplied by, and extended by.
typedef struct {
    uint64_t times;
    NodeId factor;
    Operator extension;
    uint32_t depth;
} LineScope;

LoopCounter cg_lines_counter(const SimpleLoop *loop, NodeId phi) {
    const LoopEditor *editor = loop->editor;
    const Node *node = editor_node(editor, phi);
    if (node->op != OP_PHI || editor->nodes.items[phi].block != loop->header || node->operand_count != 2 ||
        node->type <= TYPE_CONDITION || node->type > editor->pointer)
        return (LoopCounter){0};
    uint32_t again = editor->function->block_lists.items[node->detail] != loop->latch;
    LoopCounter counter = {phi, editor_operands(editor, phi)[again], editor_operands(editor, phi)[!again], 0};
    bool is_stepped = editor_node(editor, counter.next)->op == OP_ADD &&
                      editor_operands(editor, counter.next)[0] == phi &&
                      editor_is_constant(editor, editor_operands(editor, counter.next)[1], &counter.step);
    return is_stepped && counter.step ? counter : (LoopCounter){0};
}

// Whether the extension of a sum with that constant is the sum of the extensions.
static bool distributes(Operator extension, const Node *sum, int64_t constant) {
    return !extension || (extension == OP_SEXT ? sum->flags & (NODE_NO_SIGNED_WRAP | NODE_DISJOINT)
                                               : sum->flags & (NODE_NO_UNSIGNED_WRAP | NODE_DISJOINT) && constant > 0);
}

static bool add_counter(const SimpleLoop *loop, NodeId id, LineScope scope, Line *line) {
    LoopCounter counter = cg_lines_counter(loop, id);
    if (!counter.phi || line->counter ||
        !distributes(scope.extension, editor_node(loop->editor, counter.next), counter.step))
        return false;
    line->counter = id;
    line->factor = scope.factor;
    line->extension = scope.extension;
    line->scale = scope.times;
    return true;
}

static bool add_term(const LoopEditor *editor, NodeId id, LineScope scope, Line *line) {
    int64_t constant = 0;
    if (scope.factor || scope.extension)
        return false;
    if (editor_is_constant(editor, id, &constant)) {
        line->offset += (uint64_t)constant * scope.times;
        return true;
    }
    if (line->term_count == MOST_LINE_TERMS)
        return false;
    line->terms[line->term_count].node = id;
    line->terms[line->term_count++].times = scope.times;
    return true;
}

static bool add_part(const SimpleLoop *loop, NodeId id, LineScope scope, Line *line);

static bool add_sum(const SimpleLoop *loop, NodeId id, LineScope scope, Line *line) {
    const Node *node = editor_node(loop->editor, id);
    const NodeId *operands = editor_operands(loop->editor, id);
    LineScope right = scope;
    right.times = node->op == OP_SUB ? 0 - scope.times : scope.times;
    int64_t constant = 0;
    if (!editor_is_constant(loop->editor, operands[1], &constant))
        line->sum_count++;
    else if (node->op != OP_SUB && distributes(scope.extension, node, constant))
        right.extension = OP_NONE;
    return add_part(loop, operands[0], scope, line) && add_part(loop, operands[1], right, line);
}

static bool add_product(const SimpleLoop *loop, NodeId id, LineScope scope, Line *line) {
    const Node *node = editor_node(loop->editor, id);
    const NodeId *operands = editor_operands(loop->editor, id);
    uint32_t changing = node->op == OP_MUL && !loop_changes(loop, operands[0]);
    int64_t constant = 0;
    if (!editor_is_constant(loop->editor, operands[!changing], &constant)) {
        if (node->op == OP_SHL || scope.factor || loop_changes(loop, operands[!changing]))
            return false;
        scope.factor = operands[!changing];
    } else if (node->op == OP_MUL) {
        scope.times *= (uint64_t)constant;
    } else if (constant >= 0 && constant < node->type) {
        scope.times <<= constant;
    } else {
        return false;
    }
    return !scope.extension && add_part(loop, operands[changing], scope, line);
}

static bool add_operation(const SimpleLoop *loop, NodeId id, LineScope scope, Line *line) {
    const Node *node = editor_node(loop->editor, id);
    switch (node->op) {
    case OP_OR: return node->flags & NODE_DISJOINT && add_sum(loop, id, scope, line);
    case OP_ADD:
    case OP_SUB: return add_sum(loop, id, scope, line);
    case OP_SHL:
    case OP_MUL: return add_product(loop, id, scope, line);
    case OP_ZEXT:
    case OP_SEXT:
        if (scope.extension)
            return false;
        scope.extension = node->op;
        return add_part(loop, editor_operands(loop->editor, id)[0], scope, line);
    default: return false;
    }
}

static bool add_part(const SimpleLoop *loop, NodeId id, LineScope scope, Line *line) {
    if (!loop_changes(loop, id))
        return add_term(loop->editor, id, scope, line);
    if (editor_node(loop->editor, id)->op == OP_PHI)
        return add_counter(loop, id, scope, line);
    if (++scope.depth > DEEPEST_LINE || !add_operation(loop, id, scope, line))
        return false;
    loop->editor->nodes.items[id].is_in_line = true;
    return true;
}

bool cg_lines_find(const SimpleLoop *loop, NodeId address, Line *line) {
    *line = (Line){0};
    return editor_node(loop->editor, address)->type == loop->editor->pointer &&
           add_part(loop, address, (LineScope){.times = 1}, line) && line->counter;
}

static bool are_one_value(const LoopEditor *editor, NodeId first, NodeId second) {
    const Node *left = editor_node(editor, first), *right = editor_node(editor, second);
    return first == second || ((left->op == OP_SYMBOL || left->op == OP_FRAME) && left->op == right->op &&
                               left->detail == right->detail && left->value == right->value);
}

bool cg_lines_are_parallel(const LoopEditor *editor, const Line *first, const Line *second) {
    bool are = first->counter == second->counter && first->factor == second->factor &&
               first->extension == second->extension && first->scale == second->scale &&
               first->term_count == second->term_count;
    for (uint32_t i = 0; are && i < first->term_count; i++)
        are = are_one_value(editor, first->terms[i].node, second->terms[i].node) &&
              first->terms[i].times == second->terms[i].times;
    return are;
}

NodeId cg_lines_add_multiple(const SimpleLoop *loop, NodeId sum, NodeId value, uint64_t times) {
    ValueType type = loop->editor->pointer;
    bool is_negative = bits_sign_extend(times, type) < 0;
    NodeId multiple = loop_prepare(loop, OP_MUL, type, value,
                                   cg_editor_constant(loop->editor, type, is_negative ? 0 - times : times));
    return loop_prepare(loop, is_negative ? OP_SUB : OP_ADD, type, sum, multiple);
}

LoopCounter cg_lines_follow(const SimpleLoop *loop, const Line *line, const LoopCounter *counter) {
    LoopEditor *editor = loop->editor;
    ValueType type = editor->pointer;
    NodeId first = line->extension ? loop_prepare(loop, line->extension, type, counter->start, 0) : counter->start;
    NodeId step = cg_editor_constant(editor, type, line->scale * (uint64_t)counter->step);
    if (line->factor) {
        first = loop_prepare(loop, OP_MUL, type, first, line->factor);
        step = loop_prepare(loop, OP_MUL, type, line->factor, step);
    }
    NodeId start = cg_editor_constant(editor, type, 0);
    for (uint32_t i = 0; i < line->term_count; i++)
        start = cg_lines_add_multiple(loop, start, line->terms[i].node, line->terms[i].times);
    start = cg_lines_add_multiple(loop, start, first, line->scale);
    start = loop_prepare(loop, OP_ADD, type, start, cg_editor_constant(editor, type, line->offset));
    return cg_editor_add_counter(loop, start, step);
}
