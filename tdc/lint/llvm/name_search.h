// Finds the instructions whose names start with a match for a POSIX extended regular expression, as `instregex` does.
//
// A large target has ten thousand such expressions and twenty thousand names, so regexec on each pair would take
// minutes. Here the names are sorted, and an automaton reads each start that they share only once.
#pragma once

#include "tdc/target/target.h"

typedef ARRAY(const TargetInstruction *) InstructionArray;

typedef struct NameSearch NameSearch;

NameSearch *name_search_new(const Target *target);
// Appends the matches. False if the expression is malformed, or far longer than anyone writes.
bool name_search_run(NameSearch *search, const Name *expression, InstructionArray *found);
void name_search_free(NameSearch *search);
