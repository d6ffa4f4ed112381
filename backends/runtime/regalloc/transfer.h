// Turns transfers into instructions.
#ifndef CG_REGALLOC_TRANSFER_H
#define CG_REGALLOC_TRANSFER_H

#include "regalloc/allocator.h"

// Where in the function transfers happen. A register is spare there if nothing holds it at either position.
typedef struct {
    StepPosition before, after;
    uint32_t live_flags;
    uint32_t line;
} Site;

// A slot for a value that has to step aside for a moment.
typedef struct {
    uint32_t slot;
    bool busy;
} Refuge;

typedef struct {
    Allocator *allocator;
    BlockId block; // at whose end they go
    Site site;
    ARRAY(Transfer) batch;
    ARRAY(uint32_t) ready;
    // By atom, and then by slot: how many of the batch still read it, and 1 + the one that writes it.
    ARRAY(uint32_t) readers;
    ARRAY(uint32_t) writers;
    ARRAY(Refuge) refuges;
} Emitter;

// Appends instructions that do a list of transfers as if at once.
void cg_transfer_emit_list(Emitter *emitter, Site site, uint32_t first);
void cg_transfer_emit(Emitter *emitter, Site site, Transfer transfer);

// Whether one instruction that spares the live flags can do it.
bool cg_transfer_is_direct(Allocator *allocator, const Transfer *transfer, uint32_t live_flags);

#endif
