#include "tdc/lint/circuit.h"

#include "tdc/lint/floats.h"
#include "tdc/support/hash.h"
#include "tdc/support/memory.h"

// ---- Gates ----

static bool gates_are_equal(const void *member, const void *key) {
    const Gate *left = member, *right = key;
    return left->kind == right->kind && left->width == right->width && left->detail == right->detail &&
           left->operands[0] == right->operands[0] && left->operands[1] == right->operands[1] &&
           left->operands[2] == right->operands[2] && (left->kind != GATE_CONSTANT || left->value == right->value);
}

static Gate *intern(Circuit *circuit, Gate model) {
    uint64_t hash = hash_mix((uint64_t)model.width << 8 | model.kind, (uint64_t)model.detail << 32);
    hash = hash_mix(hash_mix(hash, (uint64_t)model.value), (uint64_t)(model.value >> 64));
    for (int i = 0; i < 3; i++)
        hash = hash_pointer(hash, model.operands[i]);
    Gate *gate = hash_set_find(&circuit->set, hash, gates_are_equal, &model);
    if (gate)
        return gate;
    model.symbol.algebra = &circuit->algebra;
    model.index = circuit->gates.count;
    gate = arena_copy(&circuit->arena, &model, sizeof model);
    hash_set_add(&circuit->set, hash, gate);
    ARRAY_PUSH(&circuit->gates, gate);
    return gate;
}

Gate *circuit_gate(Circuit *circuit, Datum datum) {
    if (datum.symbol)
        return circuit->gates.items[((const Gate *)datum.symbol)->index];
    return intern(circuit, (Gate){.kind = GATE_CONSTANT, .width = datum.width, .value = datum.number});
}

Datum circuit_make(Circuit *circuit, GateKind kind, uint32_t width, uint32_t detail, const Datum operands[3]) {
    Gate model = {.kind = kind, .width = width, .detail = detail};
    for (int i = 0; i < 3 && operands[i].width; i++)
        model.operands[i] = circuit_gate(circuit, operands[i]);
    const Gate *gate = intern(circuit, model);
    return gate->assumed ? datum_of_truth(gate->assumed == ASSUMED_TRUE) : gate_datum(gate);
}

Datum circuit_variable(Circuit *circuit, uint32_t width) {
    if (width > NUMBER_BITS) {
        Datum low = circuit_variable(circuit, NUMBER_BITS);
        return datum_join(&circuit->algebra, circuit_variable(circuit, width - NUMBER_BITS), low);
    }
    Gate *gate = intern(circuit, (Gate){.kind = GATE_VARIABLE, .width = width, .detail = circuit->variables.count});
    ARRAY_PUSH(&circuit->variables, gate);
    return gate_datum(gate);
}

// ---- Assumptions ----

static void assume(Gate *gate, bool holds) {
    if (gate->assumed)
        return;
    gate->assumed = holds ? ASSUMED_TRUE : ASSUMED_FALSE;
    if (gate->kind != GATE_COMBINE)
        return;
    if (gate->detail == PRIMITIVE_XOR && gate->operands[1]->kind == GATE_CONSTANT) {
        assume(gate->operands[0], holds != gate->operands[1]->value);
    } else if (gate->detail == (holds ? PRIMITIVE_AND : PRIMITIVE_OR)) {
        assume(gate->operands[0], holds);
        assume(gate->operands[1], holds);
    }
}

void circuit_assume(Circuit *circuit, Datum condition) {
    ARRAY_PUSH(&circuit->assumptions, condition);
    if (condition.symbol)
        assume(circuit_gate(circuit, condition), true);
}

Datum circuit_end_assumptions(Circuit *circuit) {
    for (uint32_t i = 0; i < circuit->gates.count; i++)
        circuit->gates.items[i]->assumed = ASSUMED_NOTHING;
    Datum all = datum_of_truth(true);
    for (uint32_t i = 0; i < circuit->assumptions.count; i++)
        all = datum_and(all, circuit->assumptions.items[i]);
    return all;
}

// ---- The rest of the algebra ----

static Datum arbitrary(Algebra *algebra, uint32_t width) {
    Circuit *circuit = (Circuit *)algebra;
    circuit->junk_count++;
    if (circuit->junk == JUNK_ANYTHING)
        return circuit_variable(circuit, width);
    if (circuit->junk == JUNK_ONES && width > NUMBER_BITS)
        return datum_join(algebra, arbitrary(algebra, width - NUMBER_BITS), arbitrary(algebra, NUMBER_BITS));
    return datum_of(circuit->junk == JUNK_ONES ? ~(Number)0 : 0, width);
}

static Datum first_register(Algebra *algebra, uint32_t id, uint32_t width) {
    Circuit *circuit = (Circuit *)algebra;
    if (!map_get(&circuit->first_registers, id))
        map_put(&circuit->first_registers, id, circuit_variable(circuit, width).symbol);
    return gate_datum(map_get(&circuit->first_registers, id));
}

// A byte is a new variable, unless its address turns out to be that of an earlier one. So memory needs no gate of its
// own, and a solver no arrays.
static Datum first_byte(Algebra *algebra, Datum address) {
    Circuit *circuit = (Circuit *)algebra;
    for (uint32_t i = 0; i < circuit->first_bytes.count; i++) {
        const FirstByte *earlier = &circuit->first_bytes.items[i];
        if (earlier->address.symbol == address.symbol && earlier->address.number == address.number)
            return earlier->value;
    }
    Datum byte = circuit_variable(circuit, 8);
    for (uint32_t i = 0; i < circuit->first_bytes.count; i++) {
        const FirstByte *earlier = &circuit->first_bytes.items[i];
        byte = datum_choose(datum_equal(earlier->address, address), earlier->value, byte);
    }
    ARRAY_PUSH(&circuit->first_bytes, (FirstByte){address, byte});
    return byte;
}

static Meaning compute_float(Algebra *algebra, Operator op, uint32_t width, const Datum operands[3]) {
    if (!operands[0].symbol && !operands[1].symbol && !operands[2].symbol)
        return floats_compute(algebra, op, width, operands);
    Circuit *circuit = (Circuit *)algebra;
    Datum value = circuit_make(circuit, GATE_FLOAT, width, op, operands);
    if (!value.symbol || !floats_may_be_undefined(op))
        return (Meaning){value, datum_of_truth(false)};
    return (Meaning){value, circuit_make(circuit, GATE_UNDEFINED, 1, op, (const Datum[3]){value})};
}

Circuit circuit_new(void) {
    return (Circuit){.algebra = {folding_combine, folding_slice, folding_join, folding_choose, arbitrary,
                                 first_register, first_byte, compute_float}};
}

void circuit_clear(Circuit *circuit) {
    ARRAY_FREE(&circuit->gates);
    ARRAY_FREE(&circuit->variables);
    ARRAY_FREE(&circuit->assumptions);
    ARRAY_FREE(&circuit->first_bytes);
    map_free(&circuit->first_registers);
    hash_set_free(&circuit->set);
    arena_free(&circuit->arena);
    *circuit = circuit_new();
}

// ---- Evaluating ----

void circuit_gather(const Circuit *circuit, Gate *root, Gates *gathered) {
    bool *is_needed = memory_zeroed(root->index + 1, sizeof(bool));
    is_needed[root->index] = true;
    for (uint32_t i = root->index + 1; i-- > 0;)
        for (int k = 0; is_needed[i] && k < 3 && circuit->gates.items[i]->operands[k]; k++)
            is_needed[circuit->gates.items[i]->operands[k]->index] = true;
    gathered->count = 0;
    for (uint32_t i = 0; i <= root->index; i++)
        if (is_needed[i])
            ARRAY_PUSH(gathered, circuit->gates.items[i]);
    free(is_needed);
}

static Meaning evaluate_float(const Gate *gate) {
    Datum operands[3] = {0};
    for (int i = 0; i < 3 && gate->operands[i]; i++)
        operands[i] = datum_of(gate->operands[i]->value, gate->operands[i]->width);
    return floats_compute(NULL, (Operator)gate->detail, gate->width, operands);
}

static Number evaluate(const Gate *gate) {
    const Gate *x = gate->operands[0], *y = gate->operands[1];
    switch (gate->kind) {
    case GATE_COMBINE: return number_combine((Primitive)gate->detail, x->value, y->value, x->width);
    case GATE_SLICE: return x->value >> gate->detail;
    case GATE_JOIN: return y->width < NUMBER_BITS ? x->value << y->width | y->value : y->value;
    case GATE_CHOOSE: return gate->operands[x->value ? 1 : 2]->value;
    case GATE_FLOAT: return evaluate_float(gate).value.number;
    case GATE_UNDEFINED: return evaluate_float(x).is_undefined.number;
    default: return gate->value;
    }
}

void gates_evaluate(const Gates *gates) {
    for (uint32_t i = 0; i < gates->count; i++)
        gates->items[i]->value = evaluate(gates->items[i]) & number_mask(gates->items[i]->width);
}
