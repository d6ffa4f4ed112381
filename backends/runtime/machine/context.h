// Everything that a compilation needs, so that there are no globals.
#ifndef CG_MACHINE_CONTEXT_H
#define CG_MACHINE_CONTEXT_H

#include "machine/tables.h"
#include "support/arena.h"
#include "support/failure.h"
#include "support/name_table.h"

#include <stdio.h>

// What the passes derive once from the tables and the features. Each is made on first use, in the worker arena.
typedef struct {
    struct LoweringCache *lowering;
    struct SelectionCache *selection;
    struct RegisterCache *registers;
    struct FrameCache *frame;
    struct PairCache *pairs;
    struct KnownOffset *known_offsets;
    struct AcceptedNumber *accepted;
    struct Passages *passages;
    struct Indexing *indexing;
} DerivedCaches;

typedef struct Context {
    // These four, and `caches`, change with the function: see machine/subtarget.h.
    const Machine *machine;
    FeatureSet features;               // those that are on
    bool avoids_floats;                // integers stay out of the registers for floats and vectors
    const struct TargetChoice *choice; // NULL outside a function

    bool has_fixed_frame; // so spills are at absolute addresses

    FeatureSet forced_on, forced_off; // by --features
    bool check;                       // prove each allocation right
    uint32_t jobs;                    // the most threads that may compile functions: see workers.h
    FILE *remarks;                    // where to say what became of each stack array, or NULL
    FILE *warnings;                   // where to warn, or NULL
    NameTable warned;                 // the warnings given so far, in the worker arena
    bool only_counts_warnings;        // they go into `warned` and nowhere else
    Failure failure;

    CgArena module_arena;   // lives as long as the program being compiled
    CgArena worker_arena;   // as long, but for what this context alone uses: the caches below
    CgArena function_arena; // emptied after each function
    CgArena pass_arena;     // for what the selector alone needs, so that the passes after it can have the memory
    struct Module *module;
    struct Library *library;     // NULL if there is none: see read/library.h
    struct Additions *additions; // the symbols that the function being compiled has made
    struct Observer *observer;   // NULL if no one watches the passes

    struct ReadingCache *reading_cache; // made on first use, in the worker arena
    struct Subtargets *subtargets;      // likewise
    DerivedCaches caches;
} Context;

// A context must not move after this.
static inline void context_bind_arenas(Context *context) {
    context->module_arena.failure = context->worker_arena.failure = &context->failure;
    context->function_arena.failure = context->pass_arena.failure = &context->failure;
}

static inline void context_release_arenas(Context *context) {
    cg_arena_release(&context->module_arena);
    cg_arena_release(&context->worker_arena);
    cg_arena_release(&context->function_arena);
    cg_arena_release(&context->pass_arena);
}

// Room on the stack: a variable, or a spill slot.
typedef struct {
    uint64_t size;
    uint32_t alignment; // in bytes
} StackObject;

// The tables as tdc wrote them, which outlive every arena.
static inline const Machine *machine_as_described(const Machine *machine) {
    return machine->described ? machine->described : machine;
}

static inline const Expression *expression_at(const Machine *machine, ExpressionId id) {
    return &machine->expressions[id];
}

static inline const Expression *expression_child(const Machine *machine, const Expression *parent, uint32_t index) {
    return &machine->expressions[machine->children[parent->first_child + index]];
}

static inline uint32_t register_bytes(const Machine *machine, PhysicalRegister physical) {
    return (machine->registers->registers[physical].bits + 7U) / 8;
}

static inline bool context_has_features(const Context *context, FeatureSet needed) {
    return !(needed & ~context->features);
}

#endif
