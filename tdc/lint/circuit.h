// The Algebra in which rules are checked. Running a rule on it computes nothing: it builds a circuit of gates, from
// variables that stand for the rule's inputs. The tester then puts numbers into the variables, and the prover writes
// the gates as terms for a solver.
//
// Equal gates are one object, and each is simplified as it is made. So for most right rules the two sides become the
// same gate, and "they differ" becomes the number 0.
#pragma once

#include "tdc/rules/datum.h"
#include "tdc/support/arena.h"
#include "tdc/support/array.h"
#include "tdc/support/map.h"

typedef enum {
    GATE_CONSTANT,
    GATE_VARIABLE,  // `detail` is its index among the variables
    GATE_COMBINE,   // `detail` is a Primitive
    GATE_SLICE,     // `detail` is the offset
    GATE_JOIN,      // the high part, then the low
    GATE_CHOOSE,    // a condition, then what it gives if that holds, and if not
    GATE_FLOAT,     // `detail` is an Operator
    GATE_UNDEFINED, // whether its operand, a GATE_FLOAT, is undefined
} GateKind;

// Only a join or a constant has more than 128 bits, and only a join has such an operand.
typedef struct Gate {
    DatumSymbol symbol;
    GateKind kind;
    uint32_t width, detail;
    uint32_t index;           // among the circuit's gates
    struct Gate *operands[3]; // null after the last
    Number value;             // a constant's; a variable's, once it is set; the others', once they are evaluated
    enum { ASSUMED_NOTHING, ASSUMED_FALSE, ASSUMED_TRUE } assumed;
} Gate;

typedef ARRAY(Gate *) Gates;

// What arbitrary bits are.
typedef enum { JUNK_ANYTHING, JUNK_ZEROS, JUNK_ONES } JunkKind;

typedef struct {
    Datum address, value;
} FirstByte;

typedef struct {
    Algebra algebra; // first, so that its functions can find the rest
    JunkKind junk;
    uint32_t junk_count; // how often arbitrary bits were asked for
    Gates gates;         // each comes after its operands
    Gates variables;
    ARRAY(Datum) assumptions;
    ARRAY(FirstByte) first_bytes;
    Map first_registers;
    HashSet set;
    Arena arena;
} Circuit;

Circuit circuit_new(void);
// Forgets every gate. The circuit can go on being used, and if it is not, this has freed it.
void circuit_clear(Circuit *circuit);

Datum circuit_variable(Circuit *circuit, uint32_t width);

// From now on gates need only be right where the condition holds, which lets more of them be simplified.
void circuit_assume(Circuit *circuit, Datum condition);
// Ends that, and gives the condition that all the assumptions hold.
Datum circuit_end_assumptions(Circuit *circuit);

// The gate for a datum, which for a number is a constant; and the way back.
Gate *circuit_gate(Circuit *circuit, Datum datum);
static inline Datum gate_datum(const Gate *gate) {
    return gate->kind == GATE_CONSTANT ? (Datum){gate->value, 0, gate->width} : (Datum){0, &gate->symbol, gate->width};
}

// Lists the gates on which `root` depends, in order. The last is its own.
void circuit_gather(const Circuit *circuit, Gate *root, Gates *gathered);

// Computes the gates from the values of the variables.
void gates_evaluate(const Gates *gates);
// What a datum of at most 128 bits was last computed to be.
static inline Number circuit_value(Datum datum) {
    return datum.symbol ? ((const Gate *)datum.symbol)->value : datum.number;
}

// ---- Between circuit.c and circuit_folding.c ----

// Makes the gate as it is given. Operands of no width are left out.
Datum circuit_make(Circuit *circuit, GateKind kind, uint32_t width, uint32_t detail, const Datum operands[3]);

Datum folding_combine(Algebra *algebra, Primitive primitive, Datum left, Datum right);
Datum folding_slice(Algebra *algebra, Datum datum, uint32_t offset, uint32_t width);
Datum folding_join(Algebra *algebra, Datum high, Datum low);
Datum folding_choose(Algebra *algebra, Datum condition, Datum then, Datum otherwise);
