// What the search builds: values, each made by a step from earlier ones. The steps that one value needs become a
// sequence once they are in an order that spoils no flag or fixed register before it is read.
#pragma once

#include "tdc/search/goals.h"

typedef enum {
    SOUGHT_VARIABLE,
    SOUGHT_NUMBER, // for an immediate: `number`, or else the goal's constant or symbol, by `derivation` if there is one
    SOUGHT_IN_TURN, // the same in a register, by whatever rule the selector finds for it
    SOUGHT_ZERO,    // in `reg`
    SOUGHT_RESULT,  // of a step
} SoughtKind;

typedef struct SoughtValue {
    SoughtKind kind;
    const TargetType *type;    // null for flags
    const TargetClass *class;  // null if it can be in any
    const TargetRegister *reg; // the fixed register that it is in, or null
    uint64_t flags;            // those that it states
    uint32_t variables;        // a bit for each of the goal's on which it depends
    uint32_t serial;
    int64_t cost;
    bool is_superseded; // by a cheaper one

    const struct SoughtStep *step;
    const Outlet *outlet;
    uint32_t variable;
    const TargetMode *mode; // that holds a carry, or else `reg` does
    bool is_inverted;       // the flag is the carry's opposite
    const Derivation *derivation;
    int64_t number;

    Samples samples;
} SoughtValue;

typedef struct SoughtStep {
    const Ability *ability;
    const SoughtValue *inputs[PORT_LIMIT], *outputs[OUTLET_LIMIT];
    int64_t cost; // with the copies that its inputs need
} SoughtStep;

enum { STEP_LIMIT = LONGEST_SEQUENCE + 2 };

// Views of registers take no time, and are left out.
typedef struct {
    const SoughtStep *items[STEP_LIMIT];
    uint32_t count;
} StepSet;

typedef struct {
    const SearchGoal *goal;
    const SoughtValue *result;
    StepSet steps;
    const Ability *restorer; // clears a register that is to be kept zero; or null
    uint32_t instruction_count;
    int64_t cost, size;

    // For each variable: what stands for it, the port that decides its class, and how many ports it goes to.
    const SoughtValue *leaves[PHRASE_VARIABLE_LIMIT];
    const Port *ports[PHRASE_VARIABLE_LIMIT];
    uint32_t uses[PHRASE_VARIABLE_LIMIT];
} Sequence;

static inline bool step_is_view(const SoughtStep *step) {
    return step && step->ability->kind >= ABILITY_PART && step->ability->kind <= ABILITY_ZEROED;
}

// What it is a view of, or else itself.
static inline const SoughtValue *sought_origin(const SoughtValue *value) {
    return step_is_view(value->step) ? value->step->inputs[0] : value;
}

// ---- sequence.c ----

// Adds the steps that make the value, each after those that it needs. False if there are too many.
bool steps_gather(StepSet *steps, const SoughtValue *value);

// False if there is no such order, or a rule could not say it.
bool sequence_arrange(Sequence *sequence, const Repertoire *repertoire, const SearchGoal *goal,
                      const SoughtValue *result);

// Whether the value is still where it was made, when the step at `position` begins.
bool sequence_keeps(const Sequence *sequence, const SoughtValue *value, uint32_t position);

// ---- writing.c ----

enum { DEFINITION_LIMIT = 8 };

typedef struct {
    const char *text;                          // "def : Pat<...>;", with no final line break
    const char *definitions[DEFINITION_LIMIT]; // that it needs before it
    uint32_t definition_count;
    RecordList features;
} WrittenRule;

// False if a rule could not say it.
bool sequence_write(WrittenRule *rule, Arena *arena, const Sequence *sequence);
