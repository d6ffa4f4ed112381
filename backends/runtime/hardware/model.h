// Works out what a trial must leave, by running the simulator's translation of its effects.
//
// No address is known until the test is linked. So the model has made-up ones, whose bits are poison though they have
// values: a result with no poison then holds wherever the program lies. Running again with other addresses, in another
// *layout*, shows which of the rest are an address plus a constant. What comes of doing anything else to an
// address is made up afresh in each layout, so that it cannot pass for one by luck.
#ifndef CG_HARDWARE_MODEL_H
#define CG_HARDWARE_MODEL_H

#include "hardware/trial.h"

enum { LAYOUT_COUNT = 3, FEATURE_WORDS = 8 };

typedef enum { MODEL_FINISHED, MODEL_STRAYED, MODEL_REFUSED } ModelEnd;

// An access that misses the memory of the state, or a jump that misses its label.
typedef struct {
    uint32_t number; // of accesses and jumps before it
    uint64_t address;
    bool is_anchored;
    Anchor goal;
    uint32_t size, alignment; // in bytes
} ModelStray;

typedef struct {
    uint16_t slot;
    uint8_t role; // SlotRole
} UsedSlot;

typedef ARRAY(UsedSlot) UsedSlots;

typedef struct {
    Rig *rig;
    const HardwareTrial *trial;
    const UsedSlots *used;   // the slots of registers that it has
    const SlotValue *inputs; // by slot
    uint32_t layout;
    StateCell *results; // by slot: of the used ones, and of memory
    bool *is_touched;   // by slot, of memory

    ModelEnd end;
    ModelStray stray;
    uint32_t conditions_before, outcome, known_conditions;
    uint64_t path;                    // a hash of where it went in memory
    uint64_t features[FEATURE_WORDS]; // a hash of how each comparison in the effects came out
    bool is_unsure;                   // poison has chosen a behaviour
    bool has_told;                    // the subject has written something that is known
    bool divides_badly;               // a processor may trap at that
} ModelRun;

// Prepares the simulator. The rig has its slots.
void cg_model_start(Rig *rig);

// Fills in the step's micros, which are in the function arena, or gives false. They may use the constants that were
// made since the last cg_model_forget; cg_model_keep makes those so far last.
bool cg_model_translate(Rig *rig, TrialStep *step);
void cg_model_forget(Rig *rig);
void cg_model_keep(Rig *rig, TrialStep *step);

StateCell cg_model_value(const Rig *rig, SlotValue value, uint32_t layout);

// Fills in the second half of `run`.
void cg_model_run(ModelRun *run);

// For the study of flags: these work on the simulator's registers as they are.
void cg_model_reset(Rig *rig, uint32_t layout);
bool cg_model_run_step(Rig *rig, const TrialStep *step); // false if it is refused
StateCell cg_model_condition(Rig *rig, const TrialStep *branch);

#endif
