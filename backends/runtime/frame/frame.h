// Decides where everything in a frame lies. ir/frame.h has the picture.
#ifndef CG_FRAME_FRAME_H
#define CG_FRAME_FRAME_H

#include "mir/code.h"

// Places the objects of a lowered function, and rewrites each OP_FRAME as a register plus a constant.
void cg_frame_place_objects(Context *context, Function *function);

// Gives the constants that depend on the frame's size the values that follow from Frame.size.
void cg_frame_assume_size(const Machine *machine, Function *function);

// Once registers are allocated, places the saved registers and the spill slots. Gives false if what the selector or the
// allocator assumed does not hold; then the frame is changed for another try.
bool cg_frame_place_slots(const Code *code);

#endif
