// Instruction selection.
#ifndef CG_SELECT_SELECT_H
#define CG_SELECT_SELECT_H

#include "mir/edit.h"

// Covers a lowered function with the cheapest rules. It needs cg_flow_analyse to have run, and OP_FRAME to be gone.
// Nodes that nothing needs are dropped. A node of a type that is not legal is repeated within each of its users; a load
// of such a type has one user, which follows it with nothing ordered between.
Code *cg_select_function(Context *context, Function *function);

// Inserts instructions that set `to` to `from` plus `offset`, for use once registers are allocated. They may change
// flags and the `scratch` registers (the list ends with 0), and may leave copies between physical registers.
// Inserts nothing and gives false if that cannot be done with those registers.
bool cg_select_offset(const CodeCursor *cursor, PhysicalRegister to, PhysicalRegister from, int64_t offset,
                      const PhysicalRegister *scratch);

// Likewise sets `to` to an OP_CONSTANT or an OP_SYMBOL, or to the address of a function or a label.
bool cg_select_value(const CodeCursor *cursor, PhysicalRegister to, Node leaf, const PhysicalRegister *scratch);
bool cg_select_symbol(const CodeCursor *cursor, PhysicalRegister to, SymbolId symbol, const PhysicalRegister *scratch);

#endif
