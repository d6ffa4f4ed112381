// Sorts plain numbers, several times as fast as qsort. Callers put a key above an index, so that no two are equal.
#ifndef CG_SUPPORT_SORT_H
#define CG_SUPPORT_SORT_H

#include "support/arena.h"

// Into rising order.
void cg_sort_numbers(CgArena *arena, uint64_t *keys, uint32_t count);

#endif
