// A thread-local that needs a locator (see ir/addressing.h) has an address that only a call can find. Other symbols are
// made wherever they are wanted, but this call must come at a safe place: before the node that uses it is begun.
#ifndef CG_LOWER_THREAD_LOCALS_H
#define CG_LOWER_THREAD_LOCALS_H

#include "lower/builder/builder.h"

typedef struct ThreadLocals ThreadLocals;

// NULL if the function has no such symbol.
ThreadLocals *cg_thread_locals_find(Builder *builder);

// Gives values to those among the node's operands. Before a terminator, also to those that it hands to phis.
void cg_thread_locals_locate(ThreadLocals *locals, const Node *user);

#endif
