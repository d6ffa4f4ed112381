// A subtarget is the machine as one function may use it: with the features that are on, the registers that the
// program keeps for itself, and the alignment that accesses then need.
//
// Passes know nothing of this. Entering a subtarget gives the context other tables, in which those registers are
// reserved like any other, and the caches that were derived from them. Each combination is made once for a context.
#ifndef CG_MACHINE_SUBTARGET_H
#define CG_MACHINE_SUBTARGET_H

#include "machine/features.h"

// What tells two subtargets apart.
typedef struct {
    FeatureSet features;
    const uint64_t *kept_units; // a bit for each unit of the registers that the program keeps; NULL if there are none
    bool avoids_floats, wants_small_code;
} SubtargetKey;

// A request of the description that holds for a function, and the word of the IR that made it.
typedef struct {
    const IrRequest *request;
    Span word;
} HeldRequest;

// What follows from all that some function's IR says.
typedef struct TargetChoice {
    IrTarget said;
    SubtargetKey key;
    ARRAY(HeldRequest) passing_refusals;
    struct Subtarget *subtarget;
    struct TargetChoice *next;
} TargetChoice;

// Warns of and refuses what the description says, blaming `line`. The texts must last as long as the module.
const TargetChoice *cg_subtarget_choose(Context *context, const IrTarget *target, uint32_t line);

void cg_subtarget_enter(Context *context, const TargetChoice *choice);

// Widens `whole` to have the features of `part` too, and to keep its registers. Both together serve for what works on
// the code of all functions at once: the assembler and the simulator.
void cg_subtarget_unite(Context *context, SubtargetKey *whole, const SubtargetKey *part);
void cg_subtarget_enter_key(Context *context, const SubtargetKey *key);

// Fails if the program keeps the register, which is wanted for `purpose`.
void cg_subtarget_check_register(Context *context, PhysicalRegister physical, const char *purpose, uint32_t line);

#endif
