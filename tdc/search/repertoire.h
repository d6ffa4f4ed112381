// What a machine can do with integers, in one shape for the search: an ability takes values through ports, and gives
// values through outlets. It is a variant of an instruction, a form that ends a rule, or a way to look at a register.
#pragma once

#include "tdc/rules/selection.h"
#include "tdc/search/samples.h"

enum { PORT_LIMIT = 5, OUTLET_LIMIT = 4, FLAG_LIMIT = 64 };

typedef enum {
    PORT_REGISTER,
    PORT_FIXED,  // a register that the effects name
    PORT_MEMORY, // what the instruction loads
    PORT_FLAGS,  // all that it reads, as one value with a bit for each
    PORT_IMMEDIATE,
    PORT_SYMBOL,
} PortKind;

typedef struct {
    PortKind kind;
    const TargetType *type;   // null for the flags
    const TargetClass *class; // of a register, or of the address of a load; may be null for one that is fixed
    const TargetRegister *reg;
    const TargetMode *mode; // of which the operand is the plain register, or the address; or null
    const Term *accepts;
    uint64_t flags;
    uint32_t argument; // of the ability, that holds it
    bool is_overwritten;
} Port;

typedef enum {
    OUTLET_REGISTER, // the instruction's value
    OUTLET_FIXED,    // a register that a later step must name before it is changed
    OUTLET_FLAGS,
    // These can only end a rule.
    OUTLET_MODE,
    OUTLET_FLAG,
    OUTLET_BRANCH,
} OutletKind;

typedef struct {
    OutletKind kind;
    const TargetType *type;    // null for the flags
    const TargetClass *class;  // may be null
    const TargetRegister *reg; // if the register is fixed
    const TargetMode *mode;
    uint64_t flags; // those that the effects state
    const Computation *computation;
} Outlet;

typedef enum {
    ABILITY_INSTRUCTION,
    ABILITY_ENDING, // a form, or a flag as it stands
    ABILITY_PART,   // EXTRACT_SUBREG
    ABILITY_WHOLE,  // SUBREG_TO_REG, with junk in the rest
    ABILITY_ZEROED, // the same of an instruction that clears the rest
    ABILITY_JOIN,   // a pair of two halves
} AbilityKind;

// An input as a rule writes it, with % and a digit for what is given to that port: "(indexed %1, %2)".
typedef struct {
    const char *text;
    const TargetMode *mode; // or null
} AbilityArgument;

typedef struct {
    AbilityKind kind;
    const char *name;
    const Variant *variant;        // of an instruction
    const TargetIndex *indices[2]; // the second is for the high half of a pair
    const AbilityArgument *arguments;
    uint32_t argument_count;
    Port ports[PORT_LIMIT]; // in the order in which a rule computes them
    Outlet outlets[OUTLET_LIMIT];
    uint32_t port_count, outlet_count;
    uint64_t changed_flags;
    RecordList features;
    int64_t cost, size;
    bool commutes; // in its first two ports
} Ability;

typedef ARRAY(const Ability *) Abilities;

typedef struct {
    const Selection *selection;
    Terms terms;
    Abilities instructions, endings, views, joins; // the first from the cheapest up. A branch counts as an ending.
    const TargetRegister *flags[FLAG_LIMIT];       // those that something reads
    uint32_t flag_count;
    int64_t copy_cost, least_cost, branch_cost, branch_size; // each is that of the cheapest
} Repertoire;

typedef bool VariantFilter(const void *context, const Variant *variant);

// Takes those variants that `wanted` lets pass and that a rule can use safely.
void repertoire_build(Repertoire *repertoire, const Selection *selection, VariantFilter *wanted, const void *context);
void repertoire_free(Repertoire *repertoire);

// Whether the search computes with it: an integer of 8 to 64 bits.
static inline bool repertoire_handles(const TargetType *type) {
    return type && type->is_integer && !type->lanes && type->size >= 8 && type->size <= 64;
}

// Whether a rule can write it as it stands.
bool repertoire_can_name(const Record *record);

// Whether a value can stay where it is. A null class suits any.
bool repertoire_classes_meet(const TargetClass *left, const TargetClass *right);

// ---- Between repertoire.c and abilities.c ----

// Each gives NULL if the search cannot use it.
const Ability *ability_of_variant(Repertoire *repertoire, const Variant *variant);
const Ability *ability_of_form(Repertoire *repertoire, const TargetForm *form);
