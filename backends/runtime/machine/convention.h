// Where a call's arguments and results go. Lowering and the simulator both ask here.
#ifndef CG_MACHINE_CONVENTION_H
#define CG_MACHINE_CONVENTION_H

#include "machine/context.h"
#include "machine/signature.h"
#include "machine/type.h"

// The Signature.convention of a call that the compiler makes for an operation that the machine lacks.
#define CONVENTION_LIBRARY "library"

// The PassingPlace.value of the hidden argument that says where results go when registers cannot hold them.
#define RESULT_AREA UINT32_MAX

typedef enum {
    LOCATION_BITS,    // some of the value's bits
    LOCATION_ADDRESS, // some bits of the address of a copy of the value, or of the object if it is PARAMETER_BY_VALUE
    LOCATION_OBJECT,  // the bytes of a PARAMETER_BY_VALUE object from `first_bit` on; on the stack, all the rest
} PassingContent;

typedef enum {
    PADDING_EXTENDED, // above the value, as PassingPlace.extension says
    PADDING_ONES,     // above the value
    PADDING_BELOW,    // and undefined
    PADDING_IN_LANES, // above each lane of a vector, and undefined
} PassingPadding;

// The value, read as an integer, is widened to `whole_bits` by `padding`. The location holds as many of those bits as
// `type` has, from `first_bit` up. The locations of one value are consecutive.
typedef struct {
    uint32_t value;    // index into the signature's parameters or results
    uint8_t content;   // PassingContent
    uint8_t padding;   // PassingPadding
    uint8_t extension; // OP_SEXT, OP_ZEXT or OP_ANYEXT
    ValueType type;
    uint32_t whole_bits, first_bit;
    PhysicalRegister physical; // 0: on the stack
    int64_t offset;            // from the stack pointer as it is just before the call instruction
} PassingPlace;

typedef struct {
    ARRAY(PassingPlace) locations;
    uint64_t stack_bytes;     // how far the last argument reaches, the convention's reserved bytes included
    uint32_t stack_alignment; // the most that any of them asked for
    uint64_t *taken_units;    // a bit for each register unit that is used or given up
} Placement;

typedef struct {
    const CallingConvention *convention;
    Placement arguments, results;
    Placement returned_address; // of the results, if the callee gives that back
    // Then `results` is empty, and they lie at RESULT_AREA, each at the next multiple of cg_convention_alignment.
    bool results_in_memory;
} CallPlan;

// `line` is blamed if the convention has no place for an argument.
CallPlan cg_convention_plan(Context *context, CgArena *arena, const Signature *signature, uint32_t line);

// The convention that the description gives the name, or NULL.
const CallingConvention *cg_convention_find(const Machine *machine, const char *name);

// The name of the convention that the description gives to the function of that name, or else `otherwise`.
const char *cg_convention_of_function(const Machine *machine, const char *function, const char *otherwise);
bool cg_convention_names_functions(const Machine *machine);

// How a handler of that kind of interrupt starts and ends, or NULL if the description does not say.
const HandlerConvention *cg_convention_find_handler(const Machine *machine, const char *kind);

// Where an unnamed argument would lie, were every register taken and nothing on the stack, not even reserved bytes.
Placement cg_convention_place_on_stack(Context *context, CgArena *arena, const CallingConvention *convention,
                                       const Parameter *parameter, uint32_t line);

// How many of `registers`, which ends with 0, come before the first that is free.
uint32_t cg_convention_count_taken(const Machine *machine, const Placement *placement,
                                   const PhysicalRegister *registers);

// The alignment of the copies of values that are passed or returned through memory.
uint32_t cg_convention_alignment(const Machine *machine, ValueType type);

// ---- kept_registers.c ----

// A bit for each register unit that a call by C's convention may change.
const uint64_t *cg_convention_clobbers(const Machine *machine, CgArena *arena);

// The same for a callee that keeps the registers of a list, which ends with 0.
const uint64_t *cg_convention_clobbers_all_but(const Machine *machine, CgArena *arena, const PhysicalRegister *kept);

// A bit for each register unit that holds something on the return. NULL for C's convention, which keeps none of them.
uint64_t *cg_convention_result_units(const Machine *machine, CgArena *arena, const CallPlan *plan);

// The callee-saved registers that have none of `units`, which may be NULL. The list ends with 0.
const PhysicalRegister *cg_convention_kept(const Machine *machine, CgArena *arena, const CallingConvention *convention,
                                           const uint64_t *units);

// A bit for each register unit that a caller must expect this call to change.
const uint64_t *cg_convention_call_clobbers(const Machine *machine, CgArena *arena, const CallPlan *plan);

#endif
