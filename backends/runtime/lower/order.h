// Where each operation is several instructions that overwrite their operands, the order of the nodes decides how many
// copies they need. So for a narrow machine the input is put in a better order, and then the lowered function is.
#ifndef CG_LOWER_ORDER_H
#define CG_LOWER_ORDER_H

#include "ir/function.h"

// A new order of a function's nodes, which starts as the old one.
typedef struct {
    Context *context;
    Function *function;
    NodeId *next, *previous; // 0 beyond the ends of a block
    NodeId *first;           // by block
} NodeOrder;

// ---- order.c ----
NodeOrder cg_order_begin(Context *context, Function *function);
// Takes a node from the block `from`, and puts it just before `anchor`, which is in `to`.
void cg_order_move(NodeOrder *order, NodeId id, BlockId from, NodeId anchor, BlockId to);
// Renumbers the nodes, and gives the new number of each.
const NodeId *cg_order_finish(const NodeOrder *order);

// ---- sink.c ----
void cg_order_sink(Context *context, Function *input);

// ---- late_loads.c ----
// Gives whether any has moved.
bool cg_order_load_late(Context *context, Function *input);

// ---- pressure.c ----
bool cg_order_has_pressure(const Function *lowered);
void cg_order_for_pressure(NodeOrder *lowered);

// ---- chains.c ----
// For a node that is the carry out of a sum or a difference: the node for that, just before it. Otherwise 0.
NodeId cg_order_sum_of_carry(const Function *function, NodeId carry);
void cg_order_for_accumulator(NodeOrder *lowered);

#endif
