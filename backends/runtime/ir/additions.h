// Compiling a function makes symbols: pooled constants, jump tables and their labels, and declarations of the library
// routines that it calls. They do not go into the module at once, so that no function's code depends on which others
// were compiled before it, or beside it. They gather in Context.additions, under ids of their own, and whoever takes
// the finished function merges them. Names and ids in the output then follow from the order of the merges alone.
//
// For example, two functions that load 0.1 each add a constant. The first to be merged gives the module "constant.1",
// and the second finds it there.
#ifndef CG_IR_ADDITIONS_H
#define CG_IR_ADDITIONS_H

#include "ir/module.h"

// Makes Context.additions empty, in the function arena.
void cg_additions_start(Context *context);

// The module's symbol of that name, or else a declaration of a function.
SymbolId cg_additions_routine(Context *context, const char *name);

// A symbol_private, for the caller to fill in from the function arena. Its name will start with `stem`.
SymbolId cg_additions_private(Context *context, SymbolKind kind, const char *stem);

// Read-only data with these bytes, which must last as long as the function.
SymbolId cg_additions_constant(Context *context, uint8_t *bytes, uint32_t size);

// The label of the block of `function` that the IR calls `block`, for one whose address no initialiser takes. Only the
// function itself can place such a label. So if `is_own` is false, the merge fails, and blames `line`, unless that
// function was merged earlier and took the address too.
SymbolId cg_additions_block_label(Context *context, SymbolId function, Span block, bool is_own, uint32_t line);

// Notes that no code will carry the label. Its address may be taken all the same, so it becomes that of its function.
void cg_additions_leave_unused(Context *context, SymbolId label);

// Copies the additions, which any worker may have made, into the context's module. Gives the id that each has there.
const SymbolId *cg_additions_merge(Context *context, const Additions *additions);

// What a function's `id` has become, given the result of the merge.
static inline SymbolId additions_merged_id(const SymbolId *merged, SymbolId id) {
    return id < FIRST_ADDED_SYMBOL ? id : merged[id - FIRST_ADDED_SYMBOL];
}

#endif
