// Circuits in SMT-LIB. Every gate is a bit vector, and an operator on floats is a function of which nothing is known.
#pragma once

#include "tdc/lint/circuit.h"
#include "tdc/support/text.h"

// Asks whether the last of the gates, a condition, can hold. The text depends on those gates alone.
void smt_write_question(Text *out, const Gates *gates);

// Asks for the values that make it hold. False if it has no variables.
bool smt_write_model_request(Text *out, const Gates *gates);

// Sets the variables from the answer to that. False if it is not such an answer.
bool smt_read_model(const char *answer, const Gates *gates);

bool smt_has_floats(const Gates *gates);
