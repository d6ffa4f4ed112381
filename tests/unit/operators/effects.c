// Runs both sides of each shipped rule on symbols and on numbers. They must do the same, or no solver could be trusted
// with the meaning of effects.
#include "tdc/lint/rule_testing_machine.h"
#include "tests/unit/operators/hidden.h"
#include "tests/unit/target/describe.h"

TestSuite(effects, .fini = forget_description);

enum { ROUNDS = 4 };

typedef struct {
    Numbers numbers;
    Hidden hidden;
    TestMachine plain, symbolic;
} Twins;

static void draw_inputs(Twins *twins, const SelectionRule *rule) {
    Algebra *algebra = &twins->numbers.algebra;
    twins->numbers.junk = JUNK_ANYTHING;
    twins->numbers.seed = numbers_random(&twins->numbers);
    for (uint32_t i = 0; i < rule->variable_count; i++) {
        const TargetType *type = rule->variables[i].type;
        Datum number = datum_of(numbers_random(&twins->numbers) % 20, 64);
        Input input = {.type = type && type->size ? type : NULL, .number = number, .known = datum_of_integer(7)};
        input.value = rule->variables[i].kind == BINDING_NONTERMINAL && input.type
                          ? algebra->arbitrary(algebra, type->size)
                          : semantics_constant(&twins->plain.semantics, type, number);
        twins->plain.inputs[i] = input;
        input.value = hide(&twins->hidden, input.value);
        input.number = hide(&twins->hidden, input.number);
        twins->symbolic.inputs[i] = input;
    }
    // Symbols ask for junk where numbers know that they need none, so random junk would differ.
    twins->numbers.junk = JUNK_ONES;
}

static Datum run_side(TestMachine *machine, const SelectionRule *rule, bool is_output) {
    machine->rule = rule;
    machine->alignment = (uint64_t)rule->alignment;
    machine_reset(machine);
    if (is_output)
        return machine_run_output(machine);
    if (rule->pattern->type)
        return semantics_evaluate(&machine->semantics, rule->pattern);
    machine_perform(machine, rule->pattern);
    return (Datum){0};
}

static bool are_same(Datum plain, Datum symbolic) {
    bool same = plain.width == symbolic.width;
    for (uint32_t at = 0; at < plain.width; at += NUMBER_BITS)
        same &= datum_slice(plain, at, NUMBER_BITS).number == datum_slice(reveal(symbolic), at, NUMBER_BITS).number;
    return same;
}

static bool side_agrees(Twins *twins, const SelectionRule *rule, bool is_output) {
    TestMachine *plain = &twins->plain, *symbolic = &twins->symbolic;
    Datum value = run_side(plain, rule, is_output), symbolic_value = run_side(symbolic, rule, is_output);
    bool same = (!rule->pattern->type || are_same(value, symbolic_value)) &&
                are_same(plain->deeds.transfer, symbolic->deeds.transfer) &&
                are_same(plain->deeds.destination, symbolic->deeds.destination) &&
                are_same(plain->deeds.has_fence, symbolic->deeds.has_fence) &&
                are_same(plain->is_misaligned, symbolic->is_misaligned) &&
                plain->immediates.count == symbolic->immediates.count &&
                (is_output || are_same(plain->semantics.is_undefined, symbolic->semantics.is_undefined));
    for (uint32_t i = 0; same && i < plain->immediates.count; i++)
        same = are_same(plain->immediates.items[i].is_refused, symbolic->immediates.items[i].is_refused);
    for (uint32_t i = 0; i < symbolic->deeds.stores.count; i++) {
        Datum address = symbolic->deeds.stores.items[i].address;
        same &= are_same(machine_byte_after(plain, &plain->deeds, reveal(address)),
                         machine_byte_after(symbolic, &symbolic->deeds, address));
    }
    return same;
}

static void check_machine(const char *name) {
    Text text = {0};
    text_format(&text, "include \"descriptions/%s/%s.td\"", name, name);
    const Target *target = describe(text_contents(&text));
    text_free(&text);
    Selection *selection = selection_build(description.rules, &diagnostics);
    Lint lint = {.target = target, .rules = description.rules, .selection = selection, .diagnostics = &diagnostics};
    Twins twins = {.numbers = numbers_new()};
    twins.hidden = hidden_new(&twins.numbers);
    machine_start(&twins.plain, &lint, &twins.numbers.algebra);
    machine_start(&twins.symbolic, &lint, &twins.hidden.algebra);

    uint32_t tried = 0;
    for (uint32_t i = 0; i < ROUNDS * selection->rules.count; i++) {
        const SelectionRule *rule = &selection->rules.items[i / ROUNDS];
        if (!rule->is_pattern || term_is(rule->pattern, OP_INTRINSIC))
            continue;
        draw_inputs(&twins, rule);
        if (!side_agrees(&twins, rule, false) || !side_agrees(&twins, rule, true))
            cr_assert_fail("%s: %s", name, record_title(records, rule->record));
        arena_free(&twins.hidden.arena);
        numbers_forget(&twins.numbers);
        tried++;
    }
    cr_assert_gt(tried, 10 * ROUNDS);
    machine_free(&twins.plain);
    machine_free(&twins.symbolic);
    selection_free(selection);
}

Test(effects, symbols_do_what_numbers_do) {
    static const char *const machines[] = {"riscv64", "x86_64", "aarch64", "msp430", "m8c", "spu", "blackfin"};
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        check_machine(machines[i]);
}
