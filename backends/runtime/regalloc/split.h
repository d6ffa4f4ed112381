// Cuts a piece that got no register into smaller ones.
#ifndef CG_REGALLOC_SPLIT_H
#define CG_REGALLOC_SPLIT_H

#include "regalloc/occupancy.h"

// Of the first use of a callee-saved register: a store and a load, at the frequency of the entry.
static const float SAVING_COST = 1.5F;

// Positions that go to one new piece. Intervals are given in rising order, and start and end in gaps.
typedef struct {
    StepPosition start, end;
    uint32_t group; // from 1; what no interval covers is group 0
    bool is_loan;   // group 0 keeps these positions too
} Interval;

typedef struct PieceSplitter {
    ARRAY(Interval) intervals;
    ARRAY(uint32_t) spare_uses;
    ARRAY(Segment) cuts; // their values are their groups
} PieceSplitter;

// Works out what follows from a piece's segments and uses, and tells the uses that they are in it.
void cg_split_measure(Allocator *allocator, uint32_t index);

// Replaces the piece in focus by new ones at the end of Allocator.pieces, or else leaves it without a register.
void cg_split_piece(Allocator *allocator, uint32_t index);
// The same, with no look at the registers, and so for any piece.
void cg_split_at_long_gaps(Allocator *allocator, uint32_t index);

// Looks for the blocks in which the piece in focus had best have a register, and gives them as the intervals of
// group 1. Gives false if it would do as well to reload in every block. `advice` is a register that is free in all of
// them, or 0.
bool cg_regions_find(Allocator *allocator, const Piece *piece, PhysicalRegister *advice);

// The nearest places where the variable can be cut, before a position's step and after it.
StepPosition cg_split_gap_before(const Allocator *allocator, const LiveRange *variable, StepPosition position);
StepPosition cg_split_gap_after(const Allocator *allocator, const LiveRange *variable, StepPosition position);

void cg_split_add_interval(Allocator *allocator, Interval interval);

#endif
