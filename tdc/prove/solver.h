// An SMT solver, as a child process that reads SMT-LIB on its standard input. One process answers every question,
// unless it overruns its time: then it is killed, and the next question starts another.
#pragma once

#include "tdc/support/text.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    const char *program;
    double seconds; // for one question
    pid_t process;  // 0 if none is running
    int socket;
    bool is_missing; // none was named, and none is on the path
    Text answer;
    Text failure; // why the solver cannot be used, once that is so
} Solver;

typedef enum { SOLVER_UNSAT, SOLVER_SAT, SOLVER_GAVE_UP, SOLVER_FAILED } SolverAnswer;

// Starts `program`, or if that is null z3 or else cvc5, and asks it questions whose answers are known. On failure
// `failure` says why. It must be stopped either way.
bool solver_start(Solver *solver, const char *program, double seconds);
void solver_stop(Solver *solver);

// `question` is a whole script that ends with (check-sat).
SolverAnswer solver_ask(Solver *solver, const char *question);

// Sends a command about the last question, and gives the answer. NULL on failure.
const char *solver_follow_up(Solver *solver, const char *command);
