// Builds the nodes of the syntax tree.
#include "grammar/reader.h"

SyntaxExpression *expression_new(SyntaxReader *reader, Location location, SyntaxExpression model) {
    model.location = location;
    return arena_copy(reader->context.arena, &model, sizeof model);
}

SyntaxExpression *expression_chain(SyntaxExpression *first, SyntaxExpression *rest) {
    first->next = rest;
    return first;
}

ExpressionList expression_append(ExpressionList list, SyntaxExpression *item) {
    *(list.last ? &list.last->next : &list.first) = item;
    list.last = item;
    return list;
}

Statement *statement_new(SyntaxReader *reader, Location location, Statement model) {
    model.location = location;
    return arena_copy(reader->context.arena, &model, sizeof model);
}

StatementList statement_append(StatementList list, Statement *item) {
    *(list.last ? &list.last->next : &list.first) = item;
    list.last = item;
    return list;
}

TypeSyntax *type_syntax_new(SyntaxReader *reader, Location location, TypeSyntax model) {
    model.location = location;
    return arena_copy(reader->context.arena, &model, sizeof model);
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
