// Takes the functions of a module through the passes, and hands them on one at a time.
#ifndef CG_PROGRAM_H
#define CG_PROGRAM_H

#include "ir/reached.h"
#include "mir/code.h"

// Is given each finished function, which lasts until it returns.
typedef void CodeConsumer(void *consumer, const Code *code);

// Fixes the distances between the variables that small functions use: see ir/neighbours.h. The simulator goes without
// this, since it keeps variables apart to see an access that runs past one.
void cg_program_arrange_variables(Context *context, bool only_reached);

// Compiles every function of the module, or only those that main, the structors and the retained symbols reach.
Reached cg_program_compile(Context *context, bool only_reached, CodeConsumer *consume, void *consumer);

// Puts what compiling a function has added into the module, and makes the code name it by its ids there.
void cg_program_merge(Context *context, Code *code, const Additions *additions);

#endif
