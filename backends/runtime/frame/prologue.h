// The instructions that make a frame, use its spill slots and give it up.
#ifndef CG_FRAME_PROLOGUE_H
#define CG_FRAME_PROLOGUE_H

#include "mir/code.h"

// Needs cg_frame_place_slots to have succeeded. Leaves only described instructions.
void cg_prologue_insert(Context *context, Code *code);

#endif
