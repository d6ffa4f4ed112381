// Compiles functions ahead of their turn, on several threads. Nothing but the time may show that it was so.
//
// The owner, who is the caller, offers functions in the order in which it will want them, and takes each in its turn.
// Only the owner merges, prints and speaks. A worker reads its own copy of the module, and says nothing: a function
// with a warning or an error is left to the owner to compile again, so messages come as they would from one thread.
#ifndef CG_WORKERS_H
#define CG_WORKERS_H

#include "mir/code.h"

enum { MOST_JOBS = 64 };

typedef struct Workers Workers;

// The owner's thread counts as one of Context.jobs. NULL if that is the only one.
Workers *cg_workers_start(Context *owner);

// False if too many are waiting. The module may gain a file only when all that were offered have been taken.
bool cg_workers_offer(Workers *team, SymbolId function);

// The function that was offered first and is not yet taken, with the owner's context as cg_passes_compile would leave
// it. NULL if the owner must compile it.
Code *cg_workers_take(Workers *team);

// Must be called, after an error too.
void cg_workers_stop(Workers *team);

#endif
