#include "tdc/search/phrase.h"

#include "tdc/rules/formula.h"
#include "tdc/target/fields.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_CHILDREN = 4, LONGEST_WORD = 128 };

typedef struct {
    const PhraseWords *words;
    const char *next;
    char word[LONGEST_WORD];
    Phrase phrase;
    uint32_t width; // of a formula's value
} PhraseReader;

// ---- Words ----

static bool take(PhraseReader *reader, char mark) {
    reader->next += strspn(reader->next, " ,");
    bool is_there = *reader->next == mark;
    reader->next += is_there;
    return is_there;
}

static const char *take_word(PhraseReader *reader) {
    size_t length = strcspn(reader->next, " ,();");
    snprintf(reader->word, sizeof reader->word, "%.*s", (int)length, reader->next);
    reader->next += length;
    return reader->word;
}

// The IR has integers of every width, and a description only of some.
static const TargetType *integer_type(Terms *terms, uint32_t size) {
    const TargetType *described = target_find_type(terms->target, false, size, 0);
    if (described)
        return described;
    TargetType *type = ARENA_NEW(&terms->arena, TargetType);
    *type = (TargetType){
        .name = arena_format(&terms->arena, "i%" PRIu32, size), .size = size, .element = type, .is_integer = true};
    return type;
}

static const TargetType *type_named(const PhraseWords *words, const char *word) {
    if (strcmp(word, "T") == 0 || strcmp(word, "H") == 0)
        return *word == 'T' ? words->type : words->narrow;
    if (*word == 'D')
        return integer_type(words->terms, words->type->size * (word[1] ? (uint32_t)(word[1] - '0') : 2));
    return *word == 'i' && isdigit((unsigned char)word[1])
               ? integer_type(words->terms, (uint32_t)strtoul(word + 1, NULL, 10))
               : NULL;
}

static int64_t number_named(const PhraseWords *words, const char *word) {
    uint32_t width = words->type->size, narrow = words->narrow ? words->narrow->size : 0;
    const struct {
        const char *word;
        Number number;
    } names[] = {{"W", width},
                 {"TOP", width - 1},
                 {"SIGN", (Number)1 << (width - 1)},
                 {"HW", narrow},
                 {"MASK", number_mask(narrow)},
                 {"BIG", (Number)5 << width | 5},
                 {"N", (Number)words->number}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(names[i].word, word) == 0)
            return (int64_t)names[i].number;
    return strtoll(word, NULL, 0);
}

// ---- Patterns ----

static const Term *read_variable(PhraseReader *reader, const TargetType *type) {
    static const char *const special[] = {
        [PHRASE_CONSTANT] = "$k", [PHRASE_SYMBOL] = "$s", [PHRASE_MEMORY] = "$m", [PHRASE_CARRY] = "$in"};
    Phrase *phrase = &reader->phrase;
    Terms *terms = reader->words->terms;
    uint32_t index = 0;
    while (index < phrase->variable_count && strcmp(phrase->variables[index].name, reader->word) != 0)
        index++;
    if (index == phrase->variable_count) {
        PhraseVariable variable = {arena_format(&terms->arena, "%s", reader->word), PHRASE_REGISTER, type,
                                   strcmp(reader->word, "$p") == 0};
        for (PhraseVariableKind kind = PHRASE_CONSTANT; kind <= PHRASE_CARRY; kind++)
            variable.kind = strcmp(special[kind], reader->word) == 0 ? kind : variable.kind;
        variable.type = variable.kind == PHRASE_CARRY ? integer_type(terms, 1) : type;
        phrase->variables[phrase->variable_count++] = variable;
    }
    return term_leaf(terms, OP_VARIABLE, phrase->variables[index].type, index);
}

static const Term *read_node(PhraseReader *reader, const TargetType *type) {
    const PhraseWords *words = reader->words;
    if (!take(reader, '(')) {
        if (*take_word(reader) == '$')
            return read_variable(reader, type);
        Number number = (Number)number_named(words, reader->word);
        return term_leaf(words->terms, OP_CONSTANT, type,
                         (int64_t)number_sign_extend(number, type->size < 64 ? type->size : 64));
    }
    const TargetType *cast = type_named(words, take_word(reader));
    if (cast) {
        const Term *inner = read_node(reader, cast);
        take(reader, ')');
        return inner;
    }
    const Term *children[MOST_CHILDREN];
    Term model = {strcmp(reader->word, "OP") == 0 ? words->op : term_operator_named(reader->word), type,
                  .children = children};
    bool tests = operator_has(model.op, OPERATOR_TESTS);
    for (; !take(reader, ')'); model.child_count++)
        children[model.child_count] = read_node(reader, tests && model.child_count            ? children[0]->type
                                                        : tests || operator_resizes(model.op) ? words->type
                                                                                              : type);
    model.type = tests ? integer_type(words->terms, 1) : type;
    return term_intern(words->terms, model);
}

Phrase phrase_read(const PhraseWords *words, const char *text) {
    PhraseReader reader = {.words = words, .next = text};
    const Term *term = read_node(&reader, words->type);
    reader.phrase.term = term;
    return reader.phrase;
}

// ---- Formulas ----

// `replaced` is the kind of leaf that stands for an argument.
static const Term *substitute(Terms *terms, const Term *body, Operator replaced, const Term *const *arguments) {
    if (term_is(body, replaced))
        return arguments[body->value];
    const Term *children[MOST_CHILDREN];
    Term model = *body;
    for (uint32_t i = 0; i < body->child_count; i++)
        children[i] = substitute(terms, body->children[i], replaced, arguments);
    model.children = children;
    return term_intern(terms, model);
}

static const Term *call_formula(const PhraseReader *reader, const Record *callee, const Term *const *arguments) {
    Terms *terms = reader->words->terms;
    const Value *parameters = field_dag(callee, "Operands");
    const Name *names[MOST_CHILDREN];
    FormulaScope scope = {reader->width, names, parameters ? parameters->count : 0};
    for (uint32_t i = 0; i < scope.variable_count; i++)
        names[i] = dag_argument_name(parameters, i);
    const Term *body = formula_read(terms, record_get(callee, parameters ? "Body" : "Accepts"), callee->place, scope);
    return substitute(terms, body, parameters ? OP_VARIABLE : OP_VALUE, arguments);
}

static const Term *read_formula(PhraseReader *reader) {
    Terms *terms = reader->words->terms;
    bool has_operands = take(reader, '(');
    const char *word = take_word(reader);
    if (strcmp(word, "width") == 0 || isdigit((unsigned char)*word) || *word == '-')
        return term_leaf(terms, OP_CONSTANT, NULL, *word == 'w' ? reader->width : strtoll(word, NULL, 0));
    const Record *callee = records_def(terms->target->records, word);
    const Term *children[MOST_CHILDREN];
    // Here `all` has two operands, and each is 0 or 1.
    Term model = {strcmp(word, "all") == 0 ? OP_AND : term_operator_named(word), .children = children};
    while (has_operands && !take(reader, ')'))
        children[model.child_count++] = read_formula(reader);
    return field_dag(callee, "Body") || field_dag(callee, "Accepts") ? call_formula(reader, callee, children)
                                                                     : term_intern(terms, model);
}

const Term *phrase_read_formula(Terms *terms, const char *text, uint32_t width) {
    return read_formula(&(PhraseReader){.words = &(PhraseWords){.terms = terms}, .next = text, .width = width});
}

// ---- Printing ----

typedef struct {
    Text *out;
    const Phrase *phrase;
    const char *const *leaves;
    bool is_mentioned[PHRASE_VARIABLE_LIMIT];
} PhrasePrinter;

// Masks and large numbers read best in hexadecimal.
void phrase_print_number(Text *out, int64_t number) {
    uint64_t filled = (uint64_t)number | ((uint64_t)number - 1);
    if (number > 4096 || (number >= 127 && !(filled & (filled + 1))))
        text_format(out, "0x%" PRIx64, number);
    else
        text_append_integer(out, number);
}

static bool is_number(const Term *term, int64_t number) {
    return term_is(term, OP_CONSTANT) && term->value == number;
}

// The library's name for a node with one operand that matters, or NULL.
static const char *fragment_for(const Term *term, const Term **operand) {
    if (term_is(term, OP_XOR) && is_number(term->children[1], -1)) {
        *operand = term->children[0];
        return "not";
    }
    if (term_is(term, OP_SUB) && is_number(term->children[0], 0)) {
        *operand = term->children[1];
        return "ineg";
    }
    const Term *low = term_is(term, OP_SEXT) ? term->children[0] : NULL;
    if (!low || !term_is(low, OP_TRUNC) || low->children[0]->type != term->type || low->type->size % 8)
        return NULL;
    *operand = low->children[0];
    return low->type->size == 8 ? "sext_inreg_i8" : low->type->size == 16 ? "sext_inreg_i16" : "sext_inreg_i32";
}

static void print_node(PhrasePrinter *printer, const Term *term) {
    Text *out = printer->out;
    if (term_is(term, OP_CONSTANT)) {
        phrase_print_number(out, term->value);
        return;
    }
    if (term_is(term, OP_VARIABLE)) {
        bool is_first = printer->leaves && !printer->is_mentioned[term->value];
        text_append(out, is_first ? printer->leaves[term->value] : printer->phrase->variables[term->value].name);
        printer->is_mentioned[term->value] = true;
        return;
    }
    const Term *only = NULL;
    const char *fragment = fragment_for(term, &only);
    bool needs_cast = operator_resizes(term->op) && (!fragment || printer->leaves);
    if (needs_cast)
        text_format(out, "(%s ", term->type->name);
    text_format(out, "(%s", fragment ? fragment : operator_name(term->op));
    for (uint32_t i = 0; i < (fragment ? 1 : term->child_count); i++) {
        text_append(out, i ? ", " : " ");
        print_node(printer, fragment ? only : term->children[i]);
    }
    text_append(out, needs_cast ? "))" : ")");
}

void phrase_print(Text *out, const Phrase *phrase, const char *const *leaves) {
    print_node(&(PhrasePrinter){.out = out, .phrase = phrase, .leaves = leaves}, phrase->term);
}
