// The instructions that make a frame, use its spill slots and give it up.
#ifndef CG_FRAME_PROLOGUE_H
#define CG_FRAME_PROLOGUE_H

#include "mir/code.h"

// Needs cg_frame_place_slots to have succeeded. The code is then CODE_FRAMED.
void cg_prologue_insert(Code *code);

#endif
