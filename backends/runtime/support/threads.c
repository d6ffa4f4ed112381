// These are POSIX's threads and not C11's, which macOS lacks and ThreadSanitizer cannot follow.
#include "support/threads.h"

#if defined __APPLE__ || (defined __unix__ && !defined __STDC_NO_THREADS__)
#include <unistd.h>
#endif

// Before 2.34, glibc keeps threads in a library that only -pthread links, and `cc gen/*.c -lm` must work there too.
#if defined __GLIBC__ && !defined _REENTRANT && __GLIBC__ * 100 + __GLIBC_MINOR__ < 234
#define CG_NO_THREADS
#endif

#if _POSIX_THREADS > 0 && !defined CG_NO_THREADS

#include <pthread.h>

// The limits on the input's depth are set for a main thread's usual stack. Some systems give other threads far less.
enum { STACK_BYTES = 8 << 20 };

struct Threads {
    pthread_mutex_t lock;
    pthread_cond_t change;
    pthread_t *started;
    uint32_t count;
};

Threads *cg_threads_new(CgArena *arena, uint32_t most) {
    Threads *threads = ARENA_NEW(arena, Threads, 1);
    *threads = (Threads){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, ARENA_NEW(arena, pthread_t, most), 0};
    return threads;
}

bool cg_threads_start(Threads *threads, void *(*work)(void *data), void *data) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes))
        return false;
    bool has_started = !pthread_attr_setstacksize(&attributes, STACK_BYTES) &&
                       !pthread_create(&threads->started[threads->count], &attributes, work, data);
    pthread_attr_destroy(&attributes);
    threads->count += has_started;
    return has_started;
}

void cg_threads_lock(Threads *threads) {
    pthread_mutex_lock(&threads->lock);
}

void cg_threads_unlock(Threads *threads) {
    pthread_mutex_unlock(&threads->lock);
}

void cg_threads_wait(Threads *threads) {
    pthread_cond_wait(&threads->change,
                      &threads->lock); // NOLINT(*-spuriously-wake-up-functions,cert-con*): callers loop
}

void cg_threads_wake_all(Threads *threads) {
    pthread_cond_broadcast(&threads->change);
}

void cg_threads_join(Threads *threads) {
    for (uint32_t i = 0; i < threads->count; i++)
        pthread_join(threads->started[i], NULL);
    pthread_cond_destroy(&threads->change);
    pthread_mutex_destroy(&threads->lock);
}

#else // There is never a team, so the rest are only here for the linker.

Threads *cg_threads_new(CgArena *arena, uint32_t most) {
    (void)arena, (void)most;
    return NULL;
}

bool cg_threads_start(Threads *threads, void *(*work)(void *data), void *data) {
    (void)threads, (void)work, (void)data;
    return false;
}

void cg_threads_lock(Threads *threads) {
    (void)threads;
}

void cg_threads_unlock(Threads *threads) {
    (void)threads;
}

void cg_threads_wait(Threads *threads) {
    (void)threads;
}

void cg_threads_wake_all(Threads *threads) {
    (void)threads;
}

void cg_threads_join(Threads *threads) {
    (void)threads;
}

#endif
