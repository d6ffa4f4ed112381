// A machine on which one side of a rule runs: the meaning of effects, in any Algebra. Both sides start from the
// registers and memory that the algebra makes up. Control never branches on a Datum. What a side does only for some
// inputs is recorded with its condition.
#pragma once

#include "tdc/lint/rule_testing.h"

typedef enum {
    TRANSFER_NONE,
    TRANSFER_JUMP,
    TRANSFER_CALL,
    TRANSFER_TAIL,
    TRANSFER_RETURN,
    TRANSFER_TRAP
} ControlTransfer;

typedef struct {
    Datum happens; // a condition
    Datum address, value;
} StoredByte;

// What a side has done, besides giving a value.
typedef struct {
    ARRAY(StoredByte) stores; // in order
    Datum transfer;           // a ControlTransfer
    Datum destination;
    Datum has_fence; // a condition
} Deeds;

// What a piece of an output gives: a whole register that holds a value, or a number.
typedef struct {
    Datum bits;
    uint32_t width, offset; // of the register, and of the value in it
    bool is_number, is_symbol;
    Datum number; // of 64 bits
} Held;

typedef struct {
    const TargetRegister *reg;
    Datum bits;
} RegisterState;

typedef struct {
    Semantics semantics; // first, so that a SemanticsLeaf can find the rest
    const Lint *lint;
    Terms terms;
    Map behaviours; // by the address of a signature
    Map wholes;     // by a register's id

    const SelectionRule *rule;
    Input inputs[SELECTION_VARIABLE_LIMIT];

    Held steps[SELECTION_VARIABLE_LIMIT];
    ARRAY(RegisterState) registers; // those that have been touched, each as wide as it can be
    Deeds deeds;
    Datum table_contents; // of the one entry in the global offset table
    uint64_t alignment;   // that the accesses being evaluated need
    Datum is_running;     // a condition: no earlier instruction has taken a branch
    Datum is_misaligned;  // a condition
    Datum is_refused;     // a condition: an instruction was given an immediate that it does not accept
    Text complaint;       // says which, if that is known to be so

    // The instruction or the form being evaluated.
    const TargetSignature *signature;
    const Held *operands;
} TestMachine;

void machine_start(TestMachine *machine, const Lint *lint, Algebra *algebra);
void machine_free(TestMachine *machine);

// Forgets what the last side did.
void machine_reset(TestMachine *machine);

// Does a pattern that has no value.
void machine_perform(TestMachine *machine, const Term *effect);

// Runs the rule's output, and gives its value, if it has one.
Datum machine_run_output(TestMachine *machine);

Datum machine_byte_after(const TestMachine *machine, const Deeds *deeds, Datum address);
