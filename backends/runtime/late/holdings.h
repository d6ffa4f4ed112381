// Carries the numbers of values from block to block. A pass takes the blocks in their order: it enters each, and then
// goes past each of its instructions. It may change instructions as it goes, if they leave every register but the flags
// as they did.
#ifndef CG_LATE_HOLDINGS_H
#define CG_LATE_HOLDINGS_H

#include "late/numbering.h"

typedef struct {
    Numbering numbering;
    struct BlockHoldings *blocks;
    Holdings spare;
    bool keeps_flags; // from one block into another
    bool was_refuted; // something that was assumed of a loop
    bool assumes_nothing;
} HoldingsWalk;

HoldingsWalk cg_holdings_start(const CodeFlow *flow);
// Begins another walk, in which nothing is known at the start of a loop. So a pass may now change dead registers too.
void cg_holdings_start_plainly(HoldingsWalk *walk);
void cg_holdings_enter(HoldingsWalk *walk, BlockId block);
void cg_holdings_pass(HoldingsWalk *walk, const CodeInstruction *instruction);

#endif
