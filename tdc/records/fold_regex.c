// !match and !instances, which take POSIX extended regular expressions.
#include "tdc/records/fold.h"

#include "tdc/records/types.h"
#include "tdc/support/memory.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

// The expression that was used last, since one is usually tried on many names in a row.
struct Regex {
    const Name *source;
    regex_t compiled;
};

void regex_free(struct Regex *regex) {
    if (regex)
        regfree(&regex->compiled);
    free(regex);
}

// The largest count in the braces that `*next` opens. Moves `*next` to their last digit.
static uint64_t read_repetition(const char **next) {
    uint64_t most = 0;
    for (uint64_t count = 0; (*next)[1] && strchr("0123456789,", (*next)[1]) && most < UINT16_MAX;) {
        char character = *++*next;
        count = character == ',' ? 0 : count * 10 + (uint64_t)(character - '0');
        most = count > most ? count : most;
    }
    return most;
}

// regcomp writes out each repetition, recurses on groups, and takes exponential time over repeats of what may be empty.
// regexec backtracks on \1. This estimates the size of the automaton, and rules those out.
static bool regex_is_modest(const Name *source) {
    enum { MOST_STATES = 1000, MOST_DEPTH = 32, MOST_STACKED_REPEATS = 8 };
    uint64_t group_starts[MOST_DEPTH];
    uint64_t states = 0;
    uint64_t atom = 0;
    uint32_t depth = 0;
    uint32_t stacked_repeats = 0;
    bool after_repeat = false;
    for (const char *next = source->text; *next && states <= MOST_STATES; next++) {
        char character = *next;
        bool is_repeat = strchr("*+?{", character) != NULL;
        if (is_repeat) {
            uint64_t copies = character == '{' ? read_repetition(&next) : character == '+';
            stacked_repeats += after_repeat ? 1 + (uint32_t)copies : 0;
            states += atom * copies + 1;
            atom += atom * copies;
        } else if (character == '(') {
            if (depth == MOST_DEPTH)
                return false;
            group_starts[depth++] = states++;
        } else if (character == ')' && depth) {
            atom = states - group_starts[--depth];
        } else if (character == '\\' && next[1] && isdigit((unsigned char)*++next)) {
            return false;
        } else if (character != '}') {
            states += atom = 1;
        }
        after_repeat = is_repeat || strchr("(|", character) || (after_repeat && strchr(")}", character));
    }
    return states <= MOST_STATES && stacked_repeats <= MOST_STACKED_REPEATS;
}

static const regex_t *compile(Evaluator *evaluator, const Name *source) {
    if (!evaluator->regex || evaluator->regex->source != source) {
        regex_t compiled;
        evaluator_charge(evaluator, 10000 + (uint64_t)source->length * 1000);
        if (!regex_is_modest(source) || regcomp(&compiled, source->text, REG_EXTENDED | REG_NOSUB) != 0)
            return NULL;
        regex_free(evaluator->regex);
        evaluator->regex = memory_allocate(sizeof(struct Regex));
        *evaluator->regex = (struct Regex){source, compiled};
    }
    return &evaluator->regex->compiled;
}

static bool matches(Evaluator *evaluator, const regex_t *regex, const Name *text) {
    evaluator_charge(evaluator, 100 + (uint64_t)text->length * (text->length / 16 + 8));
    return regexec(regex, text->text, 0, NULL, 0) == 0;
}

static int compare_defs(const void *left, const void *right) {
    return name_compare_numbered((*(const Value *const *)left)->record->name,
                                 (*(const Value *const *)right)->record->name);
}

// How many plain characters follow a leading ^. Every name that matches starts with those.
static size_t fixed_start_length(const char *source) {
    if (*source != '^' || strchr(source, '|'))
        return 0;
    size_t length = 0;
    while (isalnum((unsigned char)source[1 + length]) || source[1 + length] == '_')
        length++;
    bool may_lose_last = length && source[1 + length] && strchr("*+?{", source[1 + length]);
    return length - may_lose_last;
}

static const Value *instances(Evaluator *evaluator, const Type *type, const regex_t *regex, const Name *source) {
    RecordList candidates = type->count && !evaluator->has_late_class ? records_instances(evaluator, type->classes[0])
                                                                      : records_defs(evaluator);
    size_t fixed = fixed_start_length(source->text);
    evaluator_charge(evaluator, (uint64_t)candidates.count * (2 + fixed / 8));
    const Value **found = scratch_values(evaluator, candidates.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < candidates.count; i++) {
        const Record *def = candidates.items[i];
        if (def->name->length >= fixed && memcmp(def->name->text, source->text + (fixed != 0), fixed) == 0 &&
            type_is_a(def->shape->type, type) && matches(evaluator, regex, def->name))
            found[count++] = def->value;
    }
    qsort(found, count, sizeof(const Value *), compare_defs);
    return value_list(evaluator, type, found, count);
}

const Value *fold_regex(Evaluator *evaluator, const BangOperation *operation) {
    const Name *text = value_as_string(operation->operands[0]);
    const Name *source = value_as_string(operation->operands[operation->count - 1]);
    if (!text || !source)
        return NULL;
    const regex_t *regex = compile(evaluator, source);
    if (!regex)
        return FOLD_FAILURE(evaluator, operation, "the regular expression %s of %s is %s",
                            describe_value(evaluator, operation->operands[operation->count - 1]),
                            bang_name(operation->code), regex_is_modest(source) ? "not valid" : "too complex");
    return operation->code == BANG_MATCH ? evaluator->bit[matches(evaluator, regex, text)]
                                         : instances(evaluator, operation->operand_type, regex, source);
}
