// Draws inputs. Uniform ones would almost never be equal, zero, a valid shift or at the edge of an immediate's range,
// and those are where rules go wrong.
#include "tdc/lint/rule_testing.h"

#include <inttypes.h>
#include <math.h>

enum { SMALL_NUMBERS = 130, RANDOM_CANDIDATES = 1500 };

static uint32_t below(Semantics *semantics, uint32_t limit) {
    return (uint32_t)(numbers_random(testing_numbers(semantics)) % limit);
}

static Number uniform(Semantics *semantics) {
    Number high = numbers_random(testing_numbers(semantics));
    return high << 64 | numbers_random(testing_numbers(semantics));
}

static Number draw_integer(Semantics *semantics, uint32_t width) {
    Number nudge = (Number)below(semantics, 3) - 1;
    Number power = (Number)1 << below(semantics, width);
    switch (below(semantics, 10)) {
    case 0: return nudge;
    case 1: return ((Number)1 << (width - 1)) + nudge;
    case 2: return below(semantics, width + 1);
    case 3: return power + nudge;
    case 4: return nudge - power;
    case 5: return number_sign_extend(uniform(semantics), 1 + below(semantics, width));
    case 6: return uniform(semantics) << below(semantics, 5);
    case 7: return (uniform(semantics) & number_mask(1 + below(semantics, 16))) * power;
    default: return uniform(semantics);
    }
}

static Number draw_float(Semantics *semantics, const TargetType *type) {
    static const double edges[] = {0, 1, 0.5, 1.5, 2.5, INFINITY, NAN, 0x1p31, 0x1p32, 0x1p63, 0x1p64, 0x1p-149};
    if (type->size > 64 || !below(semantics, 4))
        return draw_integer(semantics, type->size);
    double magnitude = below(semantics, 2)
                           ? edges[below(semantics, COUNT_OF(edges))]
                           : ldexp((double)numbers_random(testing_numbers(semantics)), 2 - (int)below(semantics, 70));
    return numbers_write_float(below(semantics, 2) ? magnitude : -magnitude, type->size).number;
}

// Equal to it, or different in one bit, or in one of its halves.
static Number draw_near(Semantics *semantics, Number earlier, uint32_t width) {
    switch (below(semantics, 5)) {
    case 0: return earlier ^ (Number)1 << below(semantics, width);
    case 1: return earlier ^ (uniform(semantics) & number_mask(width / 2));
    case 2: return -earlier - below(semantics, 2);
    default: return earlier;
    }
}

static void draw_lanes(Semantics *semantics, Input *input, const Input *earlier) {
    const TargetType *type = input->type;
    uint32_t width = type->element->size;
    // One lane that is out of range for a shift would make the whole trial undefined.
    bool all_small = !below(semantics, 6);
    for (uint32_t lane = 0; lane < semantics_lanes(type); lane++) {
        Number number = earlier
                            ? draw_near(semantics, semantics_lane(semantics, earlier->value, type, lane).number, width)
                        : type->is_float ? draw_float(semantics, type->element)
                        : all_small      ? below(semantics, width)
                                         : draw_integer(semantics, width);
        input->value = semantics_append_lane(semantics, input->value, datum_of(number, width));
    }
}

void inputs_draw(Semantics *semantics, Input *inputs, uint32_t index, const Pool *pool) {
    Input *input = &inputs[index];
    *input =
        (Input){.name = input->name, .type = input->type, .number = datum_of_integer(0), .known = datum_of_integer(-1)};
    if (pool) {
        uint32_t choice = below(semantics, 8);
        uint32_t place = choice == 0 ? 0 : choice == 1 ? pool->count - 1 : below(semantics, pool->count);
        input->number = datum_of_integer(pool->numbers[place]);
        input->value = semantics_constant(semantics, input->type, input->number);
        return;
    }
    const Input *earlier = index && !below(semantics, 3) ? &inputs[below(semantics, index)] : NULL;
    draw_lanes(semantics, input, earlier && earlier->type == input->type ? earlier : NULL);
    if (below(semantics, 2))
        input->known = datum_of(number_mask(below(semantics, 8)), 64);
}

// ---- Constants ----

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

Pool inputs_find_pool(Semantics *semantics, const Term *accepts, const Term *hints, uint32_t width) {
    ConstantSearch search = {.accepts = accepts, .width = width < 64 ? width : 64};
    for (int number = -SMALL_NUMBERS; number <= SMALL_NUMBERS; number++)
        try_number(&search, (Number)number);
    for (uint32_t bit = 0; bit < search.width; bit++)
        try_round(&search, (Number)1 << bit);
    try_named(&search, accepts);
    try_named(&search, hints);
    for (uint32_t i = 0; i < RANDOM_CANDIDATES; i++)
        try_number(&search, draw_integer(semantics, search.width));
    if (!search.numbers.count)
        return (Pool){0};

    qsort(search.numbers.items, search.numbers.count, sizeof(int64_t), rising);
    Pool pool = {arena_copy(&semantics->arena, search.numbers.items, search.numbers.count * sizeof(int64_t)),
                 search.numbers.count};
    ARRAY_FREE(&search.numbers);
    return pool;
}

// ---- Formulas ----

static Datum answer(void *context, const Term *leaf) {
    Question *question = context;
    if (term_is(leaf, OP_VARIABLE))
        return question->inputs[leaf->value].number;
    if (term_is(leaf, OP_WIDTH))
        return datum_of_integer(question->width);
    if (!term_is(leaf, OP_KNOWN_ZEROS) && !term_is(leaf, OP_KNOWN_ONES))
        return question->others ? question->others(question, leaf) : datum_of_integer(0);

    const Term *about = leaf->children[0];
    const Input *input = term_is(about, OP_VARIABLE) ? &question->inputs[about->value] : question->subject;
    if (!input)
        return datum_of_integer(0);
    Datum known = datum_and(input->known, datum_of(number_mask(input->type ? input->type->size : 64), 64));
    Datum ones = datum_resize(input->value, 64);
    return datum_and(term_is(leaf, OP_KNOWN_ONES) ? ones : datum_not(ones), known);
}

Datum inputs_answer(Question *question, const Term *formula) {
    Datum value = question->subject ? question->subject->number : datum_of_integer(0);
    return formula_compute(formula, value, answer, question);
}

// ---- Printing ----

static void print_scalar(Text *out, const TargetType *type, Number bits) {
    enum { LARGEST_DECIMAL = 1 << 16 };
    Number extended = type->size > 1 ? number_sign_extend(bits, type->size) : bits;
    if (type->is_float && type->size <= 64)
        text_format(out, "%.*g", type->size < 64 ? 9 : 17, numbers_read_float(datum_of(bits, type->size)));
    else if (extended + LARGEST_DECIMAL <= 2 * LARGEST_DECIMAL)
        text_append_integer(out, (int64_t)extended);
    else if (bits >> 64)
        text_format(out, "0x%" PRIx64 "%016" PRIx64, (uint64_t)(bits >> 64), (uint64_t)bits);
    else
        text_format(out, "0x%" PRIx64, (uint64_t)bits);
}

void inputs_print_value(Text *out, const Semantics *semantics, const TargetType *type, Datum value) {
    for (uint32_t lane = 0; lane < semantics_lanes(type); lane++) {
        text_append(out, lane ? ", " : type->lanes ? "<" : "");
        print_scalar(out, type->element, semantics_lane(semantics, value, type, lane).number);
    }
    text_append(out, type->lanes ? ">" : "");
}

void inputs_print(Text *out, const Semantics *semantics, const Input *inputs, uint32_t count) {
    uint32_t shown = 0;
    for (const Input *input = inputs; input < inputs + count; input++) {
        if (!input->name)
            continue;
        text_format(out, "%s%s = ", shown++ ? ", " : "with ", input->name);
        inputs_print_value(out, semantics, input->type, input->value);
    }
    text_append(out, shown ? "" : "as it stands");
}
