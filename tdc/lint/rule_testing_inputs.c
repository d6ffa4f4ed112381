// Draws inputs. Uniform ones would almost never be zero, a valid shift or at the edge of an immediate's range, and
// those are where rules go wrong.
#include "tdc/lint/rule_testing.h"

#include "tdc/lint/floats.h"

#include <math.h>

enum { SMALL_NUMBERS = 70, RANDOM_CANDIDATES = 300 };

// ---- Numbers ----

static Number uniform(RuleTester *tester) {
    Number high = tester_random(tester);
    return high << 64 | tester_random(tester);
}

static Number draw_integer(RuleTester *tester, uint32_t width) {
    Number nudge = (Number)tester_below(tester, 3) - 1;
    Number power = (Number)1 << tester_below(tester, width);
    switch (tester_below(tester, 10)) {
    case 0: return nudge;
    case 1: return ((Number)1 << (width - 1)) + nudge;
    case 2: return tester_below(tester, width + 1);
    case 3: return power + nudge;
    case 4: return nudge - power;
    case 5: return number_sign_extend(uniform(tester), 1 + tester_below(tester, width));
    case 6: return uniform(tester) << tester_below(tester, 5);
    case 7: return (uniform(tester) & number_mask(1 + tester_below(tester, 16))) * power;
    default: return uniform(tester);
    }
}

static Number draw_float(RuleTester *tester, uint32_t width) {
    static const double edges[] = {0, 1, 0.5, 1.5, 2.5, INFINITY, NAN, 0x1p31, 0x1p32, 0x1p63, 0x1p64, 0x1p-149};
    if (width > 64 || !tester_below(tester, 4))
        return draw_integer(tester, width);
    double magnitude = tester_below(tester, 2)
                           ? edges[tester_below(tester, COUNT_OF(edges))]
                           : ldexp((double)tester_random(tester), 2 - (int)tester_below(tester, 70));
    return floats_write(tester_below(tester, 2) ? magnitude : -magnitude, width).number;
}

// ---- Constants ----

// The constants for which a predicate holds, of those that were tried.
typedef struct {
    const int64_t *numbers; // rising
    uint32_t count;
} Pool;

typedef struct {
    const Term *accepts;
    uint32_t width;
    ARRAY(int64_t) numbers;
} ConstantSearch;

static void try_number(ConstantSearch *search, Number candidate) {
    int64_t number = (int64_t)number_sign_extend(candidate, search->width);
    if (formula_accepts(search->accepts, number))
        ARRAY_PUSH(&search->numbers, number);
}

static void try_round(ConstantSearch *search, Number centre) {
    for (Number candidate = centre - 2; candidate != centre + 3; candidate++) {
        try_number(search, candidate);
        try_number(search, -candidate);
    }
}

static void try_named(ConstantSearch *search, const Term *term) {
    if (term && term_is(term, OP_CONSTANT))
        try_round(search, (Number)term->value);
    for (uint32_t i = 0; term && i < term->child_count; i++)
        try_named(search, term->children[i]);
}

static int rising(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

// It has a generator of its own, so that no rule's inputs depend on which rule first needed the pool.
static Pool find_pool(Arena *arena, const Term *accepts, uint32_t width) {
    ConstantSearch search = {.accepts = accepts, .width = width};
    RuleTester generator = {0};
    for (int number = -SMALL_NUMBERS; number <= SMALL_NUMBERS; number++)
        try_number(&search, (Number)number);
    for (uint32_t bit = 0; bit < width; bit++)
        try_round(&search, (Number)1 << bit);
    try_named(&search, accepts);
    for (uint32_t i = 0; i < RANDOM_CANDIDATES; i++)
        try_number(&search, draw_integer(&generator, width));
    if (!search.numbers.count)
        return (Pool){0};

    qsort(search.numbers.items, search.numbers.count, sizeof(int64_t), rising);
    Pool pool = {arena_copy(arena, search.numbers.items, search.numbers.count * sizeof(int64_t)), search.numbers.count};
    ARRAY_FREE(&search.numbers);
    return pool;
}

static void draw_constant(RuleTester *tester, Gate *variable, const Term *accepts) {
    uint64_t key = hash_mix(hash_pointer(0, accepts), variable->width);
    const Pool *pool = map_get(&tester->pools, key);
    if (!pool) {
        Pool found = find_pool(&tester->arena, accepts, variable->width);
        pool = arena_copy(&tester->arena, &found, sizeof found);
        map_put(&tester->pools, key, pool);
    }
    if (!pool->count)
        return;
    uint32_t choice = tester_below(tester, 8);
    uint32_t place = choice == 0 ? 0 : choice == 1 ? pool->count - 1 : tester_below(tester, pool->count);
    variable->value = (Number)pool->numbers[place] & number_mask(variable->width);
}

// ---- A trial ----

// Equal to it, or different in one bit, or in one of its halves.
static Number draw_near(RuleTester *tester, Number earlier, uint32_t width) {
    switch (tester_below(tester, 5)) {
    case 0: return earlier ^ (Number)1 << tester_below(tester, width);
    case 1: return earlier ^ (uniform(tester) & number_mask(width / 2));
    case 2: return -earlier - tester_below(tester, 2);
    default: return earlier;
    }
}

static void draw_lanes(RuleTester *tester, const Input *input, const Input *earlier) {
    Gate **variables = tester->judge->circuit.variables.items;
    // One lane that is out of range for a shift would make the whole trial undefined.
    bool all_small = !tester_below(tester, 6);
    for (uint32_t lane = 0; lane < semantics_lanes(input->type); lane++) {
        Gate *variable = variables[input->first_variable + lane];
        uint32_t width = variable->width;
        Number number = earlier ? draw_near(tester, variables[earlier->first_variable + lane]->value, width)
                        : input->type->is_float ? draw_float(tester, width)
                        : all_small             ? tester_below(tester, width)
                                                : draw_integer(tester, width);
        variable->value = number & number_mask(width);
    }
}

void tester_draw(RuleTester *tester) {
    const TestMachine *machine = &tester->judge->machine;
    Gate **variables = tester->judge->circuit.variables.items;
    for (uint32_t i = 0; i < tester->gates.count; i++) {
        Gate *gate = tester->gates.items[i];
        if (gate->kind == GATE_VARIABLE)
            gate->value = draw_integer(tester, gate->width) & number_mask(gate->width);
    }
    const Input *previous = NULL;
    for (uint32_t i = 0; i < machine->rule->variable_count; i++) {
        const RuleVariable *binding = &machine->rule->variables[i];
        const Input *input = &machine->inputs[i];
        if (binding->kind == BINDING_CONSTANT && binding->accepts)
            draw_constant(tester, variables[input->first_variable], binding->accepts);
        if (binding->kind != BINDING_NONTERMINAL)
            continue;
        draw_lanes(tester, input,
                   previous && previous->type == input->type && !tester_below(tester, 3) ? previous : NULL);
        previous = input;
    }
}
