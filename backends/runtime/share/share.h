// Shares instructions among the functions that are to be as small as possible. mir/shared.h has the terms.
//
// Only one function is in memory at a time, so the program is compiled twice. The first time, the *rehearsal*, each
// function only says what it has. A plan is made from that, and the second time each takes the detours that are planned
// for it. It checks each again, so a function that has come out otherwise only keeps its own instructions.
#ifndef CG_SHARE_SHARE_H
#define CG_SHARE_SHARE_H

#include "mir/code.h"

typedef struct Rehearsal Rehearsal;

// NULL if no function of the module wants it.
Rehearsal *cg_share_start_rehearsal(Context *context);

// A CodeConsumer. The code names symbols by their ids in the module.
void cg_share_note_function(void *consumer, const Code *code);

// Gives the module its plan, and a function for each shared routine.
void cg_share_make_plan(Rehearsal *rehearsal);

// The pass. The code is CODE_ORDERED, and has no bundles or pools yet.
void cg_share_take_detours(Code *code);

// The same for the routine that is this symbol, or NULL if it is none.
const struct SharedRoutine *cg_share_routine_of(const Context *context, SymbolId symbol);
Code *cg_share_write_routine(Context *context, SymbolId symbol);

#endif
