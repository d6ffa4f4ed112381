#include "tdc/search/samples.h"

#include <string.h>

enum { MOST_GATES = 192, NO_INPUT = UINT8_MAX };

typedef struct {
    uint8_t kind, detail, width; // as in a Gate
    uint8_t operand_width;       // of the last operand
    uint8_t operands[3];
    uint8_t input;        // of a variable
    const Samples *fixed; // of a constant, and of junk
} SampledGate;

struct Computation {
    uint32_t count;
    SampledGate gates[];
};

// This is splitmix64.
uint64_t samples_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

uint64_t samples_hash(const Samples *samples, uint32_t count) {
    uint64_t hash = count;
    for (uint32_t i = 0; i < count; i++)
        hash = (hash << 23 | hash >> 41) + (samples->at[i] ^ samples->at[i] >> 31) * 0x9e3779b97f4a7c15 + i;
    return samples_random(&hash);
}

// ---- From a circuit ----

static const Samples *fixed_samples(Arena *arena, const Gate *gate) {
    Samples *samples = ARENA_NEW(arena, Samples);
    uint64_t seed = gate->detail;
    for (uint32_t i = 0; i < SAMPLE_COUNT; i++)
        samples->at[i] =
            gate->kind == GATE_CONSTANT ? (uint64_t)gate->value : samples_random(&seed) & samples_mask(gate->width);
    return samples;
}

static SampledGate sampled_gate(Arena *arena, const Gates *gates, const Gate *gate, uint32_t input_count) {
    SampledGate sampled = {(uint8_t)gate->kind, (uint8_t)gate->detail, (uint8_t)gate->width, .input = NO_INPUT};
    if (gate->kind == GATE_VARIABLE && gate->detail < input_count)
        sampled.input = (uint8_t)gate->detail;
    else if (gate->kind == GATE_VARIABLE || gate->kind == GATE_CONSTANT)
        sampled.fixed = fixed_samples(arena, gate);
    for (uint32_t i = 0; i < 3 && gate->operands[i]; i++) {
        while (gates->items[sampled.operands[i]] != gate->operands[i])
            sampled.operands[i]++;
        sampled.operand_width = (uint8_t)gate->operands[i]->width;
    }
    return sampled;
}

const Computation *computation_of(Arena *arena, Circuit *circuit, Datum result, uint32_t input_count) {
    Gates gates = {0};
    circuit_gather(circuit, circuit_gate(circuit, result), &gates);
    bool is_possible = gates.count <= MOST_GATES;
    for (uint32_t i = 0; i < gates.count; i++)
        is_possible &= gates.items[i]->width <= 64 && gates.items[i]->kind < GATE_FLOAT;
    Computation *computation = NULL;
    if (is_possible) {
        computation = arena_allocate(arena, sizeof(Computation) + gates.count * sizeof(SampledGate));
        computation->count = gates.count;
        for (uint32_t i = 0; i < gates.count; i++)
            computation->gates[i] = sampled_gate(arena, &gates, gates.items[i], input_count);
    }
    ARRAY_FREE(&gates);
    return computation;
}

// ---- Running ----

#define FOR_EACH_SAMPLE(expression)                                                                                    \
    for (uint32_t i = 0; i < count; i++)                                                                               \
    (out[i] = (expression) & mask)

// The commonest primitives are spelt out, for speed.
static void run_primitive(const SampledGate *gate, const uint64_t *x, const uint64_t *y, uint32_t count,
                          uint64_t *restrict out) {
    uint64_t mask = UINT64_MAX >> (64 - gate->width), sign = (uint64_t)1 << (gate->operand_width - 1);
    switch (gate->detail) {
    case PRIMITIVE_ADD: FOR_EACH_SAMPLE(x[i] + y[i]); break;
    case PRIMITIVE_SUBTRACT: FOR_EACH_SAMPLE(x[i] - y[i]); break;
    case PRIMITIVE_AND: FOR_EACH_SAMPLE(x[i] & y[i]); break;
    case PRIMITIVE_OR: FOR_EACH_SAMPLE(x[i] | y[i]); break;
    case PRIMITIVE_XOR: FOR_EACH_SAMPLE(x[i] ^ y[i]); break;
    case PRIMITIVE_EQUAL: FOR_EACH_SAMPLE(x[i] == y[i]); break;
    case PRIMITIVE_BELOW: FOR_EACH_SAMPLE(x[i] < y[i]); break;
    case PRIMITIVE_SIGNED_BELOW: FOR_EACH_SAMPLE((x[i] ^ sign) < (y[i] ^ sign)); break;
    default: FOR_EACH_SAMPLE((uint64_t)number_combine((Primitive)gate->detail, x[i], y[i], gate->operand_width));
    }
}

static void run_gate(const SampledGate *gate, const uint64_t *const *values, uint32_t count, uint64_t *restrict out) {
    uint64_t mask = UINT64_MAX >> (64 - gate->width);
    const uint64_t *x = values[gate->operands[0]], *y = values[gate->operands[1]], *z = values[gate->operands[2]];
    switch (gate->kind) {
    case GATE_SLICE: FOR_EACH_SAMPLE(x[i] >> gate->detail); break;
    case GATE_JOIN: FOR_EACH_SAMPLE(x[i] << gate->operand_width | y[i]); break;
    case GATE_CHOOSE: FOR_EACH_SAMPLE(x[i] ? y[i] : z[i]); break;
    default: run_primitive(gate, x, y, count, out);
    }
}

void computation_run(const Computation *computation, const Samples *const *inputs, uint32_t count, Samples *result) {
    Samples scratch[MOST_GATES];
    const uint64_t *values[MOST_GATES], *latest = result->at;
    for (uint32_t i = 0; i < computation->count; i++) {
        const SampledGate *gate = &computation->gates[i];
        if (gate->fixed || gate->input != NO_INPUT) {
            latest = gate->fixed ? gate->fixed->at : inputs[gate->input]->at;
        } else {
            uint64_t *out = i + 1 == computation->count ? result->at : scratch[i].at;
            run_gate(gate, values, count, out);
            latest = out;
        }
        values[i] = latest;
    }
    if (latest != result->at)
        memcpy(result->at, latest, count * sizeof *latest);
}
