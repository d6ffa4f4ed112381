// Register allocation.
#ifndef CG_REGALLOC_REGALLOC_H
#define CG_REGALLOC_REGALLOC_H

#include "mir/code.h"

// Takes CODE_SELECTED code to CODE_ALLOCATED. Blocks and slots may be added; Code.order stays a reverse postorder.
void cg_regalloc_function(Code *code);

// A bit for each unit of the registers that the frame keeps for itself.
const uint64_t *cg_regalloc_withheld_units(const Code *code);

#endif
