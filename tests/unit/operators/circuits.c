// Builds random expressions twice, on a circuit and on plain numbers. However the circuit simplifies them, it must
// evaluate to the same.
#include "tests/unit/operators/numbers.h"

#include <criterion/criterion.h>

enum { CIRCUITS = 3000, STEPS = 40, VARIABLES = 3 };

typedef struct {
    Datum symbolic, plain;
} Twofold;

typedef struct {
    Numbers numbers;
    Circuit circuit;
    Twofold made[VARIABLES + STEPS];
    uint32_t count;
} Builder;

static uint32_t below(Builder *builder, uint32_t limit) {
    return (uint32_t)(numbers_random(&builder->numbers) % limit);
}

static uint32_t draw_width(Builder *builder) {
    static const uint32_t widths[] = {1, 1, 3, 4, 8, 8, 16, 32, 64, 128};
    return widths[below(builder, COUNT_OF(widths))];
}

static Datum draw_number(Builder *builder, uint32_t width) {
    Number uniform = (Number)numbers_random(&builder->numbers) << 64;
    uniform |= numbers_random(&builder->numbers);
    uint32_t bit = below(builder, width);
    const Number numbers[] = {0, 1, ~(Number)0, bit, width, (Number)1 << bit, number_mask(bit), uniform, uniform};
    return datum_of(numbers[below(builder, COUNT_OF(numbers))], width);
}

// Mostly a recent one, so that operands are often the same or are parts of each other.
static Twofold draw_earlier(Builder *builder) {
    uint32_t reach = below(builder, 3) ? VARIABLES : builder->count;
    return builder->made[builder->count - 1 - below(builder, reach)];
}

static Twofold draw_operand(Builder *builder, uint32_t width) {
    if (!below(builder, 3)) {
        Datum number = draw_number(builder, width);
        return (Twofold){number, number};
    }
    Twofold earlier = draw_earlier(builder);
    Datum (*resize)(Datum, uint32_t) = below(builder, 2) ? datum_resize : datum_resize_signed;
    return (Twofold){resize(earlier.symbolic, width), resize(earlier.plain, width)};
}

static Twofold draw_step(Builder *builder) {
    uint32_t width = below(builder, 2) ? draw_earlier(builder).plain.width : draw_width(builder);
    Twofold x = draw_operand(builder, width), y = draw_operand(builder, width), condition = draw_operand(builder, 1);
    uint32_t offset = below(builder, width), size = 1 + below(builder, width - offset);
    switch (below(builder, 8)) {
    case 0: return (Twofold){datum_slice(x.symbolic, offset, size), datum_slice(x.plain, offset, size)};
    case 1:
        return (Twofold){datum_overlay(&builder->circuit.algebra, x.symbolic, offset, datum_resize(y.symbolic, size)),
                         datum_overlay(&builder->numbers.algebra, x.plain, offset, datum_resize(y.plain, size))};
    case 2:
        return (Twofold){datum_choose(condition.symbolic, x.symbolic, y.symbolic),
                         datum_choose(condition.plain, x.plain, y.plain)};
    default: {
        Primitive primitive = (Primitive)below(builder, PRIMITIVE_SIGNED_BELOW + 1);
        return (Twofold){datum_combine(primitive, x.symbolic, y.symbolic), datum_combine(primitive, x.plain, y.plain)};
    }
    }
}

static void build(Builder *builder) {
    for (builder->count = 0; builder->count < VARIABLES; builder->count++) {
        Datum number = draw_number(builder, draw_width(builder));
        builder->made[builder->count] = (Twofold){circuit_variable(&builder->circuit, number.width), number};
        ARRAY_LAST(&builder->circuit.variables)->value = number.number;
    }
    for (; builder->count < VARIABLES + STEPS; builder->count++) {
        Twofold step = builder->made[builder->count] = draw_step(builder);
        if (step.plain.width == 1 && !below(builder, 4))
            circuit_assume(&builder->circuit, step.plain.number ? step.symbolic : datum_not(step.symbolic));
    }
}

Test(circuits, simplifying_changes_no_value) {
    Builder builder = {.numbers = numbers_new(), .circuit = circuit_new()};
    for (uint32_t round = 0; round < CIRCUITS; round++) {
        build(&builder);
        Datum assumed = circuit_end_assumptions(&builder.circuit);
        gates_evaluate(&builder.circuit.gates);
        bool is_same = circuit_value(assumed);
        for (const Twofold *made = builder.made; made < builder.made + builder.count; made++)
            is_same &= made->symbolic.width == made->plain.width && circuit_value(made->symbolic) == made->plain.number;
        if (!is_same)
            cr_assert_fail("circuit %u differs", round);
        circuit_clear(&builder.circuit);
    }
}

Test(circuits, an_address_has_one_byte_however_it_is_computed) {
    Circuit circuit = circuit_new();
    Datum p = circuit_variable(&circuit, 64), q = circuit_variable(&circuit, 64);
    Datum at_p = circuit.algebra.first_byte(&circuit.algebra, p),
          at_q = circuit.algebra.first_byte(&circuit.algebra, q);
    for (uint32_t i = 0; i < circuit.variables.count; i++)
        circuit.variables.items[i]->value = i;
    gates_evaluate(&circuit.gates);
    cr_assert(circuit_value(at_p) != circuit_value(at_q));
    circuit.variables.items[1]->value = 0;
    gates_evaluate(&circuit.gates);
    cr_assert(circuit_value(at_p) == circuit_value(at_q));
    circuit_clear(&circuit);
}
