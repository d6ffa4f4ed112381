// Decides which registers a function saves, how, and where.
#ifndef CG_FRAME_SAVES_H
#define CG_FRAME_SAVES_H

#include "mir/code.h"

// Sets Frame.saved, .saved_depth and .fixed_bytes. Gives whether the function makes a call that returns to it.
bool cg_saves_place(const Code *code);

#endif
