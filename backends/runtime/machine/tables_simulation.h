// What a description says for the simulator alone: see tdc/Simulation.td. Part of machine/tables.h.
#ifndef CG_MACHINE_TABLES_SIMULATION_H
#define CG_MACHINE_TABLES_SIMULATION_H

// The `value` of OP_HOST_REQUEST. Simulation.td gives the same numbers.
typedef enum {
    REQUEST_EXIT,
    REQUEST_PUT,
    REQUEST_PRINT,
    REQUEST_WRITE,
    REQUEST_READ,
    REQUEST_GET,
    REQUEST_CYCLES,
    REQUEST_INSTRUCTIONS,
    REQUEST_IMAGE_START,
    REQUEST_STACK,
} HostRequest;

// Effects that happen together. A list of these ends with one that has null `effects`.
typedef struct {
    ExpressionId condition;      // 0: always
    const ExpressionId *effects; // ends with 0
    const char *name;            // of an event
} BehaviourInfo;

typedef struct {
    const char *names; // with commas between
    const char *reason;
} TestSkip;

typedef struct {
    const BehaviourInfo *const *behaviours; // a list for each opcode, or NULL; itself NULL if there are none
    const BehaviourInfo *resets, *events;   // lists, or NULL
    PhysicalRegister pending, sleeping;
    bool chains_skips;
    const char *const *devices; // each as --devices spells it; ends with NULL
    const TestSkip *skips;      // of the hardware test; ends with null names
} SimulationTables;

// NULL if it has none.
static inline const BehaviourInfo *simulation_behaviours(const SimulationTables *tables, Opcode opcode) {
    return tables->behaviours ? tables->behaviours[opcode] : NULL;
}

#endif
