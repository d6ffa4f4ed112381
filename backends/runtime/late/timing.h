// The passes that follow from what a description says of time. Each has a file of its own, and does nothing on a
// machine that says nothing. The code is CODE_ORDERED.
#ifndef CG_LATE_TIMING_H
#define CG_LATE_TIMING_H

#include "lower/counted_loops.h"
#include "mir/code.h"

// Orders the instructions between barriers so that few wait for a result.
void cg_timing_schedule(Code *code);

// Gives each branch, call and return its delay slots, fills them, and pads the hazards that are left. An instruction's
// size has room for all that, so whatever was within reach still is.
void cg_timing_fill_slots(Code *code);

// Gives the start of each counted loop its labels. If some are out of reach, it adds those loops to `refused` and gives
// false, and the function must be compiled again.
bool cg_timing_label_loops(Code *code, RefusedLoops *refused);

// Fails unless every slot is rightly filled and no hazard is broken on any path. It shares no logic with those passes.
void cg_timing_check(const Code *code);

#endif
