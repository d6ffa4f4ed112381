#include "tdc/prove/solver.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

extern char **environ;

enum { LONGEST_ANSWER = 1 << 22, LONGEST_QUOTE = 200, POLL_MILLISECONDS = 50 };
// For an answer that needs no search.
static const double routine_seconds = 10;
// tdc enforces the limit. A solver is told one this many times as long, so that it ends even if tdc is killed.
static const double backstop_factor = 30;

// ---- The process ----

// Gives 0 or an error number. z3 and cvc5 are known by their names, and any other solver is given no arguments.
static int spawn(Solver *solver) {
    const char *slash = strrchr(solver->program, '/'), *name = slash ? slash + 1 : solver->program;
    bool is_z3 = strstr(name, "z3"), is_cvc5 = strstr(name, "cvc5");
    char limit[48];
    snprintf(limit, sizeof limit, "%s%.0f",
             is_z3 ? "-t:" : "--tlimit-per=", 1000 + backstop_factor * solver->seconds * 1000);
    char *arguments[] = {(char *)solver->program, is_z3 ? "-in" : is_cvc5 ? "--lang=smt2" : NULL, limit, NULL};

    // Unlike a pipe, a socket can be written without SIGPIPE when the solver has gone.
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    int error = posix_spawnp(&solver->process, solver->program, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    solver->socket = ends[0];
    if (error) {
        close(ends[0]);
        solver->process = 0;
    }
    return error;
}

static void end_process(Solver *solver) {
    if (!solver->process)
        return;
    close(solver->socket);
    kill(solver->process, SIGKILL);
    waitpid(solver->process, NULL, 0);
    solver->process = 0;
}

// ---- One exchange ----

typedef enum { EXCHANGE_ANSWERED, EXCHANGE_LATE, EXCHANGE_ENDED } ExchangeEnd;

static double seconds_on(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// The limit is on the solver's processor time, so that a busy computer proves as much as an idle one. A solver that has
// stopped working, or leaves the work to another process, is held to the clock instead.
typedef struct {
    clockid_t processor;
    double processor_end, clock_end;
    double last_used, last_worked; // its processor time when last seen, and the clock when that had grown
} TimeLimit;

static TimeLimit time_limit(pid_t process, double seconds) {
    TimeLimit limit = {.processor = CLOCK_MONOTONIC, .last_worked = seconds_on(CLOCK_MONOTONIC)};
    clock_getcpuclockid(process, &limit.processor);
    limit.last_used = seconds_on(limit.processor);
    limit.processor_end = limit.last_used + seconds;
    limit.clock_end = limit.last_worked + seconds;
    return limit;
}

static bool has_run_out(TimeLimit *limit) {
    double now = seconds_on(CLOCK_MONOTONIC), used = seconds_on(limit->processor);
    limit->last_worked = used > limit->last_used ? now : limit->last_worked;
    limit->last_used = used;
    return used > limit->processor_end || (now > limit->clock_end && now > limit->last_worked + 1);
}

// An answer ends with the first line that closes all its brackets.
static bool is_whole(const Text *answer) {
    int depth = 0;
    bool has_begun = false;
    for (size_t i = 0; i < answer->length; i++) {
        char byte = answer->bytes[i];
        depth += (byte == '(') - (byte == ')');
        has_begun |= !isspace((unsigned char)byte);
        if (byte == '\n' && has_begun && depth <= 0)
            return true;
    }
    return answer->length > LONGEST_ANSWER;
}

// It reads while it writes, so that neither side can wait for the other.
static ExchangeEnd exchange(Solver *solver, const char *command, double seconds) {
    size_t unsent = strlen(command);
    solver->answer.length = 0;
    for (TimeLimit limit = time_limit(solver->process, seconds); !is_whole(&solver->answer);) {
        if (has_run_out(&limit))
            return EXCHANGE_LATE;
        struct pollfd waiting = {.fd = solver->socket, .events = unsent ? POLLIN | POLLOUT : POLLIN};
        poll(&waiting, 1, POLL_MILLISECONDS);
        if (waiting.revents & ~POLLOUT) {
            char bytes[1 << 16];
            ssize_t count = read(solver->socket, bytes, sizeof bytes);
            if (count <= 0)
                return EXCHANGE_ENDED;
            text_append_bytes(&solver->answer, bytes, (size_t)count);
        } else if (waiting.revents) {
            ssize_t count = send(solver->socket, command, unsent, MSG_NOSIGNAL | MSG_DONTWAIT);
            command += count > 0 ? count : 0;
            unsent -= count > 0 ? (size_t)count : 0;
        }
    }
    return EXCHANGE_ANSWERED;
}

static bool answer_is(Solver *solver, const char *word) {
    static const char spaces[] = " \t\r\n";
    const char *answer = text_contents(&solver->answer);
    answer += strspn(answer, spaces);
    size_t length = strlen(word);
    return strncmp(answer, word, length) == 0 && !answer[length + strspn(answer + length, spaces)];
}

static SolverAnswer fail(Solver *solver, ExchangeEnd end) {
    static const char *const complaints[] = {"gave an answer that tdc did not expect", "does not answer",
                                             "ended without an answer"};
    text_format(&solver->failure, "the solver '%s' %s%s", solver->program, complaints[end],
                solver->answer.length ? ": " : "");
    for (size_t i = 0; i < solver->answer.length && i < LONGEST_QUOTE && solver->answer.bytes[i] != '\n'; i++)
        text_append_char(&solver->failure,
                         isprint((unsigned char)solver->answer.bytes[i]) ? solver->answer.bytes[i] : '?');
    return SOLVER_FAILED;
}

// ---- Questions ----

static SolverAnswer fail_to_start(Solver *solver, int error) {
    text_format(&solver->failure, "cannot start the solver '%s': %s", solver->program, strerror(error));
    return SOLVER_FAILED;
}

// Each question follows a (reset). After a (push), z3 would use a much slower method.
static SolverAnswer ask(Solver *solver, const char *question, double seconds) {
    int error = solver->process ? 0 : spawn(solver);
    if (error)
        return fail_to_start(solver, error);
    Text script = {0};
    text_format(&script, "(reset)\n%s", question);
    ExchangeEnd end = exchange(solver, text_contents(&script), seconds);
    text_free(&script);
    if (end == EXCHANGE_LATE) {
        end_process(solver);
        return SOLVER_GAVE_UP;
    }
    if (end == EXCHANGE_ENDED)
        return fail(solver, end);
    return answer_is(solver, "unsat")     ? SOLVER_UNSAT
           : answer_is(solver, "sat")     ? SOLVER_SAT
           : answer_is(solver, "unknown") ? SOLVER_GAVE_UP
                                          : fail(solver, end);
}

SolverAnswer solver_ask(Solver *solver, const char *question) {
    return ask(solver, question, solver->seconds);
}

const char *solver_follow_up(Solver *solver, const char *command) {
    ExchangeEnd end = exchange(solver, command, routine_seconds);
    if (end == EXCHANGE_ANSWERED)
        return text_contents(&solver->answer);
    fail(solver, end);
    return NULL;
}

// A program that said "unsat" to everything would prove every rule.
static bool answers_rightly(Solver *solver, const char *question, SolverAnswer right) {
    SolverAnswer answer = ask(solver, question, routine_seconds);
    if (answer == SOLVER_GAVE_UP && !solver->process)
        fail(solver, EXCHANGE_LATE);
    else if (answer == (right == SOLVER_SAT ? SOLVER_UNSAT : SOLVER_SAT))
        text_format(&solver->failure, "the solver '%s' gave the wrong answer to a simple question", solver->program);
    return !solver->failure.length;
}

bool solver_start(Solver *solver, const char *program, double seconds) {
    *solver = (Solver){.program = program ? program : "z3", .seconds = seconds};
    int error = spawn(solver);
    if (error == ENOENT && !program) {
        solver->program = "cvc5";
        error = spawn(solver);
    }
    solver->is_missing = error == ENOENT && !program;
    if (solver->is_missing)
        text_append(&solver->failure, "--prove needs an SMT solver, but neither z3 nor cvc5 is on the path; install "
                                      "one, or name one with --solver");
    else if (error)
        fail_to_start(solver, error);
    return !error && answers_rightly(solver, "(set-logic QF_BV)\n(assert (= #b1 #b1))\n(check-sat)\n", SOLVER_SAT) &&
           answers_rightly(solver, "(set-logic QF_BV)\n(assert (= #b1 #b0))\n(check-sat)\n", SOLVER_UNSAT);
}

void solver_stop(Solver *solver) {
    end_process(solver);
    text_free(&solver->answer);
    text_free(&solver->failure);
}
