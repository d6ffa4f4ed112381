// Writes a program that tests a processor against its description. docs/hardware-test.md says how it works.
//
//     rig_*.c, flags.c   how any register and flag is given a value and looked at
//     trials.c           which instructions are tried, with operands.c choosing their operands
//     cases.c            on which values, with model.c saying what must come of them
//     plan.c, script.c   what fits in the memory, as tables
//     player*.c          the IR that follows those tables
//     glue.c, stub.c     the machine code round the instructions
#ifndef CG_HARDWARE_HARDWARE_H
#define CG_HARDWARE_HARDWARE_H

#include "emit/symbols.h"
#include "mir/code.h"

typedef struct HardwareTest HardwareTest;

typedef struct {
    uint32_t part, part_count; // from 1
    uint64_t seed;
    bool is_quiet;
    const char *skipped;                      // as in CgHardwareTest
    const char *regions;                      // as in CgOptions
    Code *(*compile)(Context *, SymbolId id); // takes a function through the passes
    CgText *scratch;
} HardwareRequest;

// Makes the module, which is then compiled as any other is. Tells Context.warnings what cannot be tested.
HardwareTest *cg_hardware_prepare(Context *context, const HardwareRequest *request);

// Prints that again as comments, and the functions that are not in the module as IR.
void cg_hardware_print_notes(const HardwareTest *test, Printer *printer);
void cg_hardware_print_code(HardwareTest *test, Printer *printer);

#endif
