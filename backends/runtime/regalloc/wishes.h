// Which registers would let an instruction take a short form.
#ifndef CG_REGALLOC_WISHES_H
#define CG_REGALLOC_WISHES_H

#include "regalloc/allocator.h"

typedef struct {
    ClassId narrow;        // that the register should be in, if that is not the operand's own class; or 0
    PhysicalRegister twin; // that the operand which the short form ties to this one has already; or 0
} RegisterWish;

enum { MOST_WISHES = 4 };

// One for each short form that what is settled so far leaves possible. Gives their number.
uint32_t cg_wishes_of_use(const Allocator *allocator, const Use *use, RegisterWish wishes[MOST_WISHES]);

#endif
