// A machine on which one side of a rule runs. Both sides start from the same registers and memory, which are made up
// from a seed as they are read.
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
    uint64_t address;
    uint8_t value;
} StoredByte;

// What a side has done, besides giving a value.
typedef struct {
    ARRAY(StoredByte) stores; // in order
    ControlTransfer transfer;
    uint64_t destination;
    bool has_fence;
} Deeds;

// What a piece of an output gives: a whole register that holds a value, or a number.
typedef struct {
    Datum bits;
    uint32_t width, offset; // of the register, and of the value in it
    bool is_number, is_symbol;
    int64_t number;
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
    uint64_t seed;

    Held steps[SELECTION_VARIABLE_LIMIT];
    ARRAY(RegisterState) registers; // those that have been touched, each as wide as it can be
    Deeds deeds;
    uint64_t table_contents; // of the one entry in the global offset table
    uint64_t alignment;      // that the accesses being evaluated need
    bool is_misaligned;
    Text complaint; // what the output did that no machine could; empty if nothing

    // The instruction or the form being evaluated.
    const TargetSignature *signature;
    const Held *operands;
} TestMachine;

void machine_start(TestMachine *machine, const Lint *lint);
void machine_free(TestMachine *machine);

// Forgets what the last side did.
void machine_reset(TestMachine *machine);

// Does a pattern that has no value.
void machine_perform(TestMachine *machine, const Term *effect);

// Runs the rule's output, and gives its value, if it has one.
Datum machine_run_output(TestMachine *machine);

uint8_t machine_byte_after(const TestMachine *machine, const Deeds *deeds, uint64_t address);
