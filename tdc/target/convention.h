// A description's ABI, checked: the calling conventions as flat lists of rules, variable arguments, and the frame.
// descriptions/include/tdc/Calls.td says what each field means.
#pragma once

#include "backends/runtime/machine/tables.h"
#include "tdc/target/target.h"

// An action, with all the conditions that were wrapped round it.
typedef struct {
    const Record *convention; // that lists it
    bool has_types;
    TargetTypeList types;
    int64_t least_bits, most_bits; // most_bits 0: no limit
    int64_t least_alignment;
    RecordList features;
    uint32_t traits; // a bit for each Trait of the tables

    PassingAction action;
    const TargetType *type;
    TargetRegisterList registers;
    int64_t size, alignment;
} ConventionRule;

typedef struct {
    const ConventionRule *items;
    uint32_t count;
} ConventionRules;

typedef struct {
    const Record *record;
    TargetRegisterList registers;
    const TargetType *type;
    bool adjoins_stack_arguments;
} ConventionArea;

typedef struct {
    VaFieldKind kind;
    uint32_t area;
    int64_t offset, addend;
} ConventionField;

typedef struct {
    const TargetInstruction *entry, *exit; // no exit: the machine has no handlers
    TargetRegisterList kept_anyway;
    const char *vector_section;
} ConventionInterrupts;

typedef struct {
    ConventionRules arguments, results;
    bool returns_result_address;
    TargetRegisterList callee_saved;
    ConventionInterrupts interrupts;

    const ConventionArea *areas;
    const ConventionField *fields;
    uint32_t area_count, field_count;
    const TargetRegister *count_register;
    TargetRegisterList counted_registers;

    const TargetRegister *stack_pointer, *frame_pointer, *return_address, *thread_pointer;
    int64_t stack_alignment, frame_pointer_offset, reserved_bytes;
    int64_t return_address_offset; // -1 if it is unset
    bool stack_grows_up, has_back_chain;
    // StackPointerCanAddress, and whether the description sets it. If it does not, the instructions decide.
    bool stack_pointer_can_address, states_stack_addressing;

    JumpTableKind jump_tables;
    int64_t loop_alignment;
} Convention;

// Reports all the errors that it finds, and then gives NULL. The result lives in the target's arena.
const Convention *convention_read(Target *target, Diagnostics *diagnostics);
