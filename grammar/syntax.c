// Links the nodes of the syntax tree.
#include "grammar/reader.h"

SyntaxExpression *expression_chain(SyntaxExpression *first, SyntaxExpression *rest) {
    first->next = rest;
    return first;
}

SyntaxExpression *expressions_in_order(SyntaxExpression *last) {
    SyntaxExpression *first = NULL;
    while (last) {
        SyntaxExpression *earlier = last->next;
        first = expression_chain(last, first);
        last = earlier;
    }
    return first;
}

StatementList *statement_list_new(SyntaxReader *reader) {
    StatementList *list = ARENA_NEW(reader->context.arena, StatementList);
    list->brace_depth = reader->brace_depth;
    return list;
}

StatementList *statement_append(StatementList *list, Statement *item) {
    *(list->last ? &list->last->next : &list->first) = item;
    list->last = item;
    return list;
}

uint32_t expression_count(const SyntaxExpression *first) {
    uint32_t count = 0;
    for (; first; first = first->next)
        count++;
    return count;
}

Location expression_start(const SyntaxExpression *expression) {
    // The kinds from EXPRESSION_PASTE on are those whose first operand comes first in the text.
    while (expression->kind >= EXPRESSION_PASTE)
        expression = expression->operands;
    return expression->location;
}
