// Runs both sides of a rule on the same variables, and says what it means for them to differ: the output must give the
// pattern's value, leave memory the same and go to the same place.
#include "tdc/lint/claims.h"

// A program may count on being linked at low addresses.
enum { SYMBOL_BITS = 30 };

// ---- Inputs ----

// A vector has a variable for each lane, and a constant has one for them all.
static void make_input(Judge *judge, Input *input, const RuleVariable *binding) {
    Semantics *semantics = &judge->machine.semantics;
    Circuit *circuit = &judge->circuit;
    const TargetType *type = binding->type;
    uint32_t width = type->element->size;
    *input = (Input){.type = type, .number = datum_of_integer(0), .known = datum_of_integer(-1)};
    input->first_variable = circuit->variables.count;
    if (binding->kind == BINDING_CONSTANT) {
        input->number = datum_resize_signed(circuit_variable(circuit, width < 64 ? width : 64), 64);
        input->value = semantics_constant(semantics, type, input->number);
        if (binding->accepts)
            circuit_assume(circuit, datum_is_nonzero(formula_compute(binding->accepts, input->number, NULL, NULL)));
        return;
    }
    if (binding->kind == BINDING_SYMBOL) {
        input->value = datum_resize(circuit_variable(circuit, width < SYMBOL_BITS ? width : SYMBOL_BITS), width);
        input->number = circuit_variable(circuit, 64);
    }
    for (uint32_t lane = 0; binding->kind != BINDING_SYMBOL && lane < semantics_lanes(type); lane++)
        input->value = semantics_append_lane(semantics, input->value, circuit_variable(circuit, width));
    input->known = circuit_variable(circuit, 64);
}

static void make_inputs(Judge *judge) {
    TestMachine *machine = &judge->machine;
    const SelectionRule *rule = machine->rule;
    for (uint32_t i = 0; i < rule->variable_count; i++) {
        const RuleVariable *binding = &rule->variables[i];
        machine->inputs[i] = (Input){
            .value = datum_of_integer(0x100 * (i + 1)), .number = datum_of_integer(0), .known = datum_of_integer(0)};
        if (binding->kind == BINDING_STEP || binding->kind == BINDING_LABEL)
            continue;
        if (!binding->type->size)
            machine->semantics.obstacle = "a variable's type has no size";
        else
            make_input(judge, &machine->inputs[i], binding);
    }
    Question question = {.semantics = &machine->semantics, .inputs = machine->inputs};
    if (judge->claim->kind == CLAIM_EXPANSION)
        question.width = rule->variables[0].type->element->size;
    if (rule->guard)
        circuit_assume(&judge->circuit, datum_is_nonzero(inputs_answer(&question, rule->guard)));
}

// ---- The pattern ----

// Run with its junk all zeros and then all ones, a pattern shows which bits it leaves open.
typedef struct {
    Datum value, companion;
    Deeds deeds;
} PatternRun;

static PatternRun run_pattern(Judge *judge, JunkKind junk) {
    TestMachine *machine = &judge->machine;
    const SelectionRule *rule = machine->rule;
    PatternRun run = {0};
    judge->circuit.junk = junk;
    machine_reset(machine);
    machine->alignment = (uint64_t)rule->alignment;
    if (rule->pattern->type)
        run.value = semantics_evaluate(&machine->semantics, rule->pattern);
    else
        machine_perform(machine, rule->pattern);
    circuit_assume(&judge->circuit, datum_not(datum_or(machine->semantics.is_undefined, machine->is_misaligned)));
    if (rule->companion)
        run.companion = semantics_evaluate(&machine->semantics, rule->companion);
    run.deeds = machine->deeds;
    machine->deeds = (Deeds){0};
    judge->circuit.junk = JUNK_ANYTHING;
    return run;
}

// ---- Comparing ----

// What an instruction that calls or returns does with the stack is judged with the frames, not with its rule.
static bool leaves_stack_to_abi(const Judge *judge) {
    Operator op = judge->machine.rule->pattern->op;
    return judge->claim->kind == CLAIM_DERIVED && (op == OP_CALL || op == OP_TAILCALL || op == OP_RET);
}

static Datum bits_differ(Datum wanted, Datum with_ones, Datum found) {
    Datum fixed = datum_not(datum_xor(wanted, with_ones));
    wanted = datum_and(wanted, fixed);
    return datum_not(datum_equal(wanted, datum_and(found, fixed)));
}

// Any NaN will do for a NaN.
static Datum values_differ(const Semantics *semantics, const TargetType *type, Datum wanted, Datum with_ones,
                           Datum found) {
    Datum differs = datum_of_truth(false);
    for (uint32_t lane = 0; lane < semantics_lanes(type); lane++) {
        Datum x = semantics_lane(semantics, wanted, type, lane), y = semantics_lane(semantics, found, type, lane);
        Datum lane_differs = bits_differ(x, semantics_lane(semantics, with_ones, type, lane), y);
        if (type->is_float && !datum_is(lane_differs, false)) {
            Datum is_nan = meaning_is_nan(x);
            lane_differs = datum_and(lane_differs, datum_not(datum_and(is_nan, meaning_is_nan(y))));
        }
        differs = datum_or(differs, lane_differs);
    }
    return differs;
}

static void compare_bytes(Judge *judge, const Deeds *with_ones, const Deeds *writer) {
    const TestMachine *machine = &judge->machine;
    for (uint32_t i = 0; i < writer->stores.count; i++) {
        ComparedByte byte = {.address = writer->stores.items[i].address};
        byte.wanted = machine_byte_after(machine, &judge->wanted, byte.address);
        byte.found = machine_byte_after(machine, &machine->deeds, byte.address);
        Datum other = machine_byte_after(machine, with_ones, byte.address);
        byte.differs = bits_differ(byte.wanted, other, byte.found);
        ARRAY_PUSH(&judge->bytes, byte);
        judge->differs = datum_or(judge->differs, byte.differs);
    }
}

static void compare(Judge *judge, const PatternRun *zeros, const PatternRun *ones) {
    const TestMachine *machine = &judge->machine;
    const Semantics *semantics = &machine->semantics;
    const Term *companion = machine->rule->companion;
    const Deeds *wanted = &judge->wanted, *found = &machine->deeds;
    judge->value_differs = judge->companion_differs = datum_of_truth(false);
    if (judge->type)
        judge->value_differs = values_differ(semantics, judge->type, zeros->value, ones->value, judge->found_value);
    if (companion)
        judge->companion_differs =
            values_differ(semantics, companion->type, zeros->companion, ones->companion, machine->companion);
    Datum goes_alike = datum_equal(wanted->transfer, found->transfer);
    judge->transfer_differs = datum_not(datum_and(goes_alike, datum_equal(wanted->destination, found->destination)));
    judge->lacks_fence = datum_and(wanted->has_fence, datum_not(found->has_fence));

    const Datum parts[] = {machine->is_misaligned, judge->value_differs, judge->companion_differs,
                           judge->transfer_differs, judge->lacks_fence};
    judge->differs = datum_of_truth(false);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        judge->differs = datum_or(judge->differs, parts[i]);
    for (uint32_t i = 0; i < machine->immediates.count; i++)
        judge->differs = datum_or(judge->differs, machine->immediates.items[i].is_refused);
    for (uint32_t i = 0; i < machine->kept_zero.count; i++)
        judge->differs = datum_or(judge->differs, datum_is_nonzero(machine->kept_zero.items[i].bits));
    if (term_is(machine->rule->pattern, OP_CALL) || leaves_stack_to_abi(judge)) // it may push its return address
        return;
    compare_bytes(judge, &ones->deeds, wanted);
    compare_bytes(judge, &ones->deeds, found);
}

// ---- A case ----

static void run_sides(Judge *judge) {
    TestMachine *machine = &judge->machine;
    PatternRun zeros = run_pattern(judge, JUNK_ZEROS), ones = zeros;
    bool has_junk = judge->circuit.junk_count;
    if (has_junk) {
        // The first run has added the assumption that the pattern is defined, which makes the second simpler.
        ARRAY_FREE(&zeros.deeds.stores);
        zeros = run_pattern(judge, JUNK_ZEROS);
        ones = run_pattern(judge, JUNK_ONES);
    }
    judge->wanted_value = zeros.value;
    judge->wanted = zeros.deeds;

    machine_reset(machine);
    judge->found_value = judge->claim->kind == CLAIM_EXPANSION
                             ? semantics_evaluate(&machine->semantics, machine->rule->output)
                             : machine_run_output(machine);
    if (leaves_stack_to_abi(judge))
        machine->is_misaligned = datum_of_truth(false);
    if (!machine->semantics.obstacle)
        compare(judge, &zeros, &ones);
    if (has_junk)
        ARRAY_FREE(&ones.deeds.stores);
}

static bool is_too_wide(const Term *term) {
    bool found = term->type && (term->type->size > WIDEST_VALUE || term->type->element->size > NUMBER_BITS);
    for (uint32_t i = 0; i < term->child_count && !found; i++)
        found = is_too_wide(term->children[i]);
    return found;
}

static void forget_case(Judge *judge) {
    circuit_clear(&judge->circuit);
    ARRAY_FREE(&judge->wanted.stores);
    ARRAY_FREE(&judge->machine.deeds.stores);
    ARRAY_FREE(&judge->bytes);
}

bool judge_build(Judge *judge, const RuleClaim *claim, const SelectionRule *rule) {
    Semantics *semantics = &judge->machine.semantics;
    forget_case(judge);
    judge->claim = claim;
    judge->machine.rule = rule;
    judge->type = rule->pattern->type;
    semantics->obstacle = is_too_wide(rule->pattern) ? "it computes with a type that is too wide" : NULL;
    if (!semantics->obstacle)
        make_inputs(judge);
    if (!semantics->obstacle)
        run_sides(judge);
    if (semantics->obstacle)
        return false;
    judge->applies = circuit_end_assumptions(&judge->circuit);
    judge->is_wrong = datum_and(judge->applies, judge->differs);
    return true;
}

bool judge_finds_wrong(Judge *judge) {
    gates_evaluate(&judge->circuit.gates);
    return circuit_value(judge->is_wrong);
}

void judge_start(Judge *judge, const Lint *lint) {
    *judge = (Judge){.circuit = circuit_new()};
    machine_start(&judge->machine, lint, &judge->circuit.algebra);
}

void judge_free(Judge *judge) {
    forget_case(judge);
    machine_free(&judge->machine);
}
