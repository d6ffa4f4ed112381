// What a function must leave as it found it.
#ifndef CG_FRAME_KEPT_H
#define CG_FRAME_KEPT_H

#include "ir/frame.h"

// The registers that it must save if it and its callees write the units `written`. The list ends with 0.
const PhysicalRegister *cg_kept_to_save(Context *context, const Frame *frame, const uint64_t *written);

// Whether it holds flags, and can be pushed and popped.
bool cg_kept_is_status(Context *context, PhysicalRegister physical);

#endif
