// Arithmetic on floats of 16, 32 and 64 bits, by the host's own. Every Datum here is a number.
#pragma once

#include "tdc/rules/datum.h"

double floats_read(Datum bits);
Datum floats_write(double number, uint32_t width);

// As Algebra.compute_float. It does not use the algebra.
Meaning floats_compute(Algebra *algebra, Operator op, uint32_t width, const Datum operands[3]);
bool floats_may_be_undefined(Operator op);
