#include "workers.h"

#include "machine/subtarget.h"
#include "passes.h"
#include "support/threads.h"

// While one thread is on a huge function, the others get this far ahead. Each finished function holds an arena.
enum { MOST_WAITING = 256 };

typedef struct {
    SymbolId function;
    bool is_done;
    Code *code; // NULL if it is left to the owner

    // What the worker's context held at the end.
    CgArena arena;
    Additions *additions;
    IrTarget target;
    bool has_fixed_frame;
} Job;

typedef struct {
    Workers *team;
    Context context;
    bool has_failed; // so its caches may be half made, and it does no more
} Worker;

struct Workers {
    Context *owner;
    Threads *threads;
    Worker *all; // the first works on the owner's thread, when that would otherwise wait
    uint32_t count;
    Module *module; // as it was when its last file had been read
    CgArena module_arena;

    // The lock guards the rest. Job number n is at n % MOST_WAITING, and taken <= claimed <= offered.
    Job jobs[MOST_WAITING];
    uint32_t taken, claimed, offered;
    CgArena spare_arenas[MOST_WAITING];
    uint32_t spare_count;
    bool is_stopping;
};

// Gives the context another function arena, and hands back the one that it had.
static CgArena exchange_arena(Context *context, CgArena arena) {
    CgArena old = context->function_arena;
    context->function_arena = arena;
    context->function_arena.failure = &context->failure;
    return old;
}

// ---- A worker ----

static void compile_job(Worker *worker, Job *job) {
    Context *context = &worker->context;
    uint32_t warnings = context->warned.count;
    if (setjmp(context->failure.exit)) {
        worker->has_failed = true;
        return;
    }
    context->module = worker->team->module;
    context->failure.file = module_symbol(context, job->function)->file;
    Code *code = cg_passes_compile(context, job->function);
    // A warning that this worker has met before came from an earlier function, so the owner will have given it.
    job->code = context->warned.count == warnings ? code : NULL;
    job->additions = context->additions;
    job->target = context->choice->said;
    job->has_fixed_frame = context->has_fixed_frame;
}

// Does the next job that no one has claimed, or else waits for news. It has the lock before and after.
static void work_or_wait(Worker *worker) {
    Workers *team = worker->team;
    if (team->claimed == team->offered || worker->has_failed) {
        cg_threads_wait(team->threads);
        return;
    }
    Job *job = &team->jobs[team->claimed++ % MOST_WAITING];
    cg_threads_unlock(team->threads);
    compile_job(worker, job);
    cg_threads_lock(team->threads);
    CgArena next = team->spare_count ? team->spare_arenas[--team->spare_count] : (CgArena){0};
    job->arena = exchange_arena(&worker->context, next);
    job->is_done = true;
    cg_threads_wake_all(team->threads);
}

static void *work_until_stopped(void *data) {
    Worker *worker = data;
    cg_threads_lock(worker->team->threads);
    while (!worker->team->is_stopping)
        work_or_wait(worker);
    cg_threads_unlock(worker->team->threads);
    return NULL;
}

// ---- The owner ----

static void prepare_worker(Workers *team, Worker *worker) {
    const Context *owner = team->owner;
    worker->team = team;
    worker->context = (Context){.machine = machine_as_described(owner->machine),
                                .forced_on = owner->forced_on,
                                .forced_off = owner->forced_off,
                                .check = owner->check,
                                .warnings = owner->warnings,
                                .only_counts_warnings = true,
                                .library = owner->library};
    context_bind_arenas(&worker->context);
}

Workers *cg_workers_start(Context *owner) {
    uint32_t count = owner->jobs < MOST_JOBS ? owner->jobs : MOST_JOBS;
    Threads *threads = count > 1 ? cg_threads_new(&owner->worker_arena, count - 1) : NULL;
    if (!threads)
        return NULL;
    Workers *team = ARENA_NEW(&owner->worker_arena, Workers, 1);
    team->owner = owner;
    team->threads = threads;
    team->all = ARENA_NEW(&owner->worker_arena, Worker, count);
    team->module_arena.failure = &owner->failure;
    for (uint32_t i = 0; i < count; i++)
        prepare_worker(team, &team->all[i]);
    team->count = 1;
    while (team->count < count && cg_threads_start(threads, work_until_stopped, &team->all[team->count]))
        team->count++;
    return team;
}

bool cg_workers_offer(Workers *team, SymbolId function) {
    if (team->offered - team->taken == MOST_WAITING)
        return false;
    if (!team->module || team->module->files.count != team->owner->module->files.count) {
        cg_arena_reset(&team->module_arena);
        team->module = cg_module_copy(team->owner->module, &team->module_arena);
    }
    cg_threads_lock(team->threads);
    team->jobs[team->offered++ % MOST_WAITING] = (Job){.function = function};
    cg_threads_wake_all(team->threads);
    cg_threads_unlock(team->threads);
    return true;
}

// The owner helps while it waits. Once its own worker has failed, it keeps for itself a job that no one has claimed.
static Job finish_oldest_job(Workers *team) {
    const Job *oldest = &team->jobs[team->taken % MOST_WAITING];
    cg_threads_lock(team->threads);
    while (!oldest->is_done && !(team->all->has_failed && team->claimed == team->taken))
        work_or_wait(team->all);
    Job job = *oldest;
    if (job.is_done)
        team->spare_arenas[team->spare_count++] = exchange_arena(team->owner, job.arena);
    else
        team->claimed++;
    team->taken++;
    cg_threads_unlock(team->threads);
    return job;
}

Code *cg_workers_take(Workers *team) {
    Context *owner = team->owner;
    Job job = finish_oldest_job(team);
    if (!job.code)
        return NULL;
    cg_subtarget_enter(owner, cg_subtarget_choose(owner, &job.target, module_symbol(owner, job.function)->line));
    owner->additions = job.additions;
    owner->has_fixed_frame = job.has_fixed_frame;
    job.code->context = owner;
    return job.code;
}

void cg_workers_stop(Workers *team) {
    cg_threads_lock(team->threads);
    team->is_stopping = true;
    cg_threads_wake_all(team->threads);
    cg_threads_unlock(team->threads);
    cg_threads_join(team->threads);

    for (uint32_t n = team->taken; n != team->claimed; n++)
        cg_arena_release(&team->jobs[n % MOST_WAITING].arena);
    for (uint32_t i = 0; i < team->spare_count; i++)
        cg_arena_release(&team->spare_arenas[i]);
    cg_arena_release(&team->module_arena);
    for (uint32_t i = 0; i < team->count; i++) {
        // What was made of the code, such as a simulator's program, may point into the tables of a worker's subtarget.
        cg_arena_adopt(&team->owner->worker_arena, &team->all[i].context.worker_arena);
        context_release_arenas(&team->all[i].context);
    }
}
