// A team of threads with one lock, and one signal that what the lock guards has changed. This is the library's only
// use of anything beyond standard C.
#ifndef CG_SUPPORT_THREADS_H
#define CG_SUPPORT_THREADS_H

#include "support/arena.h"

#include <stdbool.h>

typedef struct Threads Threads;

// A team with room for `most` threads, and none yet. NULL where there are no threads.
Threads *cg_threads_new(CgArena *arena, uint32_t most);

// False if the system has no more to give.
bool cg_threads_start(Threads *threads, void *(*work)(void *data), void *data);

void cg_threads_lock(Threads *threads);
void cg_threads_unlock(Threads *threads);

// Both need the lock. A wait lets go of it meanwhile, and may end with no cause.
void cg_threads_wait(Threads *threads);
void cg_threads_wake_all(Threads *threads);

// Waits until each has returned. That ends the team.
void cg_threads_join(Threads *threads);

#endif
