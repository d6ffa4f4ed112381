// Says where one physical register holds something that is wanted later.
#ifndef CG_FRAME_LIVENESS_H
#define CG_FRAME_LIVENESS_H

#include "mir/code.h"

// For each instruction so far, whether any part of the register is live just after it. The code is CODE_ALLOCATED.
const bool *cg_liveness_of_register(const Code *code, PhysicalRegister physical);

#endif
