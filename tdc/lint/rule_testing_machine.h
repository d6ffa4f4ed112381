// A machine on which one side of a rule runs: the meaning of effects, in any Algebra. Both sides start from the
// registers and memory that the algebra makes up. Control never branches on a Datum. What a side does only for some
// inputs is recorded with its condition.
#pragma once

#include "tdc/lint/checks.h"
#include "tdc/lint/semantics.h"

// What a variable of the rule stands for.
typedef struct {
    const TargetType *type; // null for a label or a step
    Datum value;
    Datum number;            // of a constant, sign-extended to 64 bits, or a symbol's offset; else 0
    Datum known;             // which of the low 64 bits the compiler is taken to know
    uint32_t first_variable; // of the circuit: that of lane 0, or of the number
} Input;

// Computes a guard or a transform. `subject` is what `value` stands for, or null.
typedef struct {
    Semantics *semantics;
    const Input *inputs, *subject;
    FormulaLeaf *others; // is given this struct, for the leaves that are not about inputs; may be null
    uint32_t width;
} Question;
Datum inputs_answer(Question *question, const Term *formula);

typedef enum {
    TRANSFER_NONE,
    TRANSFER_JUMP,
    TRANSFER_CALL,
    TRANSFER_TAIL,
    TRANSFER_RETURN,
    TRANSFER_TRAP
} ControlTransfer;

// The address of a byte has the number of its memory space in its top bits, which keeps the spaces apart. With
// addresses of 64 bits, a byte of one space is also a far one of the others.
enum { SPACE_SHIFT = 56 };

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

// A number that the output gives to an instruction or a form.
typedef struct {
    const char *user;
    const TargetOperand *operand;
    Datum number;
    Datum is_refused; // a condition
} GivenImmediate;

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
    ARRAY(RegisterState) kept_zero; // each that has isKeptZero, with what it holds when control leaves the rule
    Deeds deeds;
    Datum table_contents; // of the one entry in the global offset table; it has no width until the output uses that
    uint64_t alignment;   // that the accesses being evaluated need
    Datum is_running;     // a condition: no earlier instruction has taken a branch
    Datum is_misaligned;  // a condition
    Datum companion;      // the second result, if the rule has one
    ARRAY(GivenImmediate) immediates;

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
