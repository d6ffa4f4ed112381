// Expressions, with the operators and the precedence of GNU as, and the description's relocation operators.
#include "assemble/assembler.h"

#include "machine/evaluate.h"
#include "support/bits.h"

#include <string.h>

enum {
    NESTING_LIMIT = 64,
    DEPTH_LIMIT = 1000, // of a value, through the symbols that it names
    // Bounds the backtracking in one line. Text that starts like a relocation operator and is none is read a second
    // time, so nesting such text could take exponential time.
    EFFORT_LIMIT = 1000000,
    LONGEST_REGISTER_NAME = 64,
};

static TermId add_term(Assembler *assembler, AsmTerm term) {
    ARRAY_PUSH(assembler->arena, assembler->terms, term);
    return assembler->terms.count - 1;
}

TermId cg_expression_number(Assembler *assembler, int64_t number) {
    return add_term(assembler, (AsmTerm){.op = OP_CONSTANT, .number = number});
}

// ---- Reading ----

static TermId read_whole(Assembler *assembler, Cursor *cursor, uint32_t depth);

static bool names_register(const Assembler *assembler, Span name) {
    char lowered[LONGEST_REGISTER_NAME];
    if (name.length > sizeof lowered)
        return false;
    for (uint32_t i = 0; i < name.length; i++)
        lowered[i] = to_lower_case(name.text[i]);
    name.text = lowered;
    return cg_name_table_find(&assembler->register_names, name) ||
           (assembler->avoids_reserved_words && cg_name_table_find(&assembler->reserved_words, name));
}

// 1b or 1f
static AsmSymbol *read_numbered_label(Assembler *assembler, Cursor *cursor) {
    const char *end = cursor->next;
    while (end < cursor->end && is_decimal_digit(*end))
        end++;
    if (end == cursor->next || end == cursor->end || (*end != 'b' && *end != 'f') ||
        (end + 1 < cursor->end && is_word_character(end[1])))
        return NULL;
    Span digits = {cursor->next, (uint32_t)(end - cursor->next)};
    cursor->next = end + 1;
    return cg_assembler_numbered_label(assembler, digits, *end == 'f');
}

static TermId read_leaf(Assembler *assembler, Cursor *cursor) {
    uint64_t number = 0;
    if (cg_scan_machine_number(assembler, cursor, &number))
        return cg_expression_number(assembler, (int64_t)number);
    if (cursor->end - cursor->next >= 3 && *cursor->next == '\'') {
        cursor->next++;
        number = cg_scan_character(cursor);
        return cg_scan_string(assembler, cursor, "'") ? cg_expression_number(assembler, (int64_t)number) : 0;
    }
    AsmSymbol *symbol = read_numbered_label(assembler, cursor);
    Span name;
    bool quoted = false;
    if (!symbol && cg_scan_name(assembler, cursor, &name, &quoted)) {
        if (!quoted && cg_span_is(name, "."))
            return add_term(assembler, (AsmTerm){.op = OP_NEXT_ADDRESS});
        symbol = quoted || !names_register(assembler, name) ? cg_assembler_symbol(assembler, name) : NULL;
    }
    return symbol ? add_term(assembler, (AsmTerm){.op = OP_SYMBOL, .symbol = symbol}) : 0;
}

static TermId combine(Assembler *assembler, Operator op, TermId left, TermId right) {
    const AsmTerm *terms = assembler->terms.items;
    int64_t result = 0;
    if (terms[left].op == OP_CONSTANT && terms[right].op == OP_CONSTANT &&
        cg_evaluate_integer(op, 64, (int64_t[3]){terms[left].number, terms[right].number}, &result))
        return cg_expression_number(assembler, result);
    return add_term(assembler, (AsmTerm){.op = (uint8_t)op, .left = left, .right = right});
}

static TermId read_enclosed(Assembler *assembler, Cursor *cursor, uint32_t depth, const char *prefix,
                            const char *suffix) {
    Cursor at = *cursor;
    TermId inner =
        prefix && *prefix && cg_scan_string(assembler, &at, prefix) ? read_whole(assembler, &at, depth + 1) : 0;
    if (!inner || !cg_scan_string(assembler, &at, suffix))
        return 0;
    *cursor = at;
    return inner;
}

static TermId read_relocation(Assembler *assembler, Cursor *cursor, uint32_t depth) {
    const Machine *machine = assembler->context->machine;
    TermId code = read_enclosed(assembler, cursor, depth, machine->spaces->code_prefix, machine->spaces->code_suffix);
    if (code)
        return combine(assembler, OP_SRA, code, cg_expression_number(assembler, machine->spaces->code_shift));
    for (const Transform *transform = machine->encodings->operators; transform->name; transform++) {
        TermId inner = read_enclosed(assembler, cursor, depth, transform->prefix, transform->suffix);
        if (inner)
            return add_term(assembler, (AsmTerm){.op = OP_TRANSFORM, .left = inner, .transform = transform});
    }
    return 0;
}

// This and the next may leave the cursor anywhere if they fail.
static TermId read_unary(Assembler *assembler, Cursor *cursor, uint32_t depth) {
    if (depth > NESTING_LIMIT || ++assembler->effort > EFFORT_LIMIT)
        cg_assembler_fail(assembler, &assembler->origin, "an expression is too long, or nests more than %d deep",
                          NESTING_LIMIT);
    if (cg_scan_is_finished(cursor))
        return 0;
    TermId term = read_relocation(assembler, cursor, depth);
    char first = *cursor->next;
    if (term || (first != '(' && first != '+' && first != '-' && first != '~'))
        return term ? term : read_leaf(assembler, cursor);
    cursor->next++;
    if (first == '(') {
        term = read_whole(assembler, cursor, depth + 1);
        return cg_scan_string(assembler, cursor, ")") ? term : 0;
    }
    term = read_unary(assembler, cursor, depth + 1);
    if (!term || first == '+')
        return term;
    return combine(assembler, OP_SUB, cg_expression_number(assembler, first == '-' ? 0 : -1), term);
}

static TermId read_binary(Assembler *assembler, Cursor *cursor, uint32_t depth, int least_precedence) {
    static const struct {
        const char *spelling;
        Operator op;
        int precedence;
    } operators[] = {{"*", OP_MUL, 3}, {"/", OP_SDIV, 3}, {"%", OP_SREM, 3}, {"<<", OP_SHL, 3}, {">>", OP_SRL, 3},
                     {"&", OP_AND, 2}, {"|", OP_OR, 2},   {"^", OP_XOR, 2},  {"+", OP_ADD, 1},  {"-", OP_SUB, 1}};
    TermId left = read_unary(assembler, cursor, depth);
    for (size_t i = 0; left && i < COUNT_OF(operators) && operators[i].precedence >= least_precedence;) {
        Cursor at = *cursor;
        TermId right = cg_scan_string(assembler, &at, operators[i].spelling)
                           ? read_binary(assembler, &at, depth, operators[i].precedence + 1)
                           : 0;
        if (right) {
            left = combine(assembler, operators[i].op, left, right);
            *cursor = at;
        }
        i = right ? 0 : i + 1;
    }
    return left;
}

static TermId read_whole(Assembler *assembler, Cursor *cursor, uint32_t depth) {
    Cursor at = *cursor;
    TermId term = read_binary(assembler, &at, depth, 1);
    if (!term)
        return 0;
    // Of @l and @lo, the longer is meant.
    const Transform *found = NULL;
    *cursor = at;
    for (const Transform *transform = assembler->context->machine->encodings->operators; transform->name; transform++) {
        Cursor after = at;
        if (!*transform->prefix && cg_scan_string(assembler, &after, transform->suffix) && after.next > cursor->next) {
            found = transform;
            *cursor = after;
        }
    }
    return found ? add_term(assembler, (AsmTerm){.op = OP_TRANSFORM, .left = term, .transform = found}) : term;
}

TermId cg_expression_read(Assembler *assembler, Cursor *cursor) {
    return read_whole(assembler, cursor, 0);
}

// ---- Values ----

typedef struct {
    Assembler *assembler;
    const AsmOrigin *origin;
    bool before_placing; // so no address is known
    uint32_t depth;
} Evaluation;

static int64_t value_of_term(Evaluation *evaluation, TermId id, const AsmStatement *at);

static int64_t address_of(const Evaluation *evaluation, const AsmStatement *at) {
    if (!at || evaluation->before_placing)
        cg_assembler_fail(evaluation->assembler, evaluation->origin,
                          "a size or an alignment cannot depend on an address");
    return (int64_t)(at->address >> at->shift);
}

static int64_t value_of_symbol(Evaluation *evaluation, AsmSymbol *used) {
    Assembler *assembler = evaluation->assembler;
    AsmSymbol *symbol = used->definition ? used->definition : used;
    if (!symbol->mark && symbol->binding == BINDING_WEAK && !evaluation->before_placing)
        return 0;
    if (!symbol->mark)
        cg_assembler_fail(assembler, evaluation->origin, "'%s' is not defined%s", symbol->name,
                          evaluation->before_placing ? " before this line" : "");
    if (!symbol->value)
        return address_of(evaluation, symbol->mark);
    if (symbol->known_in_pass != assembler->pass) {
        symbol->number = value_of_term(evaluation, symbol->value, symbol->mark);
        symbol->known_in_pass = assembler->pass;
    }
    return symbol->number;
}

static int64_t refuse_leaf(void *asker, const Expression *leaf) {
    const Evaluation *evaluation = asker;
    if (leaf->op == OP_TABLE_ENTRY || leaf->op == OP_THREAD_OFFSET)
        cg_assembler_fail(evaluation->assembler, evaluation->origin,
                          "an image has no offset table and no threads; compile with -fno-pic");
    return leaf->op == OP_IS_LOCAL;
}

static int64_t value_of_operation(Evaluation *evaluation, AsmTerm term, const AsmStatement *at) {
    const Machine *machine = evaluation->assembler->context->machine;
    int64_t operands[3] = {value_of_term(evaluation, term.left, at)};
    // A transform may be given the address of code in bytes, which a pointer does not hold if it counts words.
    uint32_t bits = machine->spaces->code_shift ? 64 : machine->pointer_bits;
    if (term.op == OP_TRANSFORM)
        return cg_evaluate_formula(machine, term.transform->value, bits_sign_extend((uint64_t)operands[0], bits),
                                   refuse_leaf, evaluation);
    operands[1] = value_of_term(evaluation, term.right, at);
    int64_t result = 0;
    if (!cg_evaluate_integer(term.op, 64, operands, &result))
        cg_assembler_fail(evaluation->assembler, evaluation->origin,
                          "an expression divides by zero, or shifts by 64 bits or more");
    return result;
}

static int64_t value_of_term(Evaluation *evaluation, TermId id, const AsmStatement *at) {
    AsmTerm term = evaluation->assembler->terms.items[id];
    if (term.op == OP_CONSTANT)
        return term.number;
    if (term.op == OP_NEXT_ADDRESS)
        return address_of(evaluation, at);
    if (++evaluation->depth > DEPTH_LIMIT)
        cg_assembler_fail(evaluation->assembler, evaluation->origin,
                          "a symbol is defined by itself, or a value is more than %d steps deep", DEPTH_LIMIT);
    int64_t value =
        term.op == OP_SYMBOL ? value_of_symbol(evaluation, term.symbol) : value_of_operation(evaluation, term, at);
    evaluation->depth--;
    return value;
}

int64_t cg_expression_value(Assembler *assembler, TermId term, const AsmStatement *at) {
    return value_of_term(&(Evaluation){.assembler = assembler, .origin = &at->origin}, term, at);
}

// Whether it is a function's address, perhaps with a number added. Evaluating it has shown that its symbols end.
static bool names_function(const Assembler *assembler, TermId id) {
    const AsmTerm *terms = assembler->terms.items, *term = &terms[id];
    if (term->op == OP_ADD || term->op == OP_SUB)
        return terms[term->right].op == OP_CONSTANT && names_function(assembler, term->left);
    if (term->op != OP_SYMBOL)
        return false;
    const AsmSymbol *symbol = term->symbol->definition ? term->symbol->definition : term->symbol;
    return symbol->value ? names_function(assembler, symbol->value) : symbol->mark && symbol->kind == ASM_FUNCTION;
}

int64_t cg_expression_datum(Assembler *assembler, TermId term, const AsmStatement *at) {
    int64_t value = cg_expression_value(assembler, term, at);
    uint8_t mark = assembler->context->machine->encodings->function_mark;
    return mark && names_function(assembler, term) ? (int64_t)((uint64_t)value + mark) : value;
}

int64_t cg_asm_symbol_value(Assembler *assembler, AsmSymbol *symbol, const AsmStatement *at) {
    return value_of_symbol(&(Evaluation){.assembler = assembler, .origin = &at->origin}, symbol);
}

int64_t cg_expression_constant(Assembler *assembler, TermId term) {
    Evaluation evaluation = {.assembler = assembler, .origin = &assembler->origin, .before_placing = true};
    return value_of_term(&evaluation, term, NULL);
}
