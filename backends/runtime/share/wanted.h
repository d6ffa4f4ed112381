// Where the few registers that passages change hold something that is wanted later. Their units, with those of the
// stack's pointers and the link, are the *watched* ones.
#ifndef CG_SHARE_WANTED_H
#define CG_SHARE_WANTED_H

#include "share/passages.h"

typedef uint64_t WatchedUnits; // a bit for each

typedef struct {
    WatchedUnits reads, writes;
} WatchedAccesses;

typedef struct {
    const Code *code;
    uint32_t count;
    RegisterUnit watched[64];
    PassageSet watched_passages;  // all but those for whose units there was no room
    WatchedUnits *units;          // by register
    WatchedUnits kept;            // for the caller
    WatchedUnits *before, *after; // by instruction: those that are wanted there
} WantedRegisters;

// The code is CODE_ORDERED, and has no bundles.
WantedRegisters cg_wanted_find(const Code *code, const Passages *passages);

WatchedAccesses cg_wanted_accesses(const WantedRegisters *wanted, const CodeInstruction *instruction);

// The list ends with 0, or is NULL.
WatchedUnits cg_wanted_units_of(const WantedRegisters *wanted, const PhysicalRegister *list);

#endif
