// Holds the linter's evaluator, the runtime's and the runtime's short cut to each other. The operators come from the
// table, so a new one is tested without being named here, and fails until both evaluators have it.
#include "tdc/rules/meaning.h"
#include "tests/unit/operators/hidden.h"
#include "tests/unit/operators/runtime_side.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <math.h>

enum { SAMPLES = 1000 };

static const uint32_t integer_widths[] = {1, 2, 5, 8, 16, 24, 32, 48, 63, 64, 65, 80, 127, 128, 0};
static const uint32_t float_widths[] = {32, 64, 0};

static Numbers numbers;

static void start(void) {
    numbers = numbers_new();
    numbers.junk = JUNK_ZEROS; // as the runtime's anyext has it
}

TestSuite(evaluators, .init = start);

// ---- Samples ----

static uint32_t below(uint32_t limit) {
    return (uint32_t)(numbers_random(&numbers) % limit);
}

static Datum draw_integer(uint32_t width) {
    Number uniform = (Number)numbers_random(&numbers) << 64;
    uniform |= numbers_random(&numbers);
    Number nudge = (Number)below(3) - 1;
    switch (below(7)) {
    case 0: return datum_of(nudge, width);
    case 1: return datum_of(((Number)1 << (width - 1)) + nudge, width);
    case 2: return datum_of(((Number)1 << below(width)) + nudge, width);
    case 3: return datum_of(below(width + 2), width);
    case 4: return datum_of(number_sign_extend(uniform, 1 + below(width)), width);
    default: return datum_of(uniform, width);
    }
}

static Datum draw_float(uint32_t width) {
    static const double edges[] = {0, 0.5, 1, 1.5, 2.5, 255.5, 0x1p31, 0x1p63, 0x1p64, 0x1p127, INFINITY, NAN};
    if (!below(3))
        return draw_integer(width);
    double magnitude = below(2) ? edges[below(sizeof edges / sizeof *edges)] : below(100000) / 8.0;
    return floats_write(below(2) ? magnitude : -magnitude, width);
}

static Sample draw(Operator op, uint32_t width, uint32_t operand_width) {
    Sample sample = {.op = op, .width = width};
    for (int i = 0; i < cg_operator_infos[op].operand_count; i++) {
        bool is_condition = op == OP_SELECT ? i == 0 : i == 2 && operator_has(op, OPERATOR_TAKES_CARRY);
        sample.operands[i] = operator_has(op, OPERATOR_TAKES_FLOATS) ? draw_float(operand_width)
                                                                     : draw_integer(is_condition ? 1 : operand_width);
        if (i == 1 && op != OP_SELECT && !below(5))
            sample.operands[1] = below(2) ? sample.operands[0] : datum_not(sample.operands[0]);
    }
    return sample;
}

static bool suits(Operator op, uint32_t width, uint32_t operand_width) {
    if (operator_has(op, OPERATOR_TESTS))
        return width == 1;
    if (!operator_has(op, OPERATOR_CONVERTS))
        return width == operand_width && (!operator_has(op, OPERATOR_BYTE_PAIRS) || width % 16 == 0);
    if (operator_has(op, OPERATOR_TAKES_FLOATS) != operator_has(op, OPERATOR_GIVES_FLOATS))
        return true;
    return op == OP_TRUNC || op == OP_FPROUND ? width < operand_width : width > operand_width;
}

typedef void TypedCheck(Operator op, uint32_t width, uint32_t operand_width);

static void for_each_operator_and_type(TypedCheck *check) {
    for (Operator op = OP_NONE; op < OP_COUNT; op++) {
        const uint32_t *results = operator_has(op, OPERATOR_GIVES_FLOATS) ? float_widths : integer_widths;
        const uint32_t *operands = operator_has(op, OPERATOR_TAKES_FLOATS) ? float_widths : integer_widths;
        for (const uint32_t *width = results; *width && operator_is_lanewise(op); width++)
            for (const uint32_t *operand_width = operands; *operand_width; operand_width++)
                if (suits(op, *width, *operand_width))
                    check(op, *width, *operand_width);
    }
}

// ---- Checks ----

// Criterion's assertions are too slow to pass a million times.
static void require(bool holds, const Sample *sample, const char *problem) {
    const Datum *in = sample->operands;
    if (!holds)
        cr_assert_fail("%s of %" PRIu32 " bits, on operands that end in 0x%" PRIx64 ", 0x%" PRIx64 " and 0x%" PRIx64
                       ": %s",
                       operator_name(sample->op), in[0].width, (uint64_t)in[0].number, (uint64_t)in[1].number,
                       (uint64_t)in[2].number, problem);
}

static Meaning linter_evaluate(const Sample *sample) {
    return meaning_of(&numbers.algebra, sample->op, sample->width, sample->operands);
}

static bool are_same(const Sample *sample, Datum expected, Number found) {
    return expected.number == found ||
           (operator_has(sample->op, OPERATOR_GIVES_FLOATS) && meaning_needs_floats(sample->op) &&
            isnan(floats_read(expected)) && isnan(floats_read(datum_of(found, sample->width))));
}

// The runtime chooses a result where a program that relied on one would run on any real machine.
static bool runtime_may_choose(const Sample *sample) {
    return sample->op == OP_FMINNUM || sample->op == OP_FMAXNUM ||
           ((sample->op == OP_SDIV || sample->op == OP_SREM) && sample->operands[1].number);
}

// Gives whether the result is defined.
static bool compare_evaluators(const Sample *sample) {
    Meaning meaning = linter_evaluate(sample);
    require(meaning.value.width == sample->width, sample, "the linter lacks it");
    Number full = 0;
    bool defined = runtime_evaluate(WAY_FULL, sample, &full);
    if (meaning.is_undefined.number)
        require(!defined || runtime_may_choose(sample), sample, "only the runtime defines it");
    else
        require(defined, sample, "the runtime lacks it");
    // A formula takes the value even where a program may not.
    if (defined && (!meaning.is_undefined.number || operator_suits_formulas(sample->op)))
        require(are_same(sample, meaning.value, full), sample, "the evaluators differ");
    if (!defined)
        require(!meaning.value.number, sample, "a formula would not give 0");

    Number other = 0;
    if (runtime_evaluate(WAY_QUICK, sample, &other))
        require(defined && other == full, sample, "the short cut differs");
    if (runtime_evaluate(WAY_SIGN_EXTENDED, sample, &other))
        require(defined && other == full, sample, "cg_evaluate_integer differs");
    else if (operator_suits_formulas(sample->op) && sample->operands[0].width <= 64 && sample->width <= 64)
        require(!defined, sample, "cg_evaluate_integer lacks it");
    return defined;
}

static void check_evaluators(Operator op, uint32_t width, uint32_t operand_width) {
    uint32_t defined = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        Sample sample = draw(op, width, operand_width);
        defined += compare_evaluators(&sample);
    }
    cr_assert_gt(defined, SAMPLES / 50, "%s of %" PRIu32 " bits is hardly ever defined", operator_name(op), width);
}

Test(evaluators, agree) {
    for_each_operator_and_type(check_evaluators);
}

static void check_symbols(Operator op, uint32_t width, uint32_t operand_width) {
    Hidden hidden = hidden_new(&numbers);
    for (uint32_t i = 0; i < SAMPLES / 20; i++) {
        Sample sample = draw(op, width, operand_width);
        const Datum *in = sample.operands;
        const Datum symbols[3] = {hide(&hidden, in[0]), hide(&hidden, in[1]), hide(&hidden, in[2])};
        Meaning plain = linter_evaluate(&sample), symbolic = meaning_of(&hidden.algebra, op, width, symbols);
        require(reveal(symbolic.value).number == plain.value.number &&
                    reveal(symbolic.is_undefined).number == plain.is_undefined.number,
                &sample, "symbols and numbers differ");
    }
    arena_free(&hidden.arena);
}

Test(evaluators, symbols_mean_what_numbers_do) {
    for_each_operator_and_type(check_symbols);
}

static Number value_with(Sample sample, Operator op, Datum first, Datum second) {
    sample.op = op;
    sample.operands[0] = first;
    sample.operands[1] = second;
    return linter_evaluate(&sample).value.number;
}

// Lowering corrects what a wider type gives for these.
static bool is_corrected(Operator op) {
    return op == OP_MULHS || op == OP_MULHU || op == OP_CTLZ || op == OP_CTTZ || op == OP_BSWAP || op == OP_BITREVERSE;
}

static void check_widening(const Sample *sample, Operator extension, Number expected) {
    Sample wider = {.op = sample->op, .width = NUMBER_BITS};
    numbers.junk = JUNK_ANYTHING;
    for (int i = 0; i < cg_operator_infos[sample->op].operand_count; i++) {
        bool is_count = i == 1 && operator_has(sample->op, OPERATOR_SHIFTS);
        const Datum operands[3] = {sample->operands[i]};
        wider.operands[i] = meaning_of(&numbers.algebra, is_count ? OP_ZEXT : extension, NUMBER_BITS, operands).value;
    }
    numbers.junk = JUNK_ZEROS;
    require(datum_resize(linter_evaluate(&wider).value, sample->width).number == expected, sample,
            "WidenedBy is wrong");
}

static void check_row(Operator op, uint32_t width, uint32_t operand_width) {
    for (uint32_t i = 0; i < SAMPLES / 5; i++) {
        Sample sample = draw(op, width, operand_width);
        Datum a = sample.operands[0], b = sample.operands[1], zero = datum_of(0, a.width);
        Meaning meaning = linter_evaluate(&sample);
        if (meaning.is_undefined.number)
            continue;
        if (operator_opposite(op))
            require(value_with(sample, operator_opposite(op), a, b) != meaning.value.number, &sample,
                    "Opposite is wrong");
        if (operator_mirror(op))
            require(are_same(&sample, meaning.value, value_with(sample, operator_mirror(op), b, a)), &sample,
                    "Mirror is wrong, or it does not commute");
        if (operator_has(op, OPERATOR_CANCELS))
            require(value_with(sample, op, a, a) == value_with(sample, op, zero, zero), &sample, "it does not cancel");
        if (operator_has(op, OPERATOR_COUNTS_BITS))
            require(meaning.value.number <= width, &sample, "it counts more bits than there are");
        if (cg_operator_infos[op].extension && !is_corrected(op))
            check_widening(&sample, cg_operator_infos[op].extension, meaning.value.number);
    }
}

Test(evaluators, bear_out_the_table) {
    for_each_operator_and_type(check_row);
}
