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
    LOCATION_OBJECT,  // the bytes of a PARAMETER_BY_VALUE object, on the stack
} PassingContent;

// The value, read as an integer, is widened to `whole_bits` by `extension`. The location holds as many of those bits as
// `type` has, from `first_bit` up. The locations of one value are consecutive.
typedef struct {
    uint32_t value;    // index into the signature's parameters or results
    uint8_t content;   // PassingContent
    uint8_t extension; // OP_SEXT, OP_ZEXT or OP_ANYEXT
    ValueType type;
    uint32_t whole_bits, first_bit;
    PhysicalRegister physical; // 0: on the stack
    int64_t offset;            // from the stack pointer as it is just before the call instruction
} PassingPlace;

typedef struct {
    ARRAY(PassingPlace) locations;
    uint64_t stack_bytes;     // how far the last argument reaches, CallTables.reserved_bytes included
    uint32_t stack_alignment; // the most that any of them asked for
    uint64_t *taken_units;    // a bit for each register unit that is used or given up
} Placement;

typedef struct {
    Placement arguments, results;
    // Then `results` is empty, and they lie at RESULT_AREA, each at the next multiple of cg_convention_alignment.
    bool results_in_memory;
} CallPlan;

// `line` is blamed if the convention has no place for an argument.
CallPlan cg_convention_plan(Context *context, CgArena *arena, const Signature *signature, uint32_t line);

// Where an unnamed argument would lie, were every register taken and nothing on the stack, not even reserved bytes.
Placement cg_convention_place_on_stack(Context *context, CgArena *arena, const Parameter *parameter, uint32_t line);

// How many of `registers`, which ends with 0, come before the first that is free.
uint32_t cg_convention_count_taken(const Machine *machine, const Placement *placement,
                                   const PhysicalRegister *registers);

// The alignment of the copies of values that are passed or returned through memory.
uint32_t cg_convention_alignment(const Machine *machine, ValueType type);

// A bit for each register unit that a call may change.
const uint64_t *cg_convention_clobbers(const Machine *machine, CgArena *arena);

#endif
