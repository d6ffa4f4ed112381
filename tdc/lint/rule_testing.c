// Tests each Pat: on the same inputs, its output must give the value, make the stores and go where its pattern does.
// The inputs are seeded, so a description always gets the same findings.
#include "tdc/lint/rule_testing_machine.h"

#include "tdc/support/hash.h"

#include <inttypes.h>
#include <math.h>

enum { ATTEMPTS = ATTEMPTS_PER_TRIAL * TRIALS, SYMBOL_BITS = 30 };

// ---- What rules and expansions share ----

bool testing_expect(Semantics *semantics, const Term *term, Expectation *expectation) {
    Numbers *numbers = testing_numbers(semantics);
    semantics->is_undefined = datum_of_truth(false);
    numbers->junk = JUNK_ZEROS;
    expectation->value = semantics_evaluate(semantics, term);
    numbers->junk = JUNK_ONES;
    expectation->with_ones = semantics_evaluate(semantics, term);
    numbers->junk = JUNK_RANDOM;
    return !semantics->is_undefined.number;
}

static bool is_nan(const TargetType *type, Datum bits) {
    return type->is_float && type->size <= 64 && isnan(numbers_read_float(bits));
}

bool testing_meets(const Semantics *semantics, const TargetType *type, const Expectation *expected, Datum found) {
    for (uint32_t lane = 0; lane < semantics_lanes(type); lane++) {
        Datum wanted = semantics_lane(semantics, expected->value, type, lane);
        Datum got = semantics_lane(semantics, found, type, lane);
        Number open = wanted.number ^ semantics_lane(semantics, expected->with_ones, type, lane).number;
        if ((wanted.number ^ got.number) & ~open && !(is_nan(type->element, wanted) && is_nan(type->element, got)))
            return false;
    }
    return true;
}

void testing_print_difference(Text *out, const Semantics *semantics, const TargetType *type, Datum expected,
                              Datum found) {
    text_append(out, "the pattern gives ");
    inputs_print_value(out, semantics, type, expected);
    text_append(out, " but the output gives ");
    inputs_print_value(out, semantics, type, found);
}

void testing_report_wrong(const Lint *lint, const Record *record, const Semantics *semantics, const Input *inputs,
                          uint32_t count, Text *difference) {
    Text values = {0};
    inputs_print(&values, semantics, inputs, count);
    report_error(lint->target, record, report_record_location(lint->target, record), "wrong-rule", "%s, %s",
                 text_contents(&values), text_contents(difference));
    text_free(&values);
}

void testing_report_untested(const Lint *lint, const Record *record, const char *obstacle) {
    report_warning(lint->target, record, report_record_location(lint->target, record), "untested-rule",
                   "it cannot be tested: %s", obstacle ? obstacle : "no inputs were found that it applies to");
}

// ---- One trial ----

typedef struct {
    TestMachine machine;
    Numbers numbers;
    Map pools;    // by what decides them
    Deeds wanted; // by the pattern
    Text difference;
} RuleTester;

static void print_transfer(Text *out, const Deeds *deeds) {
    static const char *const verbs[] = {"goes on", "jumps", "calls", "makes a tail call", "returns", "traps"};
    text_append(out, verbs[(size_t)deeds->transfer.number]);
    if (deeds->transfer.number != TRANSFER_NONE && deeds->destination.number)
        text_format(out, "%s 0x%" PRIx64, deeds->transfer.number == TRANSFER_CALL ? "" : " to",
                    (uint64_t)deeds->destination.number);
}

static void compare_bytes(RuleTester *tester, const Deeds *writer) {
    const TestMachine *machine = &tester->machine;
    for (uint32_t i = 0; i < writer->stores.count && !tester->difference.length; i++) {
        Datum address = writer->stores.items[i].address;
        uint8_t wanted = (uint8_t)machine_byte_after(machine, &tester->wanted, address).number;
        uint8_t found = (uint8_t)machine_byte_after(machine, &machine->deeds, address).number;
        if (wanted != found)
            text_format(&tester->difference,
                        "the pattern leaves 0x%02x at address 0x%" PRIx64 " but the output leaves 0x%02x", wanted,
                        (uint64_t)address.number, found);
    }
}

static void compare_deeds(RuleTester *tester) {
    const Deeds *wanted = &tester->wanted, *found = &tester->machine.deeds;
    Text *out = &tester->difference;
    if (wanted->transfer.number != found->transfer.number || wanted->destination.number != found->destination.number) {
        text_append(out, "the pattern ");
        print_transfer(out, wanted);
        text_append(out, " but the output ");
        print_transfer(out, found);
    } else if (wanted->has_fence.number && !found->has_fence.number) {
        text_append(out, "the output has no fence");
    } else if (wanted->transfer.number != TRANSFER_CALL) { // which may push its return address
        compare_bytes(tester, wanted);
        compare_bytes(tester, found);
    }
}

// False if the pattern asks for nothing on these inputs.
static bool run_pattern(RuleTester *tester, Expectation *expected) {
    TestMachine *machine = &tester->machine;
    const SelectionRule *rule = machine->rule;
    Question guard = {.semantics = &machine->semantics, .inputs = machine->inputs};
    if (rule->guard && !inputs_answer(&guard, rule->guard).number)
        return false;
    machine_reset(machine);
    machine->alignment = (uint64_t)rule->alignment;
    if (rule->pattern->type)
        testing_expect(&machine->semantics, rule->pattern, expected);
    else
        machine_perform(machine, rule->pattern);

    Deeds spare = tester->wanted;
    tester->wanted = machine->deeds;
    machine->deeds = spare;
    return !machine->semantics.is_undefined.number && !machine->is_misaligned.number;
}

// Leaves what is wrong, if anything, in `difference`.
static void run_output(RuleTester *tester, const Expectation *expected) {
    TestMachine *machine = &tester->machine;
    const TargetType *type = machine->rule->pattern->type;
    machine_reset(machine);
    Datum found = machine_run_output(machine);
    if (machine->is_refused.number)
        text_append(&tester->difference, text_contents(&machine->complaint));
    else if (machine->is_misaligned.number)
        text_append(&tester->difference, "the output makes an access that its instruction's Alignment forbids");
    else if (type && !testing_meets(&machine->semantics, type, expected, found))
        testing_print_difference(&tester->difference, &machine->semantics, type, expected->value, found);
    else
        compare_deeds(tester);
}

// ---- One rule ----

static const Pool *pool_of(RuleTester *tester, const RuleVariable *binding) {
    Semantics *semantics = &tester->machine.semantics;
    const Term *guard = tester->machine.rule->guard;
    uint64_t key = hash_mix(hash_pointer(hash_pointer(0, binding->accepts), guard), binding->type->size);
    const Pool *known = map_get(&tester->pools, key);
    if (known)
        return known;
    tester->numbers.random = 0;
    Pool pool = inputs_find_pool(semantics, binding->accepts, guard, binding->type->element->size);
    known = arena_copy(&semantics->arena, &pool, sizeof pool);
    map_put(&tester->pools, key, known);
    return known;
}

// Names the inputs, and finds the constants that each can be.
static void prepare_inputs(RuleTester *tester, const Pool **pools) {
    TestMachine *machine = &tester->machine;
    for (uint32_t i = 0; i < machine->rule->variable_count; i++) {
        const RuleVariable *binding = &machine->rule->variables[i];
        Input *input = &machine->inputs[i];
        bool is_drawn = binding->kind != BINDING_STEP && binding->kind != BINDING_LABEL;
        *input = (Input){.type = is_drawn ? binding->type : NULL,
                         .value = datum_of_integer(0x100 * (i + 1)),
                         .number = datum_of_integer(0),
                         .known = datum_of_integer(0)};
        if (is_drawn)
            input->name = binding->reg    ? binding->reg->name
                          : binding->name ? arena_format(&machine->semantics.arena, "$%s", binding->name->text)
                                          : "$_";
        pools[i] = binding->kind == BINDING_CONSTANT ? pool_of(tester, binding) : NULL;
        if (pools[i] && !pools[i]->count)
            machine->semantics.obstacle =
                arena_format(&machine->semantics.arena, "no number was found that %s can be", input->name);
        if (is_drawn && (!binding->type->size || binding->type->element->size > NUMBER_BITS))
            machine->semantics.obstacle = "a variable's type has no size, or is too wide";
    }
}

static void draw_inputs(TestMachine *machine, const Pool *const *pools) {
    Numbers *numbers = testing_numbers(&machine->semantics);
    numbers_forget(numbers);
    numbers->seed = numbers_random(numbers);
    for (uint32_t i = 0; i < machine->rule->variable_count; i++) {
        if (machine->inputs[i].type)
            inputs_draw(&machine->semantics, machine->inputs, i, pools[i]);
        // A program may count on being linked at low addresses.
        if (machine->rule->variables[i].kind == BINDING_SYMBOL)
            machine->inputs[i].value = datum_resize(machine->inputs[i].value, SYMBOL_BITS);
    }
}

static void test_rule(RuleTester *tester, const SelectionRule *rule) {
    TestMachine *machine = &tester->machine;
    Semantics *semantics = &machine->semantics;
    machine->rule = rule;
    semantics->obstacle = NULL;
    tester->difference.length = 0;
    // An Intrinsic means whatever its rule does.
    if (term_is(rule->pattern, OP_INTRINSIC))
        return;
    const Pool *pools[SELECTION_VARIABLE_LIMIT] = {0};
    prepare_inputs(tester, pools);

    tester->numbers.random = 0;
    uint32_t trials = 0;
    for (uint32_t i = 0; i < ATTEMPTS && trials < TRIALS && !semantics->obstacle && !tester->difference.length; i++) {
        Expectation expected = {0};
        draw_inputs(machine, pools);
        if (run_pattern(tester, &expected)) {
            run_output(tester, &expected);
            trials++;
        }
    }
    if (semantics->obstacle || !trials)
        testing_report_untested(machine->lint, rule->record, semantics->obstacle);
    else if (tester->difference.length)
        testing_report_wrong(machine->lint, rule->record, semantics, machine->inputs, rule->variable_count,
                             &tester->difference);
}

void check_rules_against_effects(const Lint *lint) {
    RuleTester tester = {.numbers = numbers_new()};
    machine_start(&tester.machine, lint, &tester.numbers.algebra);
    // In the order of the description. A rule's commuted copies follow it, and share its variables.
    const Selection *selection = lint->selection;
    const SelectionRule **in_order =
        ARENA_ARRAY(&tester.machine.terms.arena, const SelectionRule *, selection->rules.count);
    for (uint32_t i = 0; i < selection->rules.count; i++)
        in_order[selection->rules.items[i].order] = &selection->rules.items[i];
    for (uint32_t i = 0; i < selection->rules.count; i++)
        if (in_order[i]->is_pattern && (!i || in_order[i]->record != in_order[i - 1]->record ||
                                        in_order[i]->variables != in_order[i - 1]->variables))
            test_rule(&tester, in_order[i]);

    machine_free(&tester.machine);
    numbers_forget(&tester.numbers);
    map_free(&tester.pools);
    ARRAY_FREE(&tester.wanted.stores);
    text_free(&tester.difference);
    testing_check_expansions(lint);
}
