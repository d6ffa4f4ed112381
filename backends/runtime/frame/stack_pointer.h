// Moves the stack pointer. On most machines that is one addition. Where it can be written only in halves, the sum is
// made in another register and copied with interrupts off, unless a few pushes or pops are shorter.
#ifndef CG_FRAME_STACK_POINTER_H
#define CG_FRAME_STACK_POINTER_H

#include "frame/writer.h"

void cg_stack_pointer_move(FrameWriter *writer, uint64_t depth);

// For a frame pointer at the far end: completes the frame, and sets that pointer.
void cg_stack_pointer_open_frame(FrameWriter *writer);

// Moves it from the body's depth, or from wherever the body has left it. The frame pointer may lose its value.
void cg_stack_pointer_close_frame(FrameWriter *writer, uint64_t depth);

// Keeps interrupts out of the body's own writes.
void cg_stack_pointer_guard_writes(FrameWriter *writer);

#endif
