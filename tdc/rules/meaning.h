// What each operator means on one lane. This is tdc's only statement of it: formulas, the testing of rules and any
// proof of them all come here. The runtime has its own, in machine/evaluate.c, and a test compares the two.
#pragma once

#include "tdc/rules/datum.h"

// For an operator that is lane-wise, giving `width` bits; operands that it lacks are ignored. Only `anyext` and floats
// need the algebra. An undefined result is 0, except that dividing the lowest number by -1 wraps. An operator that has
// no meaning here gives a value of no width.
Meaning meaning_of(Algebra *algebra, Operator op, uint32_t width, const Datum operands[3]);

// Whether it is left to Algebra.compute_float.
bool meaning_needs_floats(Operator op);

// Of a float, in the IEEE format that has its width.
Datum meaning_is_nan(Datum x);
