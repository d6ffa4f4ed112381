// The order of a function's blocks, and the branches between them. Each of these has a file of its own.
#ifndef CG_LATE_LAYOUT_H
#define CG_LATE_LAYOUT_H

#include "mir/edit.h"

// Copies a short block that jumps indirectly to the ends of the blocks in a loop that lead to it.
void cg_layout_repeat_dispatches(Code *code);

// Moves instructions to the one successor that needs their results. The code is CODE_ALLOCATED.
void cg_layout_sink(Code *code);

// In a function that is to be small, does the work of a short block before the branch that leads to it.
void cg_layout_lift_arms(Code *code);

// Makes blocks that end alike share their ending.
void cg_layout_merge_tails(Code *code);

// Skips blocks that only jump, puts the rest in an order in which likely paths fall through, and drops the jumps that
// this makes needless. The code is then CODE_ORDERED.
void cg_layout_blocks(Code *code);

// In a function that is to be small, changes that order so that more branches reach.
void cg_layout_bring_near(Code *code);

// Chooses short forms, places pools, and rewrites the branches whose targets are out of their reach. Gives false if a
// jump needs a register: the frame then says which, and the function must be selected again.
bool cg_layout_settle_lengths(Code *code);

// Part of that: lets such a branch share a jump that is near.
void cg_layout_relay_branches(Code *code);

#endif
