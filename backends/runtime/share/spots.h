// Says of each instruction of a function by which passages it could go into a shared routine.
#ifndef CG_SHARE_SPOTS_H
#define CG_SHARE_SPOTS_H

#include "share/passages.h"

// A row of instructions may be shared by a passage that its first has in `starts`, its last in `ends`, and all but the
// last in `goes_on`.
typedef struct {
    PassageSet starts, goes_on, ends;
} SpotChoices;

typedef struct {
    InstructionId instruction;
    BlockId block;
    SpotChoices choices;
} ShareSpot;

typedef ARRAY(ShareSpot) ShareSpots;

// One for each instruction, in their order. The code is CODE_ORDERED, and has no bundles or pools yet.
ShareSpots cg_spots_find(const Code *code);

#endif
