// Compiles a regular expression to Thompson's automaton, and runs that over sorted names.
#include "tdc/lint/llvm/name_search.h"

#include "tdc/support/memory.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum { MOST_STATES = 4096, MOST_NESTING = 32, UNBOUNDED = INT_MAX, CHARACTER_WORDS = (UCHAR_MAX + 1) / 64 };

#define END_OF_MATCHES UINT32_MAX

typedef enum {
    STATE_CHARACTER, // goes on to the next state after one of `characters`
    STATE_FORK,      // goes on both to the next state and to the one at `distance`
    STATE_JUMP,
    STATE_START,
    STATE_END,
    STATE_MATCH,
} MatchStateKind;

// Distances are relative, so a piece of the automaton can be moved and copied.
typedef struct {
    MatchStateKind kind;
    int32_t distance;
    uint32_t visit;
    uint64_t characters[CHARACTER_WORDS];
} MatchState;

// A start that the names from `low` up to `high` share. Its branches are the prefixes that have one character more.
typedef struct {
    uint32_t low, high, first_branch, end_branch;
    unsigned char character; // its last
} NamePrefix;

typedef struct {
    const char *name; // a copy, so that all lie close together
    const TargetInstruction *instruction;
} NamedInstruction;

struct NameSearch {
    ARRAY(NamedInstruction) sorted;
    ARRAY(NamePrefix) prefixes; // the first is empty
    ARRAY(MatchState) states;
    const char *next;       // in the expression
    ARRAY(uint32_t) active; // the states that are reached: a set for each character read so far
    uint32_t visit;
    ARRAY(uint32_t) matches; // for each expression so far, the prefixes that match, and then END_OF_MATCHES
    Map first_matches; // from an expression to where its matches start: models copy their expressions from each other
    Arena arena;
};

// ---- Compiling ----

static void insert_state(NameSearch *search, uint32_t position, MatchState state) {
    ARRAY_PUSH(&search->states, state);
    MatchState *at = &search->states.items[position];
    memmove(at + 1, at, (search->states.count - 1 - position) * sizeof *at);
    *at = state;
}

static bool take(NameSearch *search, const char *word) {
    bool is_there = strncmp(search->next, word, strlen(word)) == 0;
    search->next += is_there ? strlen(word) : 0;
    return is_there;
}

static bool take_named_class(NameSearch *search, MatchState *state) {
    static const struct {
        const char *name;
        int (*holds)(int);
    } classes[] = {{"[:alnum:]", isalnum}, {"[:alpha:]", isalpha}, {"[:digit:]", isdigit},
                   {"[:lower:]", islower}, {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit}};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (!take(search, classes[i].name))
            continue;
        for (int character = 0; character <= SCHAR_MAX; character++)
            if (classes[i].holds(character))
                bitset_add(state->characters, (uint32_t)character);
        return true;
    }
    return false;
}

// What follows a `[`.
static bool compile_bracket(NameSearch *search, MatchState *state) {
    bool is_negated = take(search, "^");
    do {
        if (take_named_class(search, state))
            continue;
        if (!*search->next)
            return false;
        uint32_t first = (unsigned char)*search->next++;
        uint32_t last = first;
        if (*search->next == '-' && search->next[1] && search->next[1] != ']') {
            last = (unsigned char)search->next[1];
            search->next += 2;
        }
        for (; first <= last; first++)
            bitset_add(state->characters, first);
    } while (!take(search, "]"));
    for (size_t i = 0; is_negated && i < COUNT_OF(state->characters); i++)
        state->characters[i] = ~state->characters[i];
    return true;
}

static bool compile_choices(NameSearch *search, uint32_t depth);

static bool compile_atom(NameSearch *search, uint32_t depth) {
    char character = *search->next++;
    MatchState state = {.kind = character == '^' ? STATE_START : character == '$' ? STATE_END : STATE_CHARACTER};
    if (character == '(')
        return depth < MOST_NESTING && compile_choices(search, depth + 1) && take(search, ")");
    if (strchr("*+?", character) || (character == '[' && !compile_bracket(search, &state)))
        return false;
    if (character == '.')
        memset(state.characters, UCHAR_MAX, sizeof state.characters);
    else if (character != '[')
        bitset_add(state.characters, (unsigned char)(character == '\\' && *search->next ? *search->next++ : character));
    ARRAY_PUSH(&search->states, state);
    return true;
}

// Makes the states from `start` on match from `least` to `most` times.
static bool repeat(NameSearch *search, uint32_t start, long least, long most) {
    uint32_t length = search->states.count - start;
    long copies = most == UNBOUNDED ? least + 1 : most;
    if (least > most || copies > MOST_STATES || (uint32_t)copies * (length + 1) + start > MOST_STATES)
        return false;
    for (uint32_t i = length; i < (uint32_t)copies * length; i++) {
        MatchState state = search->states.items[start + i - length];
        ARRAY_PUSH(&search->states, state);
    }
    search->states.count = start + (uint32_t)copies * length;
    if (most == UNBOUNDED)
        ARRAY_PUSH(&search->states, (MatchState){.kind = STATE_JUMP, .distance = -(int32_t)length - 1});
    for (long copy = copies; copy-- > least;) {
        uint32_t position = start + (uint32_t)copy * length;
        insert_state(search, position,
                     (MatchState){.kind = STATE_FORK, .distance = (int32_t)(search->states.count - position) + 1});
    }
    return true;
}

static bool compile_repeats(NameSearch *search, uint32_t start) {
    for (;;) {
        long least = *search->next == '+';
        long most = *search->next == '?' ? 1 : UNBOUNDED;
        if (*search->next == '{' && isdigit((unsigned char)search->next[1])) {
            char *end = NULL;
            most = least = strtol(search->next + 1, &end, 10);
            if (*end == ',')
                most = isdigit((unsigned char)*++end) ? strtol(end, &end, 10) : UNBOUNDED;
            search->next = end;
            if (*end != '}' || least > MOST_STATES)
                return false;
        } else if (!*search->next || !strchr("*+?", *search->next)) {
            return search->states.count <= MOST_STATES;
        }
        search->next++;
        if (!repeat(search, start, least, most))
            return false;
    }
}

static bool compile_sequence(NameSearch *search, uint32_t depth) {
    while (!strchr("|)", *search->next)) {
        uint32_t start = search->states.count;
        if (!compile_atom(search, depth) || !compile_repeats(search, start))
            return false;
    }
    return true;
}

static bool compile_choices(NameSearch *search, uint32_t depth) {
    uint32_t start = search->states.count;
    bool is_sound = compile_sequence(search, depth);
    while (is_sound && search->states.count <= MOST_STATES && take(search, "|")) {
        insert_state(search, start,
                     (MatchState){.kind = STATE_FORK, .distance = (int32_t)(search->states.count - start) + 2});
        uint32_t jump = search->states.count;
        ARRAY_PUSH(&search->states, (MatchState){.kind = STATE_JUMP});
        is_sound = compile_sequence(search, depth);
        search->states.items[jump].distance = (int32_t)(search->states.count - jump);
    }
    return is_sound;
}

// ---- Running ----

// Adds a state to the newest set, with those that it leads to without a character. Returns whether that is a match.
static bool activate(NameSearch *search, uint32_t index, bool is_at_start, bool is_at_end) {
    MatchState *state = &search->states.items[index];
    if (state->visit == search->visit)
        return false;
    state->visit = search->visit;
    uint32_t other = index + (uint32_t)state->distance;
    switch (state->kind) {
    case STATE_MATCH: return true;
    case STATE_JUMP: return activate(search, other, is_at_start, is_at_end);
    case STATE_FORK:
        return activate(search, index + 1, is_at_start, is_at_end) || activate(search, other, is_at_start, is_at_end);
    case STATE_START: return is_at_start && activate(search, index + 1, is_at_start, is_at_end);
    default:
        if (state->kind == STATE_END && is_at_end)
            return activate(search, index + 1, is_at_start, is_at_end);
        ARRAY_PUSH(&search->active, index);
        return false;
    }
}

// The end of the names from `low` on that have the same character at `depth`.
static uint32_t end_of_branch(const NameSearch *search, uint32_t low, uint32_t high, uint32_t depth) {
    char character = search->sorted.items[low].name[depth];
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(search->sorted.items[middle].name[depth] == character ? &low : &high) = middle;
    }
    return high;
}

// Finds the branches of a prefix of `depth` characters, the first time that it is reached.
static NamePrefix with_branches(NameSearch *search, uint32_t index, uint32_t depth) {
    NamePrefix prefix = search->prefixes.items[index];
    if (prefix.end_branch)
        return prefix;
    prefix.first_branch = search->prefixes.count;
    for (uint32_t low = prefix.low; low < prefix.high; low = ARRAY_LAST(&search->prefixes).high) {
        NamePrefix branch = {low, end_of_branch(search, low, prefix.high, depth),
                             .character = (unsigned char)search->sorted.items[low].name[depth]};
        ARRAY_PUSH(&search->prefixes, branch);
    }
    prefix.end_branch = search->prefixes.count;
    return search->prefixes.items[index] = prefix;
}

// The `depth` characters of a prefix have led to the active states from `first` on.
static void walk(NameSearch *search, uint32_t first, uint32_t prefix_index, uint32_t depth) {
    uint32_t last = search->active.count;
    if (first == last)
        return;
    NamePrefix prefix = with_branches(search, prefix_index, depth);
    uint64_t awaited[CHARACTER_WORDS] = {1}; // the end of a name, and whatever some state accepts
    for (uint32_t i = first; i < last; i++)
        for (size_t word = 0; word < CHARACTER_WORDS; word++)
            awaited[word] |= search->states.items[search->active.items[i]].characters[word];
    for (uint32_t branch = prefix.first_branch; branch < prefix.end_branch; branch++) {
        unsigned char character = search->prefixes.items[branch].character;
        if (!bitset_has(awaited, character))
            continue;
        bool is_match = false;
        search->visit++;
        for (uint32_t i = first; i < last && !is_match; i++) {
            uint32_t index = search->active.items[i];
            const MatchState *state = &search->states.items[index];
            if (state->kind == STATE_END ? !character : character && bitset_has(state->characters, character))
                is_match = activate(search, index + 1, false, !character);
        }
        if (is_match)
            ARRAY_PUSH(&search->matches, branch);
        else if (character && depth < MOST_STATES)
            walk(search, last, branch, depth + 1);
        search->active.count = last;
    }
}

// Returns where its matches start, or NULL if it is malformed.
static const uint32_t *find_matches(NameSearch *search, const Name *expression) {
    const uint32_t *first = map_get(&search->first_matches, expression->id);
    if (first)
        return first;
    search->next = expression->text;
    search->states.count = search->active.count = 0;
    if (!compile_choices(search, 0) || *search->next)
        return NULL;
    first = arena_copy(&search->arena, &search->matches.count, sizeof *first);
    map_put(&search->first_matches, expression->id, first);
    ARRAY_PUSH(&search->states, (MatchState){.kind = STATE_MATCH});
    search->visit = 1;
    if (activate(search, 0, true, false))
        ARRAY_PUSH(&search->matches, 0);
    else
        walk(search, 0, 0, 0);
    ARRAY_PUSH(&search->matches, END_OF_MATCHES);
    return first;
}

bool name_search_run(NameSearch *search, const Name *expression, InstructionArray *found) {
    const uint32_t *first = find_matches(search, expression);
    if (!first)
        return false;
    for (const uint32_t *match = &search->matches.items[*first]; *match != END_OF_MATCHES; match++)
        for (uint32_t i = search->prefixes.items[*match].low; i < search->prefixes.items[*match].high; i++)
            ARRAY_PUSH(found, search->sorted.items[i].instruction);
    return true;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const NamedInstruction *)left)->name, ((const NamedInstruction *)right)->name);
}

NameSearch *name_search_new(const Target *target) {
    NameSearch *search = memory_zeroed(1, sizeof *search);
    for (uint32_t i = 0; i < target->instructions.count; i++) {
        const TargetInstruction *instruction = target->instructions.items[i];
        const char *name = arena_string(&search->arena, instruction->name, strlen(instruction->name));
        ARRAY_PUSH(&search->sorted, (NamedInstruction){name, instruction});
    }
    if (search->sorted.count)
        qsort(search->sorted.items, search->sorted.count, sizeof(NamedInstruction), compare_names);
    ARRAY_PUSH(&search->prefixes, (NamePrefix){.high = search->sorted.count});
    return search;
}

void name_search_free(NameSearch *search) {
    ARRAY_FREE(&search->sorted);
    ARRAY_FREE(&search->prefixes);
    ARRAY_FREE(&search->states);
    ARRAY_FREE(&search->active);
    ARRAY_FREE(&search->matches);
    map_free(&search->first_matches);
    arena_free(&search->arena);
    free(search);
}
