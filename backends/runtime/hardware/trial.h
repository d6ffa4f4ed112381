// A trial is a small function of the test program: one instruction with its operands, or a few that depend on each
// other. It is run once for each of its cases, which give the values.
#ifndef CG_HARDWARE_TRIAL_H
#define CG_HARDWARE_TRIAL_H

#include "hardware/draw.h"
#include "hardware/rig.h"

enum { MOST_STEPS = 4 };

typedef struct {
    uint64_t number;
    uint8_t anchor; // Anchor, which is added to the number
} SlotValue;

static inline bool slot_values_equal(SlotValue first, SlotValue second) {
    return first.number == second.number && first.anchor == second.anchor;
}

// What is added to the address of the anchor's symbol. A label lacks the mark that a pointer to code has.
static inline uint64_t slot_value_addend(const Rig *rig, SlotValue value) {
    return value.number + (value.anchor >= ANCHOR_TAKEN ? rig->machine->encodings->function_mark : 0);
}

typedef enum {
    SLOT_INPUT,
    SLOT_SETTING, // is set, but only the rig needs it, so a report does not show it
    SLOT_OUTPUT,  // is not set: the trial overwrites all of it
} SlotRole;

// Any slot that a case does not list must stay as it was.
typedef struct {
    SlotValue before, after;
    uint64_t mask; // the bits of `after` that the effects determine
    uint16_t slot;
    uint8_t role; // SlotRole
} SlotCheck;

typedef struct {
    SlotCheck *checks;
    uint32_t count;
    uint32_t bytes; // of the script, for the trial up to and including this case
} TrialCase;

// Only the last step may jump, but for two shapes.
typedef enum {
    SHAPE_PLAIN,
    SHAPE_SLOT, // the second step stands in the delay slot of the first
    SHAPE_VIA,  // the first step calls the second, which is to return
} TrialShape;

typedef struct {
    TrialStep steps[MOST_STEPS];
    uint32_t step_count;
    Opcode subject;        // the instruction that is named if it fails
    uint8_t shape;         // TrialShape
    uint8_t side;          // see rig.h
    PhysicalRegister link; // in which the first step hands a value to the last; or 0
    bool is_backward;      // its jump goes to an earlier place,
    uint8_t filler;        // over this many more instructions

    // From cg_cases_find.
    bool jumps, uses_stack;
    uint32_t anchors;    // a bit for each Anchor that it has
    uint32_t conditions; // a bit for each of the rig's that is known afterwards
    TrialCase *cases;    // the most telling first
    uint32_t case_count;

    // From the plan.
    const char *text;
    uint32_t weight;          // the greater, the sooner its cases are given up to save memory
    uint32_t essential_cases; // which are never given up
    bool is_dependent;        // it belongs to the second stage, of instructions back to back
    uint32_t number;          // in the names of its symbols
    uint32_t code_bytes;
} HardwareTrial;

// ---- operands.c ----

typedef struct {
    Dice *dice;
    uint32_t side;
    ImmediateWish immediates;
    bool shares;       // one register may serve several operands
    bool takes_zero;   // a constant register is welcome
    bool stands_in;    // a symbol may take the place of a number, which then becomes an address that is known to exist
    Anchor target;     // of a jump
    RigRegisters used; // by the trial's other steps; grows

    // A register that it must write, or read; or 0.
    PhysicalRegister forced;
    ValueType forced_type;
    bool is_forced_written;
} OperandWishes;

// Gives the step operands for its opcode, or gives false.
bool cg_operands_choose(const Rig *rig, TrialStep *step, OperandWishes *wishes);

// ---- cases.c ----

typedef enum {
    CASES_FOUND,
    CASES_NOT_COMPUTED, // the simulator cannot run the effects
    CASES_STRAY,        // an address cannot be aimed at the state, or a jump at a label
    CASES_REFUSED,      // it does something that the test may not
    CASES_SILENT,       // it leaves nothing that is known and can be seen
} CasesVerdict;

// Gives the trial that many cases at most. It empties the function arena.
CasesVerdict cg_cases_find(Rig *rig, Dice *dice, HardwareTrial *trial, uint32_t wanted);

// ---- flags.c ----

// Chooses the rig's conditions and setters.
void cg_flags_study(Rig *rig, Dice *dice);

// Whether one of those conditions reads the flag.
bool cg_flags_is_read(const Rig *rig, PhysicalRegister flag);

#endif
