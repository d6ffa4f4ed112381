// An exercise is a probe that is also run. Each is a roundabout way of copying values from @given to the same places in
// @seen: through arguments, results, spill slots or a frame. So its answer follows from the IR with no evaluator, and
// owes nothing to the code that it judges.
//
// The runtime's headers cannot be mixed with tdc's, so this speaks only of the tables.
#pragma once

#include "backends/runtime/machine/tables.h"

typedef struct {
    const char *type;
    uint32_t offset, size;
} CopiedValue;

typedef struct {
    const char *text, *entry; // the entry takes nothing and gives nothing
    const char *purpose;      // goes on from "a test program that"
    const char *field;        // of the ABI, that it depends on most
    const CopiedValue *values;
    uint32_t value_count;
    uint64_t dynamic_bytes; // of stack that it takes beyond its functions' frames
} Exercise;

typedef enum {
    VERDICT_RIGHT,
    VERDICT_UNDECIDED, // the simulator or the machine's memory is not up to it
    VERDICT_REFUSED,   // it does not compile
    VERDICT_DOUBTED,   // it runs rightly, but --check objects to the code
    VERDICT_STRANDED,  // it goes wrong only on returning to the simulator, which imitates a call by the ABI
    VERDICT_WRONG,
} ExerciseVerdict;

typedef struct {
    ExerciseVerdict verdict;
    char account[1024]; // what the compiler said, or else words that go on from the purpose
    Opcode stopped_at;  // none if it ran to the end
} ExerciseOutcome;

// Compiles them as one program, and runs each until one fails. `opcodes`, unless it is null, has a flag for each of the
// machine's, and those that the code holds are set.
ExerciseOutcome exercises_run(const Machine *machine, FeatureSet features, const Exercise *exercises, uint32_t count,
                              bool *opcodes);
