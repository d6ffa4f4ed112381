// What the files of share/ hand each other: rehearsal.c gathers the text of all functions, repeats.c chooses the
// routines, plan.c writes those out, and detours.c puts them to use.
#ifndef CG_SHARE_PLAN_H
#define CG_SHARE_PLAN_H

#include "machine/subtarget.h"
#include "share/share.h"
#include "share/spots.h"

// ---- The rehearsal ----

// An instruction as the pass found it. Its operands are twins that no later pass changes.
typedef struct RehearsedInstruction {
    CodeInstruction instruction; // the last of a list has OPCODE_NONE
    SpotChoices choices;
    uint32_t bytes;
} RehearsedInstruction;

// Functions that can have routines in common: they are in one section, and of one subtarget.
typedef struct {
    SymbolId model; // the first of them
    const TargetChoice *choice;
    const Passages *passages;
    PassageSet usable;   // those that reach far enough
    uint32_t call_bytes; // of the shortest such call
} SharingCircle;

// Instructions that are the same, and in one circle, are one token.
typedef struct {
    LooseInstruction instruction;
    uint32_t circle;
    uint32_t bytes, pool_bytes;
} SharingToken;

// A place in the text, which is the instructions of all the functions, one after another.
typedef struct {
    uint32_t token; // 0 if it cannot be shared
    SpotChoices choices;
} SharingPlace;

typedef struct {
    SymbolId symbol;
    uint32_t first_place;
    Frame frame; // only what a routine takes over
} RehearsedFunction;

struct Rehearsal {
    Context *context;
    ARRAY(SharingCircle) circles;
    ARRAY(SharingToken) tokens;
    ARRAY(SharingPlace) text; // starts with a place that has no token
    ARRAY(RehearsedFunction) functions;
    NameTable circle_numbers, token_numbers;
    uint64_t program_bytes; // at most
};

// ---- The choice ----

// `count` places of the text, up to `last`, that are to be the end of a routine.
typedef struct {
    uint32_t last, count;
    uint32_t routine; // 0 if a longer one has taken its place
    int64_t saving;
} ChosenRow;

typedef struct {
    const Passage *passage;
    uint32_t longest; // of its rows; 0 if the routine is not worth having after all
} ChosenRoutine;

// The first of each list is not used. Both lie in the function arena.
typedef struct {
    ARRAY(ChosenRow) rows;
    ARRAY(ChosenRoutine) routines;
    const uint32_t *rows_by_place;
} SharingChoice;

SharingChoice cg_share_choose(const Rehearsal *rehearsal);

// ---- The plan ----

typedef struct {
    uint32_t spot; // the first that it replaces
    uint32_t start;
    const SharedRoutine *routine;
} PlannedDetour;

typedef struct {
    ARRAY(PlannedDetour) detours; // of a function
    const SharedRoutine *routine; // that the symbol is
} SymbolPlan;

// Module.sharing. It does not change while functions are compiled.
typedef struct SharingPlan {
    bool is_rehearsal;
    ARRAY(SymbolPlan) symbols;
} SharingPlan;

#endif
