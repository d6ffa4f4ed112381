// Blocks on the way into a loop, for what is to be done once before it. The nodes keep their numbers.
#ifndef CG_IR_ENTRANCES_H
#define CG_IR_ENTRANCES_H

#include "ir/function.h"

// Puts a new block on the edge, with the nodes from `first` to the function's last. The flow must be analysed again.
void cg_entrances_insert(Context *context, Function *function, BlockId from, BlockId header, NodeId first);

// Where one loop leads straight into another, puts an empty block between them.
void cg_entrances_part_loops(Context *context, Function *function);

#endif
