// Puts a counterexample into words: "with $a = 1, the pattern gives 2 but the output gives 1".
#include "tdc/lint/claims.h"

#include "tdc/lint/floats.h"

#include <inttypes.h>

// ---- Values ----

static void print_scalar(Text *out, const TargetType *type, Number bits) {
    enum { LARGEST_DECIMAL = 1 << 16 };
    Number extended = type->size > 1 ? number_sign_extend(bits, type->size) : bits;
    if (type->is_float && type->size <= 64)
        text_format(out, "%.*g", type->size < 64 ? 9 : 17, floats_read(datum_of(bits, type->size)));
    else if (extended + LARGEST_DECIMAL <= 2 * LARGEST_DECIMAL)
        text_append_integer(out, (int64_t)extended);
    else if (bits >> 64)
        text_format(out, "0x%" PRIx64 "%016" PRIx64, (uint64_t)(bits >> 64), (uint64_t)bits);
    else
        text_format(out, "0x%" PRIx64, (uint64_t)bits);
}

// Taking a lane may make a gate, which has yet to be evaluated.
static void print_value(Text *out, Judge *judge, const TargetType *type, Datum value) {
    for (uint32_t i = 0; i < semantics_lanes(type); i++) {
        Datum lane = semantics_lane(&judge->machine.semantics, value, type, i);
        gates_evaluate(&judge->circuit.gates);
        text_append(out, i ? ", " : type->lanes ? "<" : "");
        print_scalar(out, type->element, circuit_value(lane));
    }
    text_append(out, type->lanes ? ">" : "");
}

static void print_inputs(Text *out, Judge *judge) {
    const SelectionRule *rule = judge->machine.rule;
    uint32_t shown = 0;
    for (uint32_t i = 0; i < rule->variable_count; i++) {
        const Input *input = &judge->machine.inputs[i];
        const RuleVariable *binding = &rule->variables[i];
        if (!input->type)
            continue;
        const char *name = binding->reg ? binding->reg->name : binding->name ? binding->name->text : "_";
        text_format(out, "%s%s%s = ", shown++ ? ", " : "with ", binding->reg ? "" : "$", name);
        print_value(out, judge, input->type, input->value);
    }
    text_append(out, shown ? ", " : "as it stands, ");
}

// ---- Differences ----

static bool print_refusal(Text *out, const TestMachine *machine) {
    for (uint32_t i = 0; i < machine->immediates.count; i++) {
        const GivenImmediate *given = &machine->immediates.items[i];
        if (circuit_value(given->is_refused)) {
            text_format(out, "%s is given %" PRId64 " for $%s, which %s does not accept", given->user,
                        (int64_t)circuit_value(given->number), given->operand->name->text,
                        given->operand->record->name->text);
            return true;
        }
    }
    return false;
}

static bool print_kept_zero(Text *out, const TestMachine *machine) {
    for (uint32_t i = 0; i < machine->kept_zero.count; i++) {
        const RegisterState *kept = &machine->kept_zero.items[i];
        if (circuit_value(kept->bits)) {
            text_format(out, "the output leaves %" PRIu64 " in %s, which is kept zero; clear it in a later step",
                        (uint64_t)circuit_value(kept->bits), kept->reg->name);
            return true;
        }
    }
    return false;
}

static void print_transfer(Text *out, const Deeds *deeds) {
    static const char *const verbs[] = {"goes on", "jumps", "calls", "makes a tail call", "returns", "traps"};
    ControlTransfer transfer = (ControlTransfer)circuit_value(deeds->transfer);
    uint64_t destination = (uint64_t)circuit_value(deeds->destination);
    text_append(out, verbs[transfer]);
    if (transfer != TRANSFER_NONE && destination)
        text_format(out, "%s 0x%" PRIx64, transfer == TRANSFER_CALL ? "" : " to", destination);
}

static void print_byte(Text *out, const Judge *judge) {
    const ComparedByte *byte = judge->bytes.items;
    while (!circuit_value(byte->differs))
        byte++;
    const Target *target = judge->machine.lint->target;
    uint64_t address = (uint64_t)circuit_value(byte->address);
    uint64_t space = target->pointer_type->size <= SPACE_SHIFT ? address >> SPACE_SHIFT : 0;
    text_format(out, "the pattern leaves 0x%02x at address 0x%" PRIx64, (uint8_t)circuit_value(byte->wanted),
                address ^ space << SPACE_SHIFT);
    if (space)
        text_format(out, " of %s", target_space(target, (int64_t)space)->name);
    text_format(out, " but the output leaves 0x%02x", (uint8_t)circuit_value(byte->found));
}

static void print_difference(Text *out, Judge *judge) {
    if (print_refusal(out, &judge->machine) || print_kept_zero(out, &judge->machine))
        return;
    if (circuit_value(judge->machine.is_misaligned)) {
        text_append(out, "the output makes an access that its instruction's Alignment forbids");
    } else if (circuit_value(judge->value_differs)) {
        text_append(out, "the pattern gives ");
        print_value(out, judge, judge->type, judge->wanted_value);
        text_append(out, " but the output gives ");
        print_value(out, judge, judge->type, judge->found_value);
    } else if (circuit_value(judge->companion_differs)) {
        text_append(out, "the output's second result is not the pattern's");
    } else if (circuit_value(judge->transfer_differs)) {
        text_append(out, "the pattern ");
        print_transfer(out, &judge->wanted);
        text_append(out, " but the output ");
        print_transfer(out, &judge->machine.deeds);
    } else if (circuit_value(judge->lacks_fence)) {
        text_append(out, "the output has no fence");
    } else {
        print_byte(out, judge);
    }
}

// ---- The message ----

static void simplify_inputs(Judge *judge) {
    for (uint32_t i = 0; i < judge->circuit.variables.count; i++) {
        Gate *variable = judge->circuit.variables.items[i];
        Number found = variable->value;
        const Number simpler[] = {0, 1, found & 0xf, found & 0xff, found & 0xffff, found};
        size_t tried = 0;
        do
            variable->value = simpler[tried++];
        while (variable->value != found && !judge_finds_wrong(judge));
    }
    gates_evaluate(&judge->circuit.gates);
}

void judge_report_wrong(Judge *judge, Severity severity) {
    const Target *target = judge->machine.lint->target;
    const Record *record = judge->claim->record;
    Text message = {0};
    simplify_inputs(judge);
    print_inputs(&message, judge);
    if (judge->claim->kind == CLAIM_EXPANSION)
        text_format(&message, "as %s, ", judge->machine.rule->variables[0].type->name);
    print_difference(&message, judge);
    (severity == SEVERITY_ERROR ? report_error : report_warning)(target, record, report_record_location(target, record),
                                                                 CHECK_WRONG_RULE, "%s", text_contents(&message));
    text_free(&message);
}
