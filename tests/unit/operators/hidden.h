// An Algebra whose symbols are numbers in disguise. Code that looks inside a Datum gets a wrong answer from it, and
// code that breaks a promise of datum.h, which a solver would refuse, fails an assertion.
#pragma once

#include "tests/unit/operators/numbers.h"

typedef struct {
    Algebra algebra;
    Numbers *numbers;
    Arena arena;
} Hidden;

Hidden hidden_new(Numbers *numbers);
Datum hide(Hidden *hidden, Datum datum);
Datum reveal(Datum datum);
