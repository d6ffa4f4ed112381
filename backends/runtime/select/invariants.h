// The optimiser has taken what it could out of a loop, but lowering and rules add more: a count is negated before a
// shift, or a factor is shuffled before a product. In a vector loop of one block, this moves such instructions before
// the loop, and makes only one of those that are the same.
#ifndef CG_SELECT_INVARIANTS_H
#define CG_SELECT_INVARIANTS_H

#include "select/selector.h"

void cg_invariants_hoist(Selector *selector);

#endif
