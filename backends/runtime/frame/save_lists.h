// Saves and restores several registers by one instruction, where the machine has one that takes a list.
#ifndef CG_FRAME_SAVE_LISTS_H
#define CG_FRAME_SAVE_LISTS_H

#include "frame/writer.h"

// Each of these takes as many of the frame's saved registers as it can, from the one whose turn it is, and updates the
// writer. If it gives false, it has done nothing.

// The stack pointer is where the first is pushed from.
bool cg_save_lists_push(FrameWriter *writer);

// The stack pointer is at the first, or has still to come back to it by a known distance. Unless `exit` is 0, the
// instruction takes the place of that return, and so must restore all that is left.
bool cg_save_lists_pop(FrameWriter *writer, InstructionId exit);

#endif
