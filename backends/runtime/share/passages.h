// Finds the ways into a shared routine and back, from the effects of the machine's calls, jumps and returns.
#ifndef CG_SHARE_PASSAGES_H
#define CG_SHARE_PASSAGES_H

#include "mir/shared.h"

enum { MOST_PASSAGES = 32 };
typedef uint32_t PassageSet; // a bit for each, by its number

typedef struct Passages {
    Passage all[MOST_PASSAGES];
    uint32_t count;
} Passages;

// Those of the function's subtarget. They last as long as the program.
const Passages *cg_passages_of(const Code *function);

#endif
