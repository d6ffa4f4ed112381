// Turns each OPCODE_SPILL and OPCODE_RELOAD into the cheapest access that reaches its slot.
#ifndef CG_FRAME_SPILLS_H
#define CG_FRAME_SPILLS_H

#include "frame/writer.h"

void cg_spills_write(FrameWriter *writer);

#endif
